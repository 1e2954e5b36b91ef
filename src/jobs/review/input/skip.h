// Which files are not worth a reviewer's attention. Each function gives the reason to list, or an empty one.
#pragma once
#include <string_view>

#include "jobs/review/input/change.h"

namespace stet::review {

/// Nobody looks at these: ignored files, binaries and submodules.
[[nodiscard]] std::string_view reason_to_drop(const git::FileDiff& diff, const config::Config& config);
/// No model sees these: lockfiles, generated files and files of secrets. `attributes` is the base's .gitattributes.
[[nodiscard]] std::string_view reason_to_withhold(const ChangedFile& file, std::string_view attributes);

}  // namespace stet::review
