// What the Markdown scanner offers besides an outline.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace stet::outline {

struct BareMarkdown {
  /// With spaces in place of all code and of what dialects add between paragraphs, so every offset stays. No indent in
  /// it makes code.
  std::string text;
  std::vector<Span> comments;  ///< What stood inside the dialects' comments that were blocks.
};
[[nodiscard]] BareMarkdown bare_markdown(std::string_view text);

}  // namespace stet::outline
