// What one labelled case scores, and what many add up to.
#pragma once
#include <vector>

#include "core/base/json.h"
#include "infra/system/run.h"
#include "jobs/edit/eval/eval_suite.h"
#include "jobs/measures.h"
#include "jobs/services.h"

namespace stet::edit {

/// Its scores and raw replies.
[[nodiscard]] Result<json::object> run_case(const Services& services, const EvalCase& labelled, bool with_marks,
                                            const Run& run);
/// Whether `result` is of that case and arm, from the model that is set now.
[[nodiscard]] bool is_result_of(const json::value& result, const Services& services, const EvalCase& labelled,
                                bool with_marks);
[[nodiscard]] MeasureGroup summarise_results(const std::vector<json::value>& results);

}  // namespace stet::edit
