#pragma once
#include <cstddef>
#include <string_view>

namespace stet {

/// How wide `text` is in a font of fixed width: a Han character takes two columns, and a combining mark none.
[[nodiscard]] std::size_t columns_in(std::string_view text);

}  // namespace stet
