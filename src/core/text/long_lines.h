// A diff for reading, in which a very long line shows what changed in it and little else:
//
//   -[… 150000 bytes …]function retry(){return 3}[… 180000 bytes …]
//   +[… 150000 bytes …]function retry(){return 5}[… 180000 bytes …]
#pragma once
#include <string>
#include <string_view>

namespace stet {

/// Takes a unified diff as git writes it. Only unchanged text is left out. The result may no longer apply.
[[nodiscard]] std::string with_long_lines_abridged(std::string_view diff);

}  // namespace stet
