// Blocks of a draft as a model is shown them, and the way back from its quotes.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "jobs/gadfly/ranges.h"

namespace stet::gadfly {

/// Only prose: the code and comments between the blocks are left out. Views the text and its blocks.
class Excerpt {
 public:
  Excerpt(std::string_view text, const Blocks& blocks) : draft_(text), all_(&blocks) {}

  /// In the order of the text.
  void add(std::size_t block);
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<std::size_t>& blocks() const { return blocks_; }

  struct Place {
    std::size_t block = 0;
    Span span;  ///< In the draft.
  };
  /// Fails (Reply), with a message for the model, unless the quote fits one place in one block.
  [[nodiscard]] Result<Place> locate(std::string quote) const;

 private:
  std::string_view draft_;
  const Blocks* all_;
  std::vector<std::size_t> blocks_;
  std::vector<Span> spans_;  ///< Where each is in `text_`.
  std::string text_;
};

}  // namespace stet::gadfly
