// New text that is not meant as it stands, although the old text fits.
#pragma once
#include <expected>
#include <optional>
#include <string_view>

#include "core/patch/placing/draft.h"

namespace stet::patch {

/// Refuses leaks, and a fence, line numbers, a diff's signs or escapes that only the new side has.
[[nodiscard]] std::expected<void, Refusal> check_new_side(const Draft& draft, const Edit::Action& action);
/// Code that is copied from a chat page may be indented with no-break spaces. Nothing if it has none to mend.
[[nodiscard]] std::optional<Edit::Action> with_plain_indents(const Draft& draft, const Edit::Action& action);
/// Whether a comment has no dots and stands right above a line of code, as `// Other rows are unchanged` may. In code
/// that is all new, it then speaks of that line and stands for nothing.
[[nodiscard]] bool is_note_on(std::string_view comment, std::string_view next);
/// Refuses a change that puts a remark such as `# same loop as before` where it takes lines away, or that marks a line
/// `// remove this` instead of removing it.
[[nodiscard]] Placed unless_it_remarks(const Draft& draft, Placed change);

}  // namespace stet::patch
