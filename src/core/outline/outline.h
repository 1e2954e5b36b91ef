// The blocks of a text: sections, paragraphs and list items; classes, functions and statements; Strudel patterns.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/enums.h"
#include "core/base/error.h"
#include "core/outline/language.h"
#include "core/text/change_set.h"
#include "core/text/span.h"

namespace stet::outline {

enum class BlockKind {
  // Documents.
  Section,
  Paragraph,
  List,
  Item,
  Quote,
  Fence,
  Code,  ///< Indented code.
  Table,
  Html,
  Rule,
  Definition,  ///< Link reference definitions.
  FrontMatter,
  // Code and data.
  Comment,  ///< One that belongs to no other block. Also a Markdown `<!-- -->`.
  Import,
  Module,  ///< Also a namespace.
  Class,   ///< Also a struct, an interface, a trait or a Rust `impl`.
  Type,    ///< An enum or an alias.
  Function,
  Method,
  Variable,  ///< Also a constant or a field.
  Key,       ///< Of JSON, YAML or TOML.
  Statement,
  // Strudel.
  Pattern,
  Member,  ///< Of a `stack(...)`.
  // Documents other than Markdown.
  Environment,  ///< Also a directive, a delimited block or a drawer.
  BackMatter,   ///< What follows a section but is not its own: a bibliography, `\end{document}`.
};
BOOST_DESCRIBE_ENUM(BlockKind, Section, Paragraph, List, Item, Quote, Fence, Code, Table, Html, Rule, Definition,
                    FrontMatter, Comment, Import, Module, Class, Type, Function, Method, Variable, Key, Statement,
                    Pattern, Member, Environment, BackMatter)

struct Block {
  /// Unique in its outline, and unchanged by edits under other names: "section:redis-cache", "method:Cache.get",
  /// "paragraph:redis-cache:2".
  std::string id;
  BlockKind kind = BlockKind::Paragraph;
  std::string name;    ///< "Cache.get", "jobs.build", a section's title. Empty for a block without a name.
  std::string title;   ///< The name without its scopes: "get". For a block without a name, its first words.
  std::string header;  ///< "## Redis Cache", in any kind of document; else the head's first line, trimmed, shortened.
  std::size_t level = 0;  ///< A section's, from 1. For other blocks, 1 at the top and 1 more inside each block.
  std::optional<std::size_t> parent;  ///< An index into Outline::blocks().
  /// Whole lines, with leading comments and decorators, and without the blank lines around it. A section has its
  /// subsections. Siblings never overlap; a child may share its first or last line with its parent.
  Span span;
  LineRange lines;
  /// The line that opens the block itself, after its comments and decorators; all the lines of a section's heading.
  Span head;
  std::size_t head_line = 0;
  std::size_t own_begin = 0;   ///< After its leading comments: at its first decorator, or else at its head.
  std::size_t conditions = 0;  ///< The preprocessor's `#if`s and `#else`s around it.
  bool is_listed = false;      ///< A comma, which is no part of it, separates it from the next.

  [[nodiscard]] Span own_span() const { return {own_begin, span.end}; }
  /// Whether the names of the blocks inside begin with its own. A list item and an element only bear a label.
  [[nodiscard]] bool is_scope() const {
    return kind == BlockKind::Section || (!name.empty() && kind != BlockKind::Item && kind != BlockKind::Html);
  }
  /// What to call it before people: its name, or else its first words.
  [[nodiscard]] const std::string& label() const { return name.empty() ? title : name; }
};

/// What marks a heading of each level, from 1, where documents of one format differ: "section" or "chapter", "=" or
/// "-".
using Ranks = std::vector<std::string>;

/// Keeps no reference to the text. Pointers to blocks are valid as long as the Outline, and null means none.
class Outline {
 public:
  Outline() = default;
  /// Never fails: broken code gives the blocks that can still be seen. Blocks deeper than 32 stay part of their parent.
  Outline(const Language& language, std::string_view text);
  Outline(std::string_view file_name, std::string_view text) : Outline(language_of(file_name, text), text) {}
  /// Only the sections of a document, with the same ids: several times quicker. Without a format it is Markdown.
  [[nodiscard]] static Outline of_sections(std::string_view text, const DocumentFormat* format = nullptr);
  /// The blocks inside one of at most `small_size` bytes may be missing or merged: for code, about twice as quick.
  [[nodiscard]] static Outline coarse(const Language& language, std::string_view text, std::size_t small_size);

  /// The outline of `changed`, which `change` made of this one's text. Where it can, it parses only the top-level
  /// blocks around the change.
  [[nodiscard]] Outline after(const Language& language, const ChangeSet& change, std::string_view changed) const;

  /// In document order, each parent before its children.
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  /// Null for code.
  [[nodiscard]] const DocumentFormat* format() const { return format_; }
  [[nodiscard]] const Ranks& ranks() const { return ranks_; }
  [[nodiscard]] const Block* parent_of(const Block& block) const;
  /// The top-level blocks, if `parent` is null.
  [[nodiscard]] std::vector<const Block*> children_of(const Block* parent) const;
  /// The labels from the top down to `block`: "Components > Redis Cache". For code, its name.
  [[nodiscard]] std::string path_of(const Block& block) const;

  /// The smallest block that contains `span`. An empty span stands for the byte after it.
  [[nodiscard]] const Block* innermost_around(Span span) const;
  /// The innermost block around `span` that has a name: a section, a function, a key.
  [[nodiscard]] const Block* named_around(Span span) const;
  /// The first block, Comments aside, whose head is on or below `line`; of those that share that head, the largest.
  /// Its span begins above `line` if it owns a comment there.
  [[nodiscard]] const Block* starting_from(std::size_t line) const;

 private:
  std::vector<Block> blocks_;
  const DocumentFormat* format_ = nullptr;
  Ranks ranks_;
  const Language* parsed_cleanly_as_ = nullptr;
};

/// The block that a BLOCK argument names: a heading, `Parent > Child`, a symbol, a block id, or lines such as `10-24`.
/// Lines give a Statement made for them, with the id "lines:10-24" and no parent. The error is Usage, and lists the
/// twins or the nearest names.
[[nodiscard]] Result<Block> find_block(const Outline& outline, std::string_view text, std::string_view argument);

/// Every block that the argument could name, line ranges aside: one is a match and several are twins.
[[nodiscard]] std::vector<const Block*> blocks_named(const Outline& outline, std::string_view argument);

/// The strings of a text (for a document, its code and other verbatim text), where a comment is only text.
class Literals {
 public:
  Literals(const Language& language, std::string_view text);
  /// Sorted and disjoint.
  explicit Literals(std::vector<Span> spans) : spans_(std::move(spans)) {}
  /// Whether the byte at `offset` lies in one, its quotes or fence lines included.
  [[nodiscard]] bool contain(std::size_t offset) const;
  [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }

 private:
  std::vector<Span> spans_;
};

}  // namespace stet::outline
