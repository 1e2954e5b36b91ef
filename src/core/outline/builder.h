// What the outliners share: they report blocks by line, and the Builder gives them spans, levels and ids.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/outline.h"
#include "core/text/lines.h"

namespace stet::outline {

/// An index into the blocks; nothing stands for the text as a whole.
using Place = std::optional<std::size_t>;

struct Draft {
  BlockKind kind = BlockKind::Statement;
  LineRange lines;
  LineRange head;                  ///< The first line, if left empty.
  std::string name;                ///< Without the names of its ancestors; may have scopes of its own: "Cache.get".
  std::size_t level = 0;           ///< Of a section.
  std::string title;               ///< The name, if left empty.
  std::size_t first_own_line = 0;  ///< Its first decorator's; the head's, if left 0.
  std::size_t conditions = 0;
  bool is_listed = false;
  std::size_t head_end = 0;  ///< Where a heading ends, if its text runs in on the same line.
};

class Builder {
 public:
  Builder(std::string_view text, bool sections_only) : text_(text), index_(text), sections_only_(sections_only) {}

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const LineIndex& index() const { return index_; }
  /// Without its ending.
  [[nodiscard]] std::string_view line(std::size_t number) const {
    return without_ending(index_.span_of({number, number}).in(text_));
  }
  [[nodiscard]] const Block& at(std::size_t place) const { return blocks_[place]; }

  /// Blocks come in document order. One that is too deep, or not wanted, widens `parent` and gives that back.
  Place add(Draft draft, Place parent);
  /// Takes the block out again if none has been added since. Gives whether it did.
  bool drop_if_last(std::size_t place);
  /// Makes the block, and so its ancestors, reach to `line`.
  void extend(Place place, std::size_t line);
  [[nodiscard]] std::vector<Block> finish() &&;

  Ranks ranks;  ///< For a format to fill in, if it has them.

 private:
  std::string_view text_;
  LineIndex index_;
  bool sections_only_;
  std::vector<Block> blocks_;
  std::vector<std::size_t> depths_;
  std::vector<Place> scopes_;  ///< For each block, its nearest ancestor that is a scope.
};

void assign_ids(std::vector<Block>& blocks);

void outline_markdown(Builder& builder);

/// The text as a whole, or a script or a style sheet in it.
struct Part {
  Span span;
  Place parent;
  std::size_t taken = 0;  ///< The last line that an earlier child of `parent` holds.
};

enum class Parse { GaveUp, WithErrors, Clean };
/// By the grammar where that will do, and else by indentation.
Parse outline_code(Builder& builder, const Language& language, const Part& part);
void outline_by_indentation(Builder& builder, const Language& language, const Part& part);

}  // namespace stet::outline
