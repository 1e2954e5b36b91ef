// A suite of requests, each labelled with the blocks that it should change and what the result should hold.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/text/span.h"
#include "jobs/edit/request.h"

namespace stet::edit {

/// A block of a file, or all of the files that a glob fits.
struct EvalPlace {
  std::string file;
  std::optional<Span> span;
};

struct EvalCheck {
  std::string file;          ///< A glob.
  std::vector<Regex> has;    ///< Each must match one of its files.
  std::vector<Regex> lacks;  ///< None may match any.
};

/// On one text, or else on a package.
struct EvalCase {
  std::string id;
  std::string request;
  RequestType type = RequestType::Modify;
  Snapshot file;
  std::filesystem::path package;       ///< The workspace.
  std::vector<std::string> arguments;  ///< Its files, folders and globs that the command names.
  std::vector<EvalPlace> targets;      ///< None for a question, or for an addition that may go anywhere.
  std::vector<EvalPlace> may_change;
  std::vector<EvalCheck> checks;  ///< Of the result, or of the answer.
  bool unchanged = false;         ///< What it asks for is so already.
};

/// Reads cases.jsonl and the texts beside it, from `folder` or, if that is empty, from the bundled suite, which has its
/// cases on packages only if `packages` says where those are. There is at least one case.
[[nodiscard]] Result<std::vector<EvalCase>> load_suite(const std::filesystem::path& folder,
                                                       const std::filesystem::path& packages);

}  // namespace stet::edit
