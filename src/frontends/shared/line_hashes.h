// What GitHub's code scanning knows an alert's line by. Its upload-sarif action warns of any other value.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace stet::frontend {

/// The `primaryLocationLineHash` of each line of a file as it is stored: a polynomial over the first 100 UTF-16 units
/// from the line's start, less spaces and tabs, and then how often that hash has occurred so far.
[[nodiscard]] std::vector<std::string> line_hashes(std::string_view bytes);

}  // namespace stet::frontend
