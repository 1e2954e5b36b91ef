#include "frontends/operations/buffer_map.h"

#include <algorithm>

#include "jobs/landing/landing.h"

namespace stet::operations {
namespace {

std::size_t count_below(const std::vector<std::size_t>& sorted, std::size_t limit) {
  return static_cast<std::size_t>(std::ranges::lower_bound(sorted, limit) - sorted.begin());
}

}  // namespace

BufferMap::BufferMap(std::string_view text) : units_(text) {
  for (auto at = text.find("\r\n"); at != std::string_view::npos; at = text.find("\r\n", at + 2)) {
    pair_positions_.push_back(position_of(at));
    pair_offsets_.push_back(at);
  }
}

std::size_t BufferMap::position_of(std::size_t offset) const {
  return units_.to_utf16(offset).value - count_below(pair_offsets_, offset);
}

std::size_t BufferMap::offset_of(std::size_t position) const {
  return units_.from_utf16({position + count_below(pair_positions_, position)});
}

std::vector<IncomingChange> BufferMap::changes_of(const ChangeSet& changes) const {
  return list_of(changes.splices(), [&](const Splice& splice) {
    return IncomingChange{range_of(splice.span), landing::buffer_text(splice.text)};
  });
}

}  // namespace stet::operations
