#include "jobs/edit/generate/brief.h"

#include <algorithm>

#include "core/base/strings.h"
#include "infra/config/config.h"
#include "infra/context/budget.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

/// The text, outline and search hits that go with a change to one section, however long the document is.
constexpr std::size_t kSectionBriefBytes = 2400;
/// Without marks, prose goes whole up to this size.
constexpr std::size_t kUnmarkedProseBytes = 12'000;
constexpr std::size_t kExcerptBytes = 4000;
constexpr std::size_t kBriefHistoryBytes = 4000;

View view_for_main(const Source& source, const Plan& plan, ReplyForm form, std::size_t most_bytes, const Run& run) {
  std::vector<fence::Mark> marks = plan.marks;
  const bool narrowed = std::ranges::any_of(
      marks, [&](const auto& mark) { return by_model(mark) && opens(mark) && mark.file == source.name; });
  std::erase_if(marks, [&](const fence::Mark& mark) {
    const bool anywhere = !alters(mark) && mark.span.size() == source.text.size();
    return mark.file != source.name || !opens(mark) || anywhere || (narrowed && !by_model(mark));
  });
  const bool wants_all = !source.language->is_prose() || form == ReplyForm::Whole ||
                         (marks.empty() && (form == ReplyForm::Answer || is_broad(plan.request.message)));
  const std::size_t usual = wants_all ? most_bytes : std::min(kSectionBriefBytes, most_bytes);
  const std::size_t whole_up_to = marks.empty() ? std::max(usual, std::min(kUnmarkedProseBytes, most_bytes)) : usual;
  if (source.text.size() <= whole_up_to) return whole_view(source);
  if (marks.empty()) return matching_view(source, query_of(plan.request), {}, usual, run);
  return marked_view(source, marks, std::min(usual, kSectionBriefBytes), most_bytes);
}

void keep_unseen(const Source& source, const View& view, std::vector<fence::Mark>& marks) {
  const auto keep = [&](Span span) {
    if (span.begin >= span.end) return;
    marks.push_back({fence::Directive::Keep, fence::MarkSource::Model, std::string(source.name), span,
                     "lines that the model was not shown"});
  };
  std::size_t done = 0;
  for (const Span shown : view.shown) {
    const Span wide = with_blank_lines(source.text, shown);
    keep({done, wide.begin});
    done = wide.end;
  }
  keep({done, source.text.size()});
}

json::array excerpts_data(const std::vector<Excerpt>& excerpts, std::size_t bytes) {
  json::array data;
  for (const auto& excerpt : excerpts) {
    if (excerpt.text.size() > bytes) continue;
    bytes -= excerpt.text.size();
    data.emplace_back(json::object{{"File", excerpt.file}, {"Text", excerpt.text}});
  }
  return data;
}

/// Adds the read-only files and then the search hits, as far as `tokens` allow. Gives what was cut of the files.
std::string add_background(const Plan& plan, std::size_t tokens, std::size_t excerpt_bytes, json::object& data) {
  std::vector<context::Part> parts;
  parts.reserve(plan.request.context.size());
  for (const auto& file : plan.request.context) parts.push_back({file.name, file.text});
  auto fitted = context::fit_to_budget(std::move(parts), tokens);
  std::erase_if(fitted.parts, [](const context::Part& part) { return part.text.empty(); });
  data["Context"] =
      json_array(fitted.parts, [](const auto& part) { return json::object{{"File", part.name}, {"Text", part.text}}; });
  const std::size_t room = (tokens - std::min(tokens, fitted.tokens)) * kBytesPerToken;
  data["Excerpts"] = excerpts_data(plan.excerpts, std::min(room, excerpt_bytes));
  return fitted.report();
}

model::Tool section_tool() {
  json::object fields{{"action", choice_schema({"update_section", "replace_section", "append_section", "delete_section",
                                                "add_section", "rename_section", "move_section"})}};
  for (const auto* name :
       {"section_header", "find_text", "replace_text", "new_content", "content", "new_header", "insert_after"}) {
    fields[name] = text_schema();
  }
  const json::object call{
      {"type", "object"}, {"properties", fields}, {"required", json::array{"action", "section_header"}}};
  return {"edit_document", "Runs section tools in order.",
          closed_object({{"doc_tools", list_schema(call)}, {"explanation", text_schema()}})};
}

