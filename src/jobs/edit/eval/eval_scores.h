// What one labelled case scores, and what many add up to.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/base/shape.h"
#include "infra/system/run.h"
#include "jobs/edit/eval/eval_suite.h"
#include "jobs/edit/stats/tally.h"
#include "jobs/measures.h"
#include "jobs/services.h"

namespace stet::edit {

/// The scores and raw replies of one case in one arm. A score that does not apply is unset.
struct EvalResult {
  std::string id;
  Arm arm = Arm::Marks;
  std::string model;
  bool passed = false;
  std::optional<bool> type_right;
  std::optional<bool> asked;
  std::optional<std::vector<std::string>> annotator_replies;
  std::optional<bool> marks_right;
  std::optional<bool> fell_back;
  std::optional<std::vector<std::string>> replies;
  bool refused = false;
  std::optional<std::size_t> stray;
  std::optional<std::size_t> held_back;
  std::optional<std::size_t> outside_fence;
  std::optional<std::string> diff;
  std::optional<std::string> error;
  std::optional<SpendNote> spend;
  bool done = false;  ///< `stet edit --yes` would have exited with 0.
  std::optional<std::vector<std::string>> unfinished;

  static constexpr auto kFields = std::to_array<FieldNote>({
      {.member = "arm", .presence = Presence::Required},
      {.member = "type_right", .presence = Presence::OmitEmpty},
      {.member = "asked", .presence = Presence::OmitEmpty},
      {.member = "annotator_replies", .presence = Presence::OmitEmpty},
      {.member = "marks_right", .presence = Presence::OmitEmpty},
      {.member = "fell_back", .presence = Presence::OmitEmpty},
      {.member = "replies", .presence = Presence::OmitEmpty},
      {.member = "stray", .presence = Presence::OmitEmpty},
      {.member = "held_back", .presence = Presence::OmitEmpty},
      {.member = "outside_fence", .presence = Presence::OmitEmpty},
      {.member = "diff", .presence = Presence::OmitEmpty},
      {.member = "unfinished", .presence = Presence::OmitEmpty},
      {.member = "error", .presence = Presence::OmitEmpty},
  });
};
BOOST_DESCRIBE_STRUCT(EvalResult, (),
                      (id, arm, model, passed, type_right, asked, annotator_replies, marks_right, fell_back, replies,
                       refused, stray, held_back, outside_fence, diff, error, spend, done, unfinished))

[[nodiscard]] Result<EvalResult> run_case(const Services& own, const EvalCase& labelled, Arm arm, const Run& run);
/// Whether `result` is of that case and arm, from the model that is set now.
[[nodiscard]] bool is_result_of(const EvalResult& result, const Services& services, const EvalCase& labelled, Arm arm);
[[nodiscard]] MeasureGroup summarise_results(const std::vector<EvalResult>& results);

}  // namespace stet::edit
