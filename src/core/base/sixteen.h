// Sixteen bytes at a time. The compiler's vector types become SSE2 or NEON, or plain code where there is neither.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace stet {

/// A test gives 0xFF in each byte that passes it and 0 in the rest.
class Sixteen {
 public:
  static constexpr std::size_t kSize = 16;

  explicit Sixteen(const char* bytes) { std::memcpy(&lanes_, bytes, kSize); }

  [[nodiscard]] Sixteen equal(char byte) const { return Sixteen(lanes_ == static_cast<signed char>(byte)); }
  /// For ASCII bounds.
  [[nodiscard]] Sixteen between(char first, char last) const {
    return Sixteen((lanes_ >= static_cast<signed char>(first)) & (lanes_ <= static_cast<signed char>(last)));
  }
  /// Right for letters and digits; other bytes may change too.
  [[nodiscard]] Sixteen lowered() const { return Sixteen(lanes_ | static_cast<signed char>(0x20)); }
  [[nodiscard]] Sixteen operator~() const { return Sixteen(~lanes_); }
  [[nodiscard]] Sixteen operator&(Sixteen other) const { return Sixteen(lanes_ & other.lanes_); }
  [[nodiscard]] Sixteen operator|(Sixteen other) const { return Sixteen(lanes_ | other.lanes_); }

  /// The top bit of each byte, the first byte's lowest.
  [[nodiscard]] unsigned high_bits() const {
#ifdef __SSE2__
    return static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(lanes_)));
#else
    unsigned bits = 0;
    for (unsigned lane = 0; lane < kSize; ++lane) bits |= (lanes_[lane] < 0 ? 1U : 0U) << lane;
    return bits;
#endif
  }

  void write_to(char* out) const { std::memcpy(out, &lanes_, kSize); }

 private:
  using Lanes = signed char __attribute__((vector_size(kSize)));
  explicit Sixteen(Lanes lanes) : lanes_(lanes) {}
  Lanes lanes_{};
};

/// Four Sixteens are the step of a long scan.
inline constexpr std::size_t kStride = 4 * Sixteen::kSize;

/// A bit for each of the kStride bytes from `bytes` that passes `test`, which is given the start of each sixteen.
template <class Test>
[[nodiscard, gnu::always_inline]] inline std::uint64_t passing_in_stride(const char* bytes, const Test& test) {
  const Sixteen first = test(bytes);
  const Sixteen second = test(bytes + Sixteen::kSize);
  const Sixteen third = test(bytes + (2 * Sixteen::kSize));
  const Sixteen fourth = test(bytes + (3 * Sixteen::kSize));
  if ((first | second | third | fourth).high_bits() == 0) return 0;
  return first.high_bits() | (second.high_bits() << 16) | (std::uint64_t{third.high_bits()} << 32) |
         (std::uint64_t{fourth.high_bits()} << 48);
}

}  // namespace stet
