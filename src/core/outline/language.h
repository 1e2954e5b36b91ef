// What Stet knows about a file's language: how it is outlined, and how its comments, strings and imports look.
#pragma once
#include <string_view>

namespace stet::outline {

struct DocumentFormat;
struct Grammar;

enum class Structure {
  Markdown,
  Prose,     ///< Any other document: see Traits::document.
  Grammar,   ///< Outlined by its syntax tree.
  Indented,  ///< Any other code or data, outlined by its indentation and its Survey.
};

/// How an import is written, where that is not just `import`, `#include` or `require`.
enum class Imports {
  Common,
  Source,   ///< `source file` and `. file`, and nothing else.
  Grouped,  ///< `import (`, which elsewhere is a call.
  Use,
  PublicUse,  ///< `use` and `pub use`.
  Using,
};

enum class Overloads {
  None,
  Signatures,  ///< Only declarations without a body may share a name.
  Definitions,
};

/// What sets a language apart. Code asks for these, and never compares a language's name.
struct Traits {
  const DocumentFormat* document = nullptr;  ///< Set for all prose, and for nothing else.
  const Grammar* grammar = nullptr;          ///< With one, it has a syntax check.
  Imports imports = Imports::Common;
  Overloads overloads = Overloads::None;
  std::string_view annotation;  ///< What opens one, before or above a definition: "@", "[", "#[".
  std::string_view preambles;   ///< The first words of statements that are about the next one: "@doc @spec".
  std::string_view other_line_comment;
  bool rebinds_names = false;  ///< A later definition, import or assignment replaces an earlier one.
  bool is_plain_text = false;  ///< It has no markup. Whatever is not recognised counts as this.
  bool is_json = false;        ///< JSON or a dialect of it.
  bool is_yaml = false;
  bool is_style_sheet = false;
  bool is_sql = false;
  bool is_markup = false;              ///< HTML or a kind of it, with scripts and styles inside.
  bool has_brace_expressions = false;  ///< In markup, `{code}`.
  bool may_be_template = false;   ///< A file may have Jinja's tags or their like, and is then valid only once rendered.
  bool has_conditions = false;    ///< `#if`, where the grammar does not always find what it holds.
  bool is_tabular = false;        ///< A line is a row of cells, and may start with any sign.
  bool declares_nothing = false;  ///< Its lines are content, however much they look like definitions.
  bool indents_blocks = false;    ///< Only the indentation says where a function ends.
  bool may_be_strudel = false;    ///< Strudel is often saved under its extensions.
  bool has_patterns = false;      ///< `$:` lines and `stack(...)`.
  bool has_macros = false;        ///< The grammar misreads them, so valid code often has faults.
  bool has_quoted_keys = false;   ///< `"key": value`
  bool has_tables = false;        ///< `[table]`, then `key = value`.
  bool has_nested_tables = false;
  bool has_targets = false;         ///< `target: prerequisites`
  bool has_here_documents = false;  ///< `<<END`.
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
  Traits traits;

  [[nodiscard]] constexpr bool is_prose() const {
    return structure == Structure::Markdown || structure == Structure::Prose;
  }
};

/// By the file's name; where that does not settle it, by a `#!` line, `$:` lines or Markdown headings in `text`.
/// Either may be empty. What is not recognised is "text".
[[nodiscard]] const Language& language_of(std::string_view file_name, std::string_view text = {});
/// By a name, an alias or an extension, in any case: "Python", "c++", "typescriptreact", "md". Null if unknown.
[[nodiscard]] const Language* language_named(std::string_view name);

/// Whether `code` begins with the sign of a comment.
[[nodiscard]] bool opens_comment(const Language& language, std::string_view code);
/// Whether the line opens an import, an include, a `use` or a `require` binding.
[[nodiscard]] bool is_import_line(const Language& language, std::string_view line);

}  // namespace stet::outline
