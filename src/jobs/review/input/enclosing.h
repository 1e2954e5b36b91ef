// The function, class or section around each hunk of one file.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/outline.h"
#include "core/text/hunks.h"

namespace stet::review {

struct EnclosingBlock {
  std::string label;
  LineRange lines;  ///< Of a very long block, those around the change.
  std::string_view text;
};

struct Definition {
  std::string name;  ///< "Cache.get". Empty for an import.
  outline::BlockKind kind = outline::BlockKind::Function;
  LineRange lines;
  std::size_t name_line = 0;
  std::size_t head_end = 0;  ///< The line on which its parameters end.
  std::size_t indent = 0;
};

/// Parsing costs far more than all else in a plan. So of code this outlines only the stretch between two lines that
/// plainly start something at the top level, and by its indentation where that is enough.
class EnclosingBlocks {
 public:
  /// `text` must outlive this.
  EnclosingBlocks(std::string_view path, std::string_view text);

  /// For the file after the change. Nothing if there is none, or the hunk shows all of it. Quickest with the hunks in
  /// order.
  [[nodiscard]] std::optional<EnclosingBlock> around(const Hunk& hunk);
  /// The one that other code can name: the outermost function around the line, or else the innermost named block.
  [[nodiscard]] std::optional<Definition> definition_at(std::size_t line);

 private:
  [[nodiscard]] std::string_view text_in(LineRange lines) const;
  [[nodiscard]] bool opens_top_level(std::size_t line) const;
  void move_stretch_to(LineRange changed);
  [[nodiscard]] const outline::Block* plain_function_around(Span span);
  [[nodiscard]] const outline::Block* parsed_block_around(Span span);

  std::vector<std::string_view> lines_;
  const outline::Language& language_;
  LineRange stretch_;
  std::optional<outline::Outline> by_indentation_;
  std::optional<outline::Outline> parsed_;
};

}  // namespace stet::review
