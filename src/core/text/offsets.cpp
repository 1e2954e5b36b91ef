#include "core/text/offsets.h"

#include <algorithm>
#include <ranges>

#include "core/base/utf8.h"

namespace stet {
namespace {

constexpr std::size_t kBytesPerCheckpoint = 256;

std::size_t character_start(std::string_view text, std::size_t offset) {
  offset = std::min(offset, text.size());
  while (offset > 0 && offset < text.size() && is_continuation_byte(text[offset])) --offset;
  return offset;
}

}  // namespace

UnitCounter::UnitCounter(std::string_view text, Unit unit) : text_(text), unit_(unit) {
  std::size_t units = 0;
  for (std::size_t at = 0; at <= text.size(); at += kBytesPerCheckpoint) {
    checkpoints_.push_back(units);
    for (const char byte : text.substr(at, kBytesPerCheckpoint)) units += units_of(byte);
  }
}

std::size_t UnitCounter::units_of(char byte) const {
  if (is_continuation_byte(byte)) return 0;
  return unit_ == Unit::Utf16 && static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

std::size_t UnitCounter::units_before(std::size_t offset) const {
  offset = character_start(text_, offset);
  std::size_t units = checkpoints_[offset / kBytesPerCheckpoint];
  for (std::size_t at = offset - offset % kBytesPerCheckpoint; at < offset; ++at) units += units_of(text_[at]);
  return units;
}

std::size_t UnitCounter::offset_after(std::size_t units) const {
  const auto checkpoint = std::ranges::upper_bound(checkpoints_, units) - 1;
  auto at = static_cast<std::size_t>(checkpoint - checkpoints_.begin()) * kBytesPerCheckpoint;
  for (std::size_t seen = *checkpoint; at < text_.size(); ++at) {
    seen += units_of(text_[at]);
    if (seen > units) break;
  }
  return at;
}

StoredMap::StoredMap(const Snapshot& file) : text_(file.text), layers_(layers_of(file)) {}

StoredOffset StoredMap::to_stored(std::size_t offset) const {
  offset = character_start(text_, offset);
  for (const OffsetPairs& layer : layers_) offset = layer.to_stored(offset, Side::After);
  return {offset};
}

std::size_t StoredMap::from_stored(StoredOffset offset) const {
  for (const auto& layer : std::views::reverse(layers_)) offset.value = layer.to_text(offset.value);
  return character_start(text_, offset.value);
}

}  // namespace stet
