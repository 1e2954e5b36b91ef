#include "core/text/byte_pairs.h"

#include <utility>

#include "core/base/strings.h"

namespace stet {

BytePairs::BytePairs(std::string_view line) {
  constexpr unsigned kMultiplier = 37;
  pairs_.set(0, is_blank(line));
  unsigned char last = 0;
  for (const unsigned char byte : trim(line)) {
    pairs_.set(((std::exchange(last, byte) * kMultiplier) + byte) % pairs_.size());
  }
}

double BytePairs::overlap(const BytePairs& other) const {
  return static_cast<double>((pairs_ & other.pairs_).count()) / static_cast<double>((pairs_ | other.pairs_).count());
}

}  // namespace stet
