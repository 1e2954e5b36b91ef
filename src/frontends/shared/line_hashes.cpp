#include "frontends/shared/line_hashes.h"

#include <fmt/format.h>

#include <cstdint>
#include <map>

#include "core/base/utf8.h"
#include "core/text/lines.h"

namespace stet::frontend {
namespace {

std::u16string units_without_blanks(std::string_view text) {
  std::u16string units;
  for (std::size_t at = 0; at < text.size();) {
    const auto [value, size] = code_point_at(text, at);
    at += size;
    if (value > 0xFFFF) {
      units += static_cast<char16_t>(0xD800 + ((value - 0x10000) >> 10));
      units += static_cast<char16_t>(0xDC00 + (value & 0x3FF));
    } else if (value != ' ' && value != '\t') {
      units += static_cast<char16_t>(value);
    }
  }
  return units;
}

}  // namespace

std::vector<std::string> line_hashes(std::string_view bytes) {
  constexpr std::size_t kWindow = 100;
  constexpr std::uint64_t kBase = 37;
  constexpr char16_t kEndOfFile = 0xFFFF;
  std::u16string units = units_without_blanks(with_endings(bytes, "\n")) + kEndOfFile;
  const std::size_t end = units.size();
  units.resize(end + kWindow);
  std::vector<std::string> hashes;
  std::map<std::uint64_t, std::size_t> seen;
  for (std::size_t start = 0; start < end; ++start) {
    if (start > 0 && units[start - 1] != u'\n') continue;
    std::uint64_t hash = 0;
    for (const char16_t unit : std::u16string_view(units).substr(start, kWindow)) hash = hash * kBase + unit;
    hashes.push_back(fmt::format("{:x}:{}", hash, ++seen[hash]));
  }
  return hashes;
}

}  // namespace stet::frontend
