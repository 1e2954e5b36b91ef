// A file of JSON records, as people save one.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/json.h"

namespace stet {

struct JsonRecord {
  json::value value;
  std::string place;  ///< For a message: "line 3", or "item 3" of an array.
};

/// A record on each line, or one array of them. Blank lines, comments, trailing commas and a Markdown fence are passed
/// over. The error (Usage) begins with the place.
[[nodiscard]] Result<std::vector<JsonRecord>> parse_json_lines(std::string_view text);

}  // namespace stet
