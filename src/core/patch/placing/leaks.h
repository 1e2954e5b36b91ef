// What a prompt, a tool call or its JSON leaves in a model's new text, and no file is meant to have.
#pragma once
#include <expected>
#include <string_view>

#include "core/patch/placing/draft.h"

namespace stet::patch {

/// Refuses the tags that a file was shown in, the end of a call or of a turn, a chat's citations, and the control
/// character that JSON makes of
/// `\beta`. What the file already has is let through.
[[nodiscard]] std::expected<void, Refusal> check_for_leaks(const Draft& draft, std::string_view new_text,
                                                           std::string_view old_text = {});

}  // namespace stet::patch
