#include "core/anchor/scan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "core/base/sixteen.h"
#include "core/base/strings.h"

#ifdef __SSE2__
#include <tmmintrin.h>
#endif

namespace stet::anchor {

#ifdef __SSE2__
namespace {

struct Shuffle {
  std::uint64_t lanes = 0;
  std::size_t count = 0;
};

/// For each choice among eight bytes, the shuffle that moves them to the front.
constexpr auto kShuffles = [] {
  std::array<Shuffle, 256> shuffles{};
  for (unsigned keep = 0; keep < shuffles.size(); ++keep) {
    for (std::uint64_t lane = 0; lane < 8; ++lane) {
      if (((keep >> lane) & 1) != 0) shuffles[keep].lanes |= lane << (8 * shuffles[keep].count++);
    }
  }
  return shuffles;
}();

[[gnu::target("ssse3")]] char* compact_by_shuffle(const char* bytes, unsigned keep, char* out) {
  const auto load = [](const void* from) { return _mm_loadl_epi64(static_cast<const __m128i*>(from)); };
  const Shuffle& low = kShuffles[keep & 0xFF];
  const Shuffle& high = kShuffles[keep >> 8];
  _mm_storel_epi64(reinterpret_cast<__m128i*>(out), _mm_shuffle_epi8(load(bytes), load(&low.lanes)));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(out + low.count), _mm_shuffle_epi8(load(bytes + 8), load(&high.lanes)));
  return out + low.count + high.count;
}

}  // namespace
#endif

Compactor best_compactor() {
#ifdef __SSE2__
  if (__builtin_cpu_supports("ssse3")) return compact_by_shuffle;
#endif
  return compact_portably;
}

char* compact_portably(const char* bytes, unsigned keep, char* out) {
  for (unsigned lane = 0; lane < Sixteen::kSize; ++lane) {
    *out = bytes[lane];
    out += (keep >> lane) & 1;
  }
  return out;
}

std::size_t find_bytes(std::string_view text, std::string_view needle, std::size_t from) {
  if (needle.size() < 2 || from >= text.size()) return text.find(needle, from);
  constexpr std::size_t kNearCopy = 4;
  std::size_t middle = needle.size() / 2;
  const std::size_t last = needle.size() - 1;
  std::size_t at = from;
  // Compare only where three of the needle's bytes are in place. A text that keeps passing that test goes to memmem.
  const auto fits = [&, head = needle.front(), tail = needle.back()](const char* here) {
    return Sixteen(here).equal(head) & Sixteen(here + middle).equal(needle[middle]) & Sixteen(here + last).equal(tail);
  };
  for (std::size_t wasted = 0; at + last + kStride <= text.size(); at += kStride) {
    std::uint64_t bits = passing_in_stride(text.data() + at, fits);
    if (bits == 0) [[likely]]
      continue;
    if (wasted > 4096 + (8 * (at - from))) break;
    for (; bits != 0; bits &= bits - 1) {
      const std::size_t place = at + static_cast<std::size_t>(std::countr_zero(bits));
      if (std::memcmp(text.data() + place, needle.data(), needle.size()) == 0) return place;
      wasted += needle.size();
      // A near copy seldom comes alone, and the byte that set it apart will do so for the others.
      const auto same =
          static_cast<std::size_t>(std::ranges::mismatch(needle, text.substr(place)).in1 - needle.begin());
      if (same >= kNearCopy) middle = same;
    }
  }
  const void* found = memmem(text.data() + at, text.size() - at, needle.data(), needle.size());
  return found != nullptr ? static_cast<std::size_t>(static_cast<const char*>(found) - text.data())
                          : std::string_view::npos;
}

std::size_t find_non_ascii(std::string_view text, std::size_t from) {
  for (; from + kStride <= text.size(); from += kStride) {
    const std::uint64_t bits = passing_in_stride(text.data() + from, [](const char* here) { return Sixteen(here); });
    if (bits != 0) return from + static_cast<std::size_t>(std::countr_zero(bits));
  }
  while (from < text.size() && is_ascii(text[from])) ++from;
  return from < text.size() ? from : std::string_view::npos;
}

}  // namespace stet::anchor
