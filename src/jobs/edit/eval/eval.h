// Runs labelled requests through the edit job, with and without marks, and scores them. No text of theirs is written.
#pragma once
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "infra/system/run.h"
#include "jobs/edit/eval/eval_scores.h"
#include "jobs/measures.h"
#include "jobs/services.h"

namespace stet::edit {

struct EvalRequest {
  std::filesystem::path suite;       ///< Empty for the bundled one.
  std::filesystem::path packages;    ///< Where the cases on packages find them.
  std::string filter;                ///< A part of each id.
  std::string arm;                   ///< "marks", "plain", or empty for both.
  std::optional<std::size_t> limit;  ///< Of the cases that are run now.
  std::filesystem::path results;     ///< If given, keeps each result as it comes, and spares the cases that it has.
};

struct Evaluation {
  MeasureGroup summary;
  std::vector<EvalResult> results;  ///< For each case and arm.
};

/// A bad reply is a failed case, while a model that cannot be reached is an Error.
[[nodiscard]] Result<Evaluation> evaluate(const Services& services, const EvalRequest& request, const Run& run);

}  // namespace stet::edit
