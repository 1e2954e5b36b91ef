#include "core/outline/conditions.h"

#include "core/base/strings.h"
#include "core/outline/words.h"

namespace stet::outline {

void count_conditions(std::vector<Block>& blocks, std::string_view text) {
  std::vector<std::size_t> outside;  // For each open `#if`, the count before it.
  std::size_t count = 0;
  std::size_t at = text.find('#');
  for (Block& block : blocks) {
    for (; at < block.own_begin; at = text.find('#', at + 1)) {
      if (!begins_line(text, at)) continue;
      const std::string_view word = leading_identifier(trim_start(text.substr(at + 1)));
      if (word == "if") outside.push_back(count++);
      if (outside.empty()) continue;
      if (word.starts_with("el")) ++count;
      if (word == "endif") {
        count = outside.back();
        outside.pop_back();
      }
    }
    block.conditions = count;
  }
}

}  // namespace stet::outline
