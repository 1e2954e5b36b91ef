// What a line declares, by its look alone.
#pragma once
#include <string>
#include <string_view>

#include "core/outline/outline.h"

namespace stet::outline {

struct Declared {
  BlockKind kind = BlockKind::Statement;
  std::string name;
  std::string title;  ///< The name, if left empty.
};

/// The key of `key: value` or `key = value`.
[[nodiscard]] Declared key_before(std::string_view line, char separator);
/// `public class Cache`, `def self.get(key)` and, inside a class, `public int Get(string key)`.
[[nodiscard]] Declared declaration_in(std::string_view line, bool in_class, bool is_local);
/// The scalar of YAML's `key: value`, without quotes, an anchor or a comment. Empty if the line has none.
[[nodiscard]] std::string yaml_value(std::string_view line);

}  // namespace stet::outline
