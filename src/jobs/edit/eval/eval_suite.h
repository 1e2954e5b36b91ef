// A suite of requests, each labelled with the blocks that it should change and what the result should hold.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/text/span.h"
#include "jobs/edit/request.h"

namespace stet::edit {

struct EvalCase {
  std::string id;
  Snapshot file;
  std::string request;
  RequestType type = RequestType::Modify;
  std::vector<Span> targets;  ///< None for a question, or for an addition that may go anywhere.
  std::vector<Regex> has;     ///< Each must match the result, or the answer.
  std::vector<Regex> lacks;
};

/// Reads cases.jsonl and the texts beside it, from `folder` or, if that is empty, from the bundled suite.
/// There is at least one case.
[[nodiscard]] Result<std::vector<EvalCase>> load_suite(const std::filesystem::path& folder);

}  // namespace stet::edit
