// What the prose around a block of code says that the block is.
#pragma once
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/reply/scanner.h"

namespace stet::reply {

/// A line of prose that introduces a block.
class LeadIn {
 public:
  explicit LeadIn(std::string_view line);
  /// The last one above the scanner's line. A line with only a file's name on it is passed over.
  [[nodiscard]] static LeadIn above(const Scanner& scanner);

  /// Whether it has one of these words or phrases, in lower case, and at most `most_words` in all.
  [[nodiscard]] bool has(std::initializer_list<std::string_view> phrases, std::size_t most_words = 40) const;
  /// "Before:", "Your current file has:", "The bug is here:".
  [[nodiscard]] bool quotes_the_file() const;
  /// "Here is the fix:", "It should be:".
  [[nodiscard]] bool announces_change() const;
  /// "After:", "with this:", and no more than that.
  [[nodiscard]] bool gives_new_side() const;
  /// "If you prefer, you could write:".
  [[nodiscard]] bool is_hedged() const;
  /// "Then change it in `a.js`:", "In `a.js`:".
  [[nodiscard]] bool gives_an_order() const;
  /// "Then update the caller:", whether or not it names a file.
  [[nodiscard]] bool asks_for_an_edit() const;
  /// "For reference, `a.js` has:", "You can call it like this:".
  [[nodiscard]] bool only_illustrates() const;
  /// "Output:", "Then run:".
  [[nodiscard]] bool shows_a_run() const;
  /// "Remove these lines:".
  [[nodiscard]] bool asks_to_remove_it() const;
  /// "Add this to the end of `a.js`:".
  [[nodiscard]] bool asks_to_append() const;
  [[nodiscard]] bool asks_to_create() const;
  /// A test of the file, a use of it or a mistake, rather than its new text.
  [[nodiscard]] bool is_about(std::string_view file) const;

 private:
  // In lower case, with a space on both sides of each word, and "FILE" for a file's name.
  std::string words_;
  std::string last_sentence_;
  bool points_ahead_ = false;  ///< It ends with a colon.
};

/// Whether the prose above the scanner's line calls the block all of `file`.
[[nodiscard]] bool describes_whole_file(const Scanner& scanner, std::string_view file);
/// The names of what the prose around a block says has been removed, in lower case. `closer` is its last line.
[[nodiscard]] std::vector<std::string> names_said_removed(const Scanner& scanner, std::size_t closer);

}  // namespace stet::reply
