// What the prose around a block of code says that the block is. The phrases are in data/phrases.txt.
#pragma once
#include <cstddef>
#include <string_view>

#include "core/reply/scanner.h"
#include "core/text/wording.h"

namespace stet::reply {

/// A line of prose that introduces a block. It views the line.
class LeadIn {
 public:
  explicit LeadIn(std::string_view line);
  /// The last one above the scanner's line. A line with only a file's name on it is passed over.
  [[nodiscard]] static LeadIn above(const Scanner& scanner);

  /// Whether its last sentence fits the phrases of that name.
  [[nodiscard]] bool is(std::string_view name) const { return last_sentence_.is(name); }
  /// Whether the line as a whole does.
  [[nodiscard]] bool mentions(std::string_view name) const { return line_.is(name); }
  /// A test of the file, a use of it elsewhere or a mistake, rather than its new text.
  [[nodiscard]] bool is_about(std::string_view file) const;
  /// "Add this after `get`:".
  [[nodiscard]] patch::SaidPlace place() const;

 private:
  std::string_view sentence_;
  Wording line_;
  Wording last_sentence_;
};

/// Whether the prose above the scanner's line calls the block the whole file.
[[nodiscard]] bool describes_whole_file(const Scanner& scanner);
/// Whether the prose around a block says that something has been removed. `closer` is its last line.
[[nodiscard]] bool says_something_went(const Scanner& scanner, std::size_t closer);

}  // namespace stet::reply
