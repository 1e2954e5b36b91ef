// What the scanners of LaTeX, reStructuredText, AsciiDoc, Typst and Org share. Each reads its text once and tells a
// Surveyor what it meets; blocks, prose, literals and faults all come from that one reading, so they always agree.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/regex.h"
#include "core/outline/documents/format.h"

namespace stet::outline {

/// For the formats that set no limit of their own.
inline constexpr std::size_t kDeepestSection = 16;

/// A block as a scanner saw it, in bytes. lay_out() fits it to lines and sections.
struct Piece {
  enum class Role {
    Content,
    Lead,     ///< Belongs to the block below it: a caption, an attribute list.
    Anchor,   ///< Belongs to a heading below it, and is otherwise a Trailer.
    Trailer,  ///< Back matter at the end of the document: a footnote, a link's target.
    Edge,     ///< Opens or closes something around headings. Back matter at the end of any section.
    Spacer,   ///< Back matter above back matter: a page break.
  };
  BlockKind kind = BlockKind::Paragraph;
  Span span;  ///< Of a section, only its heading and what leads it.
  Role role = Role::Content;
  Span head;
  std::optional<std::size_t> own_begin;  ///< After the comment that it owns, if it has one.
  std::size_t depth = 0;                 ///< How many containers were open around it.
  std::size_t level = 0;
  std::string title;
};

struct Reading {
  std::vector<Piece> pieces;  ///< In order, each container before what it holds.
  Prose prose;
  std::vector<Span> literals;
  Soundness soundness;
  Ranks ranks;
};

void lay_out(Reading reading, Builder& builder);

/// `headings`, completed with all that `scan` finds.
template <Reading (*scan)(std::string_view)>
consteval DocumentFormat surveyed(DocumentFormat headings) {
  headings.outline = [](Builder& builder) { lay_out(scan(builder.text()), builder); };
  headings.prose = [](std::string_view text) { return scan(text).prose; };
  headings.literals = [](std::string_view text) { return scan(text).literals; };
  headings.soundness = [](std::string_view text) { return scan(text).soundness; };
  return headings;
}

/// Takes what a scanner meets, in the order of the text. Spans leave out the last line's ending.
class Surveyor {
 public:
  /// For a container that only close() ends.
  static constexpr std::size_t kDelimited = std::string_view::npos;

  explicit Surveyor(std::string_view text) : text_(text) {}

  /// Starts a paragraph, or continues the open one.
  void paragraph(Span span);
  void end_paragraph();
  void leaf(BlockKind kind, Span span, Piece::Role role = Piece::Role::Content);
  /// A comment on lines of its own. It joins one directly above, and does not end the prose around it.
  void comment_block(Span span);
  /// Gives what close() needs.
  std::size_t open(BlockKind kind, Span opener, std::size_t indent = kDelimited,
                   Piece::Role role = Piece::Role::Content);
  /// Also closes what is still open inside. An empty `closer` ends it with its content.
  void close(std::size_t container, Span closer = {});
  /// Closes the containers that a line at `indent` is not inside.
  void dedent(std::size_t indent);
  /// Opens an item, and a list if none goes on at `indent`.
  void item(Span marker, std::size_t indent);
  /// No container reaches across a heading: the two ends of a delimited one become Edges. The next prose is the title.
  void heading(Span head, std::size_t level, std::string title);
  /// Puts all that has been met, and `last`, into one container.
  void enclose_all(BlockKind kind, Span last);

  void words(Span span, bool emphasised = false, ProseRun::Kind kind = ProseRun::Kind::Text);
  void opaque(Span span);
  void end_prose();
  void comment_text(Span span) { reading_.prose.comments.push_back(span); }

  void literal(Span span) { reading_.literals.push_back(span); }
  void fault(Span span, std::string message) { reading_.soundness.faults.push_back({span, std::move(message)}); }
  void unclosed(Span opener);
  void unopened(Span closer);
  void label(Span span, std::string name) { reading_.soundness.labels.push_back({span, std::move(name)}); }
  void reference(Span span, std::string name) { reading_.soundness.references.push_back({span, std::move(name)}); }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Reading finish() &&;

 private:
  struct Container {
    std::size_t piece;
    std::size_t indent;
    ProseBlock::Kind prose_kind;
    bool quoted;
  };

  void add(Piece piece);
  void take_leads(Piece& piece);
  void take_banner();
  std::optional<Span> lift_comment_above(Span marker);
  void close_innermost();
  void add_run(ProseRun run);

  std::string_view text_;
  Reading reading_;
  std::vector<Container> open_;
  std::size_t content_end_ = 0;
  std::size_t end_before_comment_ = 0;
  bool in_paragraph_ = false;
  ProseBlock prose_;
  bool in_title_ = false;
};

/// Whether no blank line lies in `gap`, which is the white space between two lines.
[[nodiscard]] bool is_one_break(std::string_view gap);
/// `title` with each match of `markup` replaced by its groups.
[[nodiscard]] std::string unmarked(std::string_view title, const Regex& markup);

}  // namespace stet::outline
