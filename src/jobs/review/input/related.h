// Code elsewhere in the project that a change is about.
#pragma once
#include <string>
#include <vector>

#include "infra/context/search.h"
#include "jobs/review/input/change.h"

namespace stet::review {

/// The names that the changed lines use most: called, or written as only identifiers are.
[[nodiscard]] std::vector<std::string> key_words_of(const Change& change);

/// Searches by keywords, outside the changed files. `files` are all of the project's. A failure only warns.
[[nodiscard]] std::vector<context::Hit> related_code(const Services& services, const Change& change,
                                                     const std::vector<std::string>& files,
                                                     const std::vector<std::string>& words, const Run& run);

}  // namespace stet::review