model::Tool pair_tool() {
  return {"edit_file",
          "Replaces old_string, whole lines that occur once in the file, with new_string. An empty old_string creates "
          "the file. Make all calls in one turn.",
          closed_object({{"file_path", text_schema()}, {"old_string", text_schema()}, {"new_string", text_schema()}})};
}

std::string_view form_name(ReplyForm form) {
  return form == ReplyForm::Sections ? "sections" : form == ReplyForm::Pairs ? "pairs" : "whole";
}

Result<model::Request> render_brief(const Services& services, ReplyForm form, std::string_view language,
                                    const json::object& data, SecretMask& secrets) {
  const auto render = [&](std::string_view name) -> Result<std::string> {
    return secrets.mask(
        STET_TRY(model::render_prompt(services.config, name, data, services.models.main()->info(), language)));
  };
  model::Request request{.purpose = form == ReplyForm::Answer ? "answer" : "generate"};
  request.system = STET_TRY(render(form == ReplyForm::Answer ? "edit/answer" : "edit/generate"));
  request.messages.push_back(model::user_message(STET_TRY(render("edit/generate-request"))));
  if (form == ReplyForm::Sections || form == ReplyForm::Pairs) {
    request.tools.push_back(form == ReplyForm::Sections ? section_tool() : pair_tool());
    request.plain_instructions = STET_TRY(render("edit/generate-plain"));
  }
  return request;
}

}  // namespace

ReplyForm reply_form_for(const Plan& plan, const Sources& sources) {
  if (plan.type == RequestType::Question) return ReplyForm::Answer;
  if (sources.size() > 1) return ReplyForm::Pairs;
  if (plan.type == RequestType::New || is_blank(sources.front().text)) return ReplyForm::Whole;
  // The tools cannot reach text above the first heading.
  const auto& blocks = sources.front().outline.blocks();
  const auto first = std::ranges::find(blocks, outline::BlockKind::Section, &outline::Block::kind);
  if (first == blocks.end()) return ReplyForm::Pairs;
  const auto above = [&](const fence::Mark& mark) { return alters(mark) && mark.span.begin < first->span.begin; };
  return std::ranges::any_of(plan.marks, above) ? ReplyForm::Pairs : ReplyForm::Sections;
}

Result<Brief> write_brief(const Services& services, const Plan& plan, const Sources& sources, ReplyForm form,
                          std::size_t budget, SecretMask& secrets, const Run& run) {
  Brief brief;
  std::string texts;
  const std::size_t share = budget * kBytesPerToken * 3 / 4 / sources.size();
  for (const auto& source : sources) {
    const View view = view_for_main(source, plan, form, share, run);
    texts += view.text;
    keep_unseen(source, view, brief.unseen);
  }
  const auto is_order = [](const fence::Mark& mark) {
    return is_typed_order(mark) && mark.directive == fence::Directive::Delete;
  };
  std::vector<fence::Mark> marks = form == ReplyForm::Answer ? std::vector<fence::Mark>() : plan.marks;
  for (auto& mark : marks) {
    if (is_order(mark)) mark.reason = "Stet deletes this itself, so make no edit for it";
  }
  const std::string_view language = sources.front().language->name;
  json::object data{{"Request", plan.request.message},
                    {"Type", name_of(plan.type)},
                    {"Language", language},
                    {"Prose", all_prose(sources)},
                    {"Form", form_name(form)},
                    {"File", sources.front().name},
                    {"Texts", texts},
                    {"Marks", marks_data(marks, sources)},
                    {"History", history_data(plan.request.history, std::min(kBriefHistoryBytes, share / 4))}};
  const bool lean = all_prose(sources) && !brief.unseen.empty();
  const std::size_t excerpt_bytes =
      lean ? kSectionBriefBytes - std::min(kSectionBriefBytes, texts.size()) : kExcerptBytes;
  const std::size_t tokens_left = budget - std::min(budget, context::tokens_in(texts) + budget / 8);
  brief.cuts = add_background(plan, tokens_left, excerpt_bytes, data);
  brief.request = STET_TRY(render_brief(services, form, language, data, secrets));
  return brief;
}

}  // namespace stet::edit
