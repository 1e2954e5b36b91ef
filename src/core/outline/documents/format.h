// What Stet needs to know of a kind of document. Each kind is one file in this folder that fills in a DocumentFormat,
// and one entry in language.cpp that points to it. Section tools, locks, search and Gadfly then work on it.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/builder.h"
#include "core/outline/headers.h"
#include "core/outline/prose.h"
#include "core/text/span.h"

namespace stet::outline {

/// What the syntax check compares between a document and its changed form.
struct Soundness {
  struct Finding {
    Span span;
    std::string text;
  };
  std::vector<Finding> faults;      ///< Each with a lower-case clause that holds no position: `"{" is never closed`.
  std::vector<Finding> labels;      ///< What a reference can lead to, by name.
  std::vector<Finding> references;  ///< By the label's name. One without a label is no fault: it may be elsewhere.
};

/// Whole lines of a section that the rest of the document needs, and that stay when the section goes.
struct SharedLines {
  enum class Kind { Definition, Opener, Closer };
  Span span;
  Kind kind = Kind::Definition;
};

/// None of these fails, and each takes time in step with its text.
struct DocumentFormat {
  /// Reports the blocks. A section's head is all the lines of its heading.
  void (*outline)(Builder& builder);
  Prose (*prose)(std::string_view text);

  // The rest may be null, where the format has no such thing.

  /// Code and other verbatim text, in which a comment is only text. In order, and disjoint.
  std::vector<Span> (*literals)(std::string_view text) = nullptr;
  Soundness (*soundness)(std::string_view text) = nullptr;
  /// Reads `text` if it is one heading in the format's own syntax. Null for Markdown's, which every format accepts.
  std::optional<Header> (*read_heading)(std::string_view text, const Ranks& ranks) = nullptr;
  /// The lines of a heading, joined by LF. If it replaces `old`, it keeps what that has besides a level and a title.
  std::string (*write_heading)(const Header& header, const Ranks& ranks, std::string_view old) = nullptr;
  /// How much of the text `below` a heading of that level belongs to the heading: a label, a drawer of properties.
  std::size_t (*attached_size)(std::size_t level, std::string_view below) = nullptr;
  /// A title without the markup that only this format has.
  std::string (*visible_title)(std::string_view title) = nullptr;
  std::size_t deepest_level = 6;
  bool has_ranks = false;          ///< A heading's level follows from the others in its document.
  bool title_is_a_heading = true;  ///< So a lone heading of level 1 holds the whole document.
  /// Those in `part` that `replacement`, which takes its place, does not make up for. In order, and disjoint.
  std::vector<SharedLines> (*shared_lines)(std::string_view text, Span part, std::string_view replacement) = nullptr;
  /// The end of the line after which `addition` joins `part`, a heading and its text. Null for the end of `part`.
  std::size_t (*append_point)(std::string_view text, Span part, std::string_view addition) = nullptr;
  /// Whether editing `part` takes a look at the rest of the text, as where a tag lacks its other half, or if text is
  /// to be taken out, where it defines a name.
  bool (*needs_context)(std::string_view part, bool takes_text_out) = nullptr;

  /// Whether it has headings, and they are not Markdown's.
  [[nodiscard]] constexpr bool has_own_headings() const { return read_heading != nullptr; }
};

extern const DocumentFormat kAsciiDoc;
extern const DocumentFormat kLatex;
extern const DocumentFormat kMarkdown;
extern const DocumentFormat kNotebook;
extern const DocumentFormat kOrg;
extern const DocumentFormat kPlainText;
extern const DocumentFormat kRestructuredText;
extern const DocumentFormat kTypst;

}  // namespace stet::outline
