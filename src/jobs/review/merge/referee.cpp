#include "jobs/review/merge/referee.h"

#include <chrono>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"

namespace stet::review {
namespace {

json::object remark_data(const Finding& finding) {
  return {{"Place", finding.place()},
          {"Code", shortened(redact(trim(finding.quote)), 300)},
          {"Text", shortened(trim(finding.description + ' ' + finding.failure), 500)}};
}

Result<std::vector<bool>> ask_which_are_same(model::Model& model, const config::Config& config,
                                             const std::vector<FindingPair>& pairs, const Run& run) {
  json::array listed;
  for (const auto& [first, second] : pairs) {
    listed.emplace_back(
        json::object{{"Number", listed.size() + 1}, {"A", remark_data(*first)}, {"B", remark_data(*second)}});
  }
  const std::string prompt =
      STET_TRY(model::render_prompt(config, "review/same", json::object{{"Pairs", listed}}, model.info()));
  const json::value reply = STET_TRY(model::ask_json(
      model, {.purpose = "merge", .messages = {model::user_message(prompt)}}, run.within(std::chrono::minutes(2))));
  if (!field(reply, "same").is_array()) return fail(ErrorKind::Reply, "the reply has no list `same`");
  std::vector<bool> same(pairs.size());
  for (const json::value& item : array_field(reply, "same")) {
    const auto number = parse_count(item.is_string() ? std::string(item.get_string()) : write_json(item));
    if (number && *number >= 1 && *number <= same.size()) same[*number - 1] = true;
  }
  return same;
}

}  // namespace

Referee model_referee(const Services& services, const config::Config& config, const Run& run) {
  model::Model* model = config.merge.use_llm && run.check() ? services.models.small(config.merge.model) : nullptr;
  if (model == nullptr) return {};
  return [model, &config, &run](const std::vector<FindingPair>& pairs) -> std::optional<std::vector<bool>> {
    run.progress("merge", "comparing findings");
    auto same = ask_which_are_same(*model, config, pairs, run);
    if (same) return *std::move(same);
    if (run.check()) run.warn("Findings are joined by rules alone: " + same.error().message);
    return std::nullopt;
  };
}

}  // namespace stet::review
