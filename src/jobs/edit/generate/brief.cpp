#include "jobs/edit/generate/brief.h"

#include <fmt/format.h>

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
constexpr std::size_t kExcerptBytes = 4000;
constexpr std::size_t kBriefHistoryBytes = 4000;

/// `spare` is what this file may take beyond its work.
View view_for_main(const Source& source, const Assignment& assignment, ReplyForm form, std::size_t spare,
                   const Run& run) {
  std::vector<Span> needed = shown_for(assignment.work, source);
  const bool wants_all =
      !assignment.is_part && (!source.language->is_prose() || form == ReplyForm::Whole || needed.empty());
  const std::size_t most = bytes_in(needed) + (wants_all ? spare : 0);
  if (source.text.size() <= std::max(most, assignment.is_part ? 0 : std::min(kSectionBriefBytes, spare)))
    return whole_view(source);
  if (!needed.empty()) return marked_view(source, std::move(needed), std::min(kSectionBriefBytes, spare));
  const std::size_t bytes = assignment.work.empty() ? spare : std::min(kSectionBriefBytes, spare);
  return matching_view(source, query_of(assignment.plan.request), {}, bytes, run);
}

bool opens_whole_document(const Assignment& assignment) {
  return std::ranges::any_of(assignment.work, [&](const Task& task) {
    const Source& source = *std::ranges::find(assignment.sources, task.mark.file, &Source::name);
    return source.language->is_prose() && alters(task.mark) && task.mark.span == source.all();
  });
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
          "Replaces old_string, which must occur once in the file unless replace_all is set, with new_string. An empty "
          "old_string creates the file. Make all calls in one turn.",
          closed_object({{"file_path", text_schema()},
                         {"old_string", text_schema()},
                         {"new_string", text_schema()},
                         {"replace_all", json::object{{"type", "boolean"}}}})};
}

model::Tool rewrite_tool(bool is_stretch) {
  return {"write_file",
          fmt::format("Replaces {} with content, which must leave nothing out. Use it only if most lines change.",
                      is_stretch ? "the marked lines" : "the whole file"),
          closed_object({{"file_path", text_schema()}, {"content", text_schema()}})};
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

ReplyForm Assignment::reply_form() const {
  if (plan.type == RequestType::Question) return ReplyForm::Answer;
  if (sources.size() > 1 || is_part) return ReplyForm::Pairs;
  if (plan.type == RequestType::New || is_blank(sources.front().text)) return ReplyForm::Whole;
  if (covers_whole(plan.request.message) && opens_whole_document(*this)) return ReplyForm::Pairs;
  // The tools cannot reach text above the first heading.
  const auto& blocks = sources.front().outline().blocks();
  const auto first = std::ranges::find(blocks, outline::BlockKind::Section, &outline::Block::kind);
  if (first == blocks.end()) return ReplyForm::Pairs;
  const auto above = [&](const fence::Mark& mark) {
    return alters(mark) && (mark.span.begin < first->span.begin || mark.target == kWholeFile);
  };
  return std::ranges::any_of(plan.marks, above) ? ReplyForm::Pairs : ReplyForm::Sections;
}

const fence::Mark* Assignment::sole_stretch() const {
  const bool is_stretch = is_part && work.size() == 1 && all_prose(sources) && alters(work.front().mark) &&
                          work.front().shown == std::vector{work.front().mark.span};
  return is_stretch ? &work.front().mark : nullptr;
}

Result<Brief> write_brief(const Services& services, const Assignment& assignment, ReplyForm form, std::size_t budget,
                          SecretMask& secrets, const Run& run) {
  const auto& [plan, sources, work, is_part] = assignment;
  Brief brief;
  std::string texts;
  bool shows_all = true;
  const std::size_t room = room_for_files(budget);
  std::size_t spare = room - std::min(room, bytes_of(work, sources));
  for (std::size_t left = sources.size(); const Source& source : sources) {
    View view = view_for_main(source, assignment, form, spare / left--, run);
    spare -= std::min(spare, bytes_in(view.shown) - bytes_in(shown_for(work, source)));
    shows_all = shows_all && bytes_in(view.shown) == source.text.size();
    texts += view.text;
    brief.shown[std::string(source.name)] = std::move(view.shown);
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
                    {"IsPart", is_part},
                    {"Adds", std::ranges::count(marks, fence::Directive::Add, &fence::Mark::directive) > 0},
                    {"Keeps", !std::ranges::all_of(marks, opens)},
                    {"Texts", texts},
                    {"Marks", marks_data(marks, sources)},
                    {"History", history_data(plan.request.history, std::min(kBriefHistoryBytes, room / 4))}};
  const bool lean = all_prose(sources) && !shows_all;
  const std::size_t excerpt_bytes =
      lean ? kSectionBriefBytes - std::min(kSectionBriefBytes, texts.size()) : kExcerptBytes;
  const std::size_t tokens_left = budget - std::min(budget, context::tokens_in(texts) + budget / 8);
  brief.cuts = add_background(plan, tokens_left, excerpt_bytes, data);
  brief.request = STET_TRY(render_brief(services, form, language, data, secrets));
  if (form == ReplyForm::Pairs && (assignment.sole_stretch() != nullptr || opens_whole_document(assignment))) {
    brief.request.tools.push_back(rewrite_tool(assignment.sole_stretch() != nullptr));
  }
  return brief;
}

}  // namespace stet::edit
