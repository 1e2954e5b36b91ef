#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/base/secrets.h"
#include "jobs/review/finding.h"

namespace stet::review {
/// A reviewer's replacement, unmasked and fitted to `span`, where its quote was found in `text`. Nothing if it changes
/// nothing, leaves code out, cannot be lined up with the real text, or deletes a part of a line.
[[nodiscard]] std::optional<std::string> fitted_replacement(const Finding& finding, const SecretMask& mask,
                                                            std::string_view text, Span span);
}  // namespace stet::review
