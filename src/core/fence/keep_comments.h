// KEEP AS-IS, however people spell it and in whatever comment. A lock does no harm, so it is read far more freely than
// the directives that open text.
#pragma once
#include <string>
#include <vector>

#include "core/outline/outlined_text.h"

namespace stet::fence {

struct KeepComment {
  Span lines;                ///< All the lines of the comment.
  bool shares_line = false;  ///< With code, which is then what it locks.
  std::string reason;
};

/// In order. Costs three scans when the text has none.
[[nodiscard]] std::vector<KeepComment> keep_comments(const outline::OutlinedText& file);

/// Whether `offset` lies in a document's front matter or fenced code, such as a notebook's cell, where comments are
/// not the document's own. Whether they count there is for its Literals to say.
[[nodiscard]] bool is_among_code(const outline::Outline& outline, std::size_t offset);

}  // namespace stet::fence
