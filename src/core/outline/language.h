// What Stet knows about a file's language: how it is outlined, and how its comments, strings and imports look.
#pragma once
#include <string_view>

namespace stet::outline {

enum class Structure {
  Markdown,
  Prose,     ///< Plain text, outlined by paragraphs.
  Grammar,   ///< Parsed by tree-sitter, so it has a syntax check.
  Indented,  ///< Any other code or data, outlined by its indentation.
};

/// Each is a constant that lives as long as the program.
struct Language {
  std::string_view name;  ///< Lower case, and fit for a fence's info string: "python", "cpp", "strudel", "text".
  Structure structure = Structure::Prose;
  std::string_view line_comment;  ///< "//", "#"; empty if it has none.
  std::string_view comment_open;  ///< "/*", "<!--"; empty if it has none.
  std::string_view comment_close;
  std::string_view extensions;  ///< Separated by spaces, without dots; also whole file names such as "makefile".
  std::string_view aliases;     ///< Other names for it, separated by spaces.

  [[nodiscard]] constexpr bool is_prose() const {
    return structure == Structure::Markdown || structure == Structure::Prose;
  }
};

/// By the file's name; where that does not settle it, by a `#!` line, `$:` lines or Markdown headings in `text`.
/// Either may be empty. What is not recognised is "text".
[[nodiscard]] const Language& language_of(std::string_view file_name, std::string_view text = {});
/// By a name, an alias or an extension, in any case: "Python", "c++", "typescriptreact", "md". Null if unknown.
[[nodiscard]] const Language* language_named(std::string_view name);

/// Whether the line opens an import, an include, a `use` or a `require` binding.
[[nodiscard]] bool is_import_line(const Language& language, std::string_view line);

}  // namespace stet::outline
