// A text as a tree of its rows, which are the lines that are not blank. Indentation gives the tree, as do headings
// and table heads. It needs no grammar, so it reads a fragment just as it reads the file.
#pragma once
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/outline/language.h"
#include "core/text/span.h"

namespace stet::patch {

inline constexpr std::size_t kNoRow = std::numeric_limits<std::size_t>::max();

struct Row {
  std::string_view text;  ///< Without its ending.
  std::uint64_t key = 0;  ///< The same for rows that differ only in white space and typography.
  int indent = 0;
  int depth = 0;              ///< Its indent, unless it stands out of line: a heading, `public:`, `#ifdef`.
  std::size_t head = kNoRow;  ///< The row whose block it lies in, or ends.
  std::size_t end = 0;        ///< The row after its own block.
  bool closes = false;        ///< It is in line with its head: `}`, `} else {`, or `{` alone.
};

/// What a row is, and what it is called. Two rows with one label are versions of each other.
struct Nature {
  enum class Kind { Plain, Comment, Decorator, Import, Keyed, Function, Class, Section };
  Kind kind = Kind::Plain;
  std::string_view label;

  [[nodiscard]] bool is_definition() const { return kind >= Kind::Function; }
  /// Its children are members, which a reply may pick from, and not the steps of a program.
  [[nodiscard]] bool is_container() const { return kind == Kind::Keyed || kind == Kind::Class; }
  /// It belongs to the row below.
  [[nodiscard]] bool leads() const { return kind == Kind::Comment || kind == Kind::Decorator; }
};

[[nodiscard]] std::uint64_t row_key(std::string_view line, const outline::Language& language);

/// Views the text, which must outlive it.
class LineTree {
 public:
  LineTree(std::string_view text, const outline::Language& language);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const outline::Language& language() const { return *language_; }
  /// JSON, YAML, TOML and INI, where a key is set once in its block.
  [[nodiscard]] bool holds_settings() const {
    return language_->traits.is_json || language_->traits.is_yaml || language_->traits.has_tables;
  }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] const Row& operator[](std::size_t row) const { return rows_[row]; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  [[nodiscard]] const Nature& nature(std::size_t row) const;
  [[nodiscard]] bool has(std::string_view line) const;
  /// Whether rows below it are, or would be, its children.
  [[nodiscard]] bool opens(std::size_t row) const;
  /// The first of the comments and decorators right above the row, or else the row.
  [[nodiscard]] std::size_t lead_of(std::size_t row) const;
  /// The nearest function that holds the row, or kNoRow.
  [[nodiscard]] std::size_t function_around(std::size_t row) const;
  /// Where the row's line starts; the end of the text for size().
  [[nodiscard]] std::size_t start_of(std::size_t row) const;
  /// The blank lines above the row; those at the end for size().
  [[nodiscard]] Span blanks_above(std::size_t row) const;
  /// The lines of at least one row, from `begin` up to `end`.
  [[nodiscard]] Span span(std::size_t begin, std::size_t end) const {
    return {start_of(begin), blanks_above(end).begin};
  }
  /// The commonest step from one indent to the next, or 0.
  [[nodiscard]] int usual_step() const;
  /// How many rows stand this many columns further in than the row above.
  [[nodiscard]] int count_steps(int columns) const;

  /// Measures the indents anew, with `to` columns for each `from`.
  void rescale(int from, int to);

 private:
  void find_depths();
  void find_heads();
  [[nodiscard]] Nature nature_from_looks(std::size_t row) const;

  std::string_view text_;
  const outline::Language* language_;
  std::vector<Row> rows_;
  mutable std::unordered_map<std::size_t, Nature> natures_;
};

}  // namespace stet::patch
