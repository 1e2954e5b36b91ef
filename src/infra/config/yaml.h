// A YAML document as a plain tree that knows its lines.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"

namespace stet::config {

struct Node {
  enum class Kind { Null, Scalar, List, Map };
  Kind kind = Kind::Null;
  std::size_t line = 1;
  std::string text;            ///< Of a scalar.
  std::vector<Node> children;  ///< A map's keep their order, and duplicates.
  std::string key;             ///< Set in the child of a map, as are the next two.
  std::size_t key_line = 1;
  bool inherited = false;  ///< Came by `<<`, so a key of the map's own may repeat it.
};

/// A mistake (Config) is reported as "file:line: …".
[[nodiscard]] Result<Node> parse_yaml(const std::string& text, std::string_view file);

/// Mends what editors and hands do to YAML, keeping each line's number: CRLF, indenting by tabs or no-break spaces,
/// curly quotes around a value, no space after a key's colon, and a Markdown fence copied with it. The text of a block
/// scalar is left alone.
[[nodiscard]] std::string tidy_yaml(std::string_view text, std::size_t tab_width);

}  // namespace stet::config
