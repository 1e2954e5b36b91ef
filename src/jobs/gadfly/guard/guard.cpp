#include "jobs/gadfly/guard/guard.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "jobs/gadfly/artifact.h"
#include "jobs/gadfly/guard/offers.h"

namespace stet::gadfly {
namespace {

/// A judge that is given more skims.
constexpr std::size_t kMostBatchTokens = 12'000;

/// A remark's fields that code has let through.
struct Hearing {
  const Critique& critique;
  Verdict& verdict;
  std::map<Part, std::string> fields;
};

json::object data_of(const Hearing& hearing, std::size_t number) {
  const auto field_data = [](const auto& one) {
    return json::object{{"Name", name_of(one.first)}, {"Text", redact(one.second)}};
  };
  return {{"Number", std::to_string(number)},
          {"Context", redact(hearing.critique.context)},
          {"Quote", redact(hearing.critique.quote)},
          {"Fields", json_array(hearing.fields, field_data)}};
}

Result<json::value> ask_judge(const Services& services, model::Model& judge, const json::array& remarks,
                              const Run& run) {
  const json::object data{{"Remarks", remarks}};
  model::Request request;
  request.purpose = "gadfly-guard";
  request.system = STET_TRY(model::render_prompt(services.config, "gadfly/judge", data, judge.info()));
  request.messages = {
      model::user_message(STET_TRY(model::render_prompt(services.config, "gadfly/remarks", data, judge.info())))};
  return model::ask_json(judge, request, run);
}

/// `answer` is {"explanation": true, ...}, where true means an offer. Says whether it had every field.
bool apply_answer(const json::value& answer, const Hearing& hearing) {
  bool is_whole = true;
  for (const auto& [part, text] : hearing.fields) {
    const std::optional<bool> offers = bool_field(answer, name_of(part));
    is_whole = is_whole && offers.has_value();
    if (offers == true) hearing.verdict.withheld[part] = "was judged to offer wording";
    if (!offers && !only_asks(text)) hearing.verdict.withheld[part] = "could not be judged";
  }
  return is_whole;
}

/// Gives the judge's failure, if any.
Result<std::optional<Error>> hear_all(const Services& services, model::Model& judge, std::span<const Hearing> hearings,
                                      const Run& run) {
  const std::size_t budget = model::prompt_budget(judge, kMostBatchTokens);
  std::optional<Error> failure;
  while (!hearings.empty()) {
    json::array batch;
    for (std::size_t tokens = 0; batch.size() < hearings.size() && tokens < budget * 3 / 4;) {
      tokens +=
          model::estimate_tokens(write_json(batch.emplace_back(data_of(hearings[batch.size()], batch.size() + 1))));
    }
    // A judge that is down would cost every further batch its retries.
    const bool is_down = failure && failure->kind != ErrorKind::Reply;
    const Result<json::value> answers = is_down ? Result<json::value>() : ask_judge(services, judge, batch, run);
    if (!answers) {
      const Error& error = answers.error();
      if (error.kind == ErrorKind::Cancelled || error.kind == ErrorKind::Config) return std::unexpected(error);
      failure = without_model_prose(error, judge.info().provider, services.config.gadfly.strict);
    }
    const json::value given = answers.value_or(json::value());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (apply_answer(field(given, std::to_string(i + 1)), hearings[i]) || failure) continue;
      failure = {ErrorKind::Reply, judge.info().label() + " left remarks unjudged",
                 "Try again, or set a larger smallModel."};
    }
    hearings = hearings.subspan(batch.size());
  }
  return failure;
}

}  // namespace

Result<Vetting> vet(const Services& services, const std::vector<Critique>& critiques, std::string_view draft,
                    const Run& run) {
  Vetting vetting{std::vector<Verdict>(critiques.size()), {}};
  const std::string drafts_words = critiques.empty() ? "" : words_of(draft);
  std::vector<Hearing> hearings;
  for (std::size_t i = 0; i < critiques.size(); ++i) {
    const Critique& critique = critiques[i];
    Hearing hearing{critique, vetting.verdicts[i], {}};
    for (const Part part : kParts) {
      const std::string& text = part == Part::Explanation ? critique.explanation
                                : part == Part::Rule      ? critique.rule
                                                          : critique.question;
      if (is_blank(text)) continue;
      if (const auto why = plain_offer(text, part, critique, drafts_words)) {
        hearing.verdict.withheld[part] = *why;
      } else {
        hearing.fields[part] = text;
      }
    }
    if (!hearing.fields.empty()) hearings.push_back(std::move(hearing));
  }
  if (model::Model* judge = services.models.small())
    vetting.error = STET_TRY(hear_all(services, *judge, hearings, run));
  return vetting;
}

}  // namespace stet::gadfly
