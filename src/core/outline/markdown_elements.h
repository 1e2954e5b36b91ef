// The HTML elements that hold Markdown, such as `<details>`. To CommonMark their tags are blocks apart, so the outline
// does not show that the text between them is folded away or hidden.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace stet::outline {

class MarkdownElements {
 public:
  explicit MarkdownElements(std::string_view text);
  /// The names of those that open above `offset` and have not closed, the outermost first.
  [[nodiscard]] std::vector<std::string> around(std::size_t offset) const;

 private:
  struct Element {
    std::string name;
    Span inside;
  };
  std::vector<Element> elements_;  ///< In the order in which they open.
};

}  // namespace stet::outline
