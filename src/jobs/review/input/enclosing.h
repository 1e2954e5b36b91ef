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

/// Parsing costs far more than all else in a plan. So of code this outlines only the stretch between two lines that
/// plainly start something at the top level, and by its indentation where that is enough.
class EnclosingBlocks {
 public:
  /// `text` is the file after the change, and must outlive this.
  EnclosingBlocks(std::string_view path, std::string_view text);

  /// Nothing if there is none, or the hunk shows all of it. Quickest with the hunks in order.
  [[nodiscard]] std::optional<EnclosingBlock> around(const Hunk& hunk);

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
