// What a node of a syntax tree declares.
#pragma once
#include <string>
#include <string_view>

#include "core/outline/outline.h"
#include "core/outline/syntax_tree.h"

namespace stet::outline {

struct Symbol {
  BlockKind kind = BlockKind::Statement;
  std::string name;      ///< Empty if it has none. A method defined apart from its type has that in front: "Cache.get".
  std::string title;     ///< The name without that type.
  std::size_t head = 0;  ///< An offset on the line that opens it, after any decorators.
};

[[nodiscard]] Symbol symbol_of(const Language& language, TSNode node, std::string_view text);

}  // namespace stet::outline
