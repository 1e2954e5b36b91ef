// Passages elsewhere in the project that share a change's words.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "infra/context/gather.h"
#include "infra/context/tree.h"
#include "jobs/review/input/change.h"

namespace stet::review {

/// By keywords, outside the files of `without`. None in a project of many files, unless it has `knowledge` globs. A
/// failure only warns.
[[nodiscard]] std::vector<context::Document> search_hits(const context::Tree& tree, const Change& change,
                                                         std::size_t project_files,
                                                         const std::vector<std::string>& words,
                                                         std::vector<std::string> without, const Run& run);

}  // namespace stet::review
