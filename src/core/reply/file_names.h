// The names of files, as replies give them around a block.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/reply/scanner.h"

namespace stet::reply {

struct FoundName {
  std::string name;
  bool is_label = false;  ///< It labels the block. Otherwise the prose before the block only mentions it.
};

/// The name on a line that holds little else: bare, in backticks, in bold, as a heading, after "File:".
[[nodiscard]] std::optional<std::string> name_on_line(const Scanner& scanner, std::string_view line);
/// From "js:src/a.js", "src/a.js" or `js title="src/a.js"`.
[[nodiscard]] std::optional<std::string> name_in_info(const Scanner& scanner, std::string_view info);
/// From a comment such as `// src/a.js` or `# File: a.py`.
[[nodiscard]] std::optional<std::string> name_in_comment(const Scanner& scanner, std::string_view line);
/// From the prose between the last block and the line `index`.
[[nodiscard]] std::optional<FoundName> name_above(const Scanner& scanner, std::size_t index);
/// The last name seen. Empty if the prose since the last block turns to another file, even a misspelt one.
[[nodiscard]] std::string held_name(const Scanner& scanner);
/// Takes the name, if there is one, for the marked edit at the scanner's line.
void take_name(Scanner& scanner);

}  // namespace stet::reply
