#include "jobs/review/input/prune.h"

#include <algorithm>

#include "core/base/strings.h"
#include "infra/context/budget.h"
#include "infra/context/search.h"
#include "infra/context/words.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"

namespace stet::review {
namespace {

using Sections = std::vector<context::Chunk>;
/// Indexes into the sections, most wanted first.
using Choice = std::vector<std::size_t>;

Result<Choice> choose_by_model(model::Model& model, const Plan& plan, const Sections& sections,
                               const std::string& topic, const Run& run) {
  json::array listed;
  for (const context::Chunk& section : sections) {
    listed.emplace_back(json::object{{"Number", listed.size() + 1},
                                     {"Title", section.title},
                                     {"Start", replace_all(shortened(section.text, 160), "\n", " ")}});
  }
  const json::object data{{"Path", sections.front().file},
                          {"Sections", listed},
                          {"Topic", topic},
                          {"ChangedPaths", json_array(plan.change.paths())}};
  const std::string prompt = STET_TRY(model::render_prompt(plan.change.config, "review/prune", data, model.info()));
  const json::value reply =
      STET_TRY(model::ask_json(model, {.purpose = "prune", .messages = {model::user_message(prompt)}}, run));
  Choice choice;
  for (const json::value& number : reply.is_array() ? reply.get_array() : array_field(reply, "sections")) {
    const auto index = static_cast<std::size_t>(number.is_int64() ? number.get_int64() : 0) - 1;
    if (index < sections.size()) choice.push_back(index);
  }
  if (choice.empty()) return fail(ErrorKind::Reply, "it named no section");
  return choice;
}

/// The sections that have one of the names, the best few by keywords, and the opening. With `fills`, all the rest too.
Choice choose_by_keywords(const Sections& sections, const std::vector<std::string>& names, const std::string& topic,
                          bool fills, const Run& run) {
  constexpr std::size_t kBestFew = 2;
  Choice choice;
  for (const std::string& name : names) {
    for (std::size_t index = 0; index < sections.size(); ++index) {
      if (context::has_word(sections[index].text, name)) choice.push_back(index);
    }
  }
  if (const auto hits =
          context::rank(sections, {.text = topic, .most = fills ? sections.size() : kBestFew}, nullptr, run)) {
    for (const context::Hit& hit : *hits) {
      choice.push_back(std::ranges::lower_bound(sections, hit.chunk.span, {}, &context::Chunk::span) -
                       sections.begin());
    }
  }
  for (std::size_t index = 0; index < (fills ? sections.size() : 1); ++index) choice.push_back(index);
  return choice;
}

std::string chosen_text(const Sections& sections, const Choice& choice, std::size_t most_tokens) {
  std::vector<bool> kept(sections.size());
  for (const std::size_t index : choice) {
    const std::size_t tokens = context::tokens_in(sections[index].text) + 4;
    if (kept[index] || tokens > most_tokens) continue;
    kept[index] = true;
    most_tokens -= tokens;
  }
  std::string text;
  for (std::size_t index = 0; index < sections.size(); ++index) {
    if (kept[index]) {
      text.append(trim_end(sections[index].text)).append("\n\n");
    } else if (index == 0 || kept[index - 1]) {
      text += "[…]\n\n";
    }
  }
  return std::ranges::count(kept, true) > 0 ? text : "";
}

}  // namespace

void prune_documents(const Services& services, Plan& plan, const std::vector<std::string>& names, const Run& run) {
  constexpr std::size_t kLongTokens = 1500;
  const config::Context& settings = plan.change.config.context;
  const std::string topic = join(names, " ") + ' ' + join(plan.change_types, " ");
  std::size_t total = 0;
  for (const context::Document& document : plan.documents) total += context::tokens_in(document.text);
  const bool is_over = total > settings.max_context_tokens;
  const std::size_t share = is_over ? settings.max_context_tokens / 3 : total;
  model::Model* model = is_over && settings.intelligent_pruning ? services.models.small(settings.model) : nullptr;
  for (context::Document& document : plan.documents) {
    const std::size_t tokens = context::tokens_in(document.text);
    // What the user passed stays whole while there is room.
    const bool is_users = document.role == context::Role::CustomFiles;
    const bool asks = model != nullptr && tokens > share;
    const std::size_t most = is_users || asks ? share : std::min(share, kLongTokens);
    if (document.role == context::Role::Rules || tokens <= most) continue;
    const Sections sections =
        context::chunks_of(outline::language_of(document.path, document.text), document.path, document.text);
    if (sections.size() < 2) continue;
    Result<Choice> choice = asks ? choose_by_model(*model, plan, sections, topic, run) : Choice{};
    if (!choice) {
      run.warn("Pruning falls back to keywords: " + choice.error().message);
      model = nullptr;
    }
    if (!choice || !asks) choice = choose_by_keywords(sections, names, topic, is_users, run);
    if (std::string text = chosen_text(sections, *choice, most); !text.empty()) document.text = std::move(text);
  }
}

}  // namespace stet::review
