#include "core/text/offset_pairs.h"

#include <algorithm>

namespace stet {

bool OffsetPairs::is_even(std::size_t index) const {
  return index + 1 < cuts_.size() &&
         cuts_[index + 1].text - cuts_[index].text == cuts_[index + 1].stored - cuts_[index].stored;
}

void OffsetPairs::add(std::size_t text_size, std::size_t stored_size) {
  const Cut end{static_cast<std::uint32_t>(cuts_.back().text + text_size),
                static_cast<std::uint32_t>(cuts_.back().stored + stored_size)};
  if (text_size == stored_size && cuts_.size() > 1 && is_even(cuts_.size() - 2)) cuts_.pop_back();
  cuts_.push_back(end);
}

std::size_t OffsetPairs::to_stored(std::size_t offset, Side side) const {
  const auto [first, past] =
      std::ranges::equal_range(cuts_, offset, {}, [](Cut cut) -> std::size_t { return cut.text; });
  if (first != past) return (side == Side::Before ? first : past - 1)->stored;
  const auto index = static_cast<std::size_t>(first - cuts_.begin()) - 1;
  return cuts_[index].stored + (is_even(index) ? offset - cuts_[index].text : 0);
}

std::size_t OffsetPairs::to_text(std::size_t stored) const {
  const auto past = std::ranges::upper_bound(cuts_, stored, {}, [](Cut cut) -> std::size_t { return cut.stored; });
  const auto index = static_cast<std::size_t>(past - cuts_.begin()) - 1;
  return cuts_[index].text + (is_even(index) ? stored - cuts_[index].stored : 0);
}

}  // namespace stet
