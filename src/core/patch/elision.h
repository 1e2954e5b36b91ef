// Comments that stand for text left out, such as `// ... existing code ...`. Stet never writes one.
#pragma once
#include <optional>
#include <string_view>

namespace stet::patch {

enum class Elision {
  None,
  Bare,    ///< `...` or `// ...`, which real text has too.
  Worded,  ///< It says that something is left out.
};

/// Reads a line that holds nothing but a comment, in any language's syntax.
[[nodiscard]] Elision elision_of(std::string_view line);

/// Whether a line could be an elision in words that elision_of() does not know. It is one only if lines go with it.
[[nodiscard]] bool hints_at_elision(std::string_view line, bool in_prose);
/// The same for fainter signs, where the lines around it can tell.
[[nodiscard]] bool may_be_elision(std::string_view line, bool in_prose);

/// A line of code with an elision in it: `void f() { /* ... */ }`, `run(); // ... rest unchanged`.
struct InlineElision {
  std::string_view before;
  std::string_view after;
  Elision kind = Elision::None;
};
[[nodiscard]] std::optional<InlineElision> inline_elision(std::string_view line);

/// The first line of `new_text` that says text is left out, unless `old_text` has that line too.
[[nodiscard]] std::optional<std::string_view> find_elision(std::string_view new_text, std::string_view old_text = {});

/// The words of a line that holds nothing but a comment.
[[nodiscard]] std::optional<std::string_view> comment_text(std::string_view line);
/// Whether the line is a note such as `// ... remove the old handler ...`.
[[nodiscard]] bool is_removal_note(std::string_view line);

}  // namespace stet::patch
