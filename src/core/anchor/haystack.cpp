#include "core/anchor/haystack.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>

#include "core/anchor/scan.h"

namespace stet::anchor {
namespace {

// The index holds the six-letter gram at every third letter, so any eight letters in a row contain one.
constexpr std::size_t kGram = 6;
constexpr std::size_t kGramStep = 3;
static_assert(kGram + kGramStep - 1 == Haystack::kPiece);
constexpr std::size_t kScansBeforeIndex = 8;
/// All the buckets are filled at once, so the end of each should stay in the cache.
constexpr int kMostBucketBits = 12;
constexpr std::size_t kMostPrefetched = 128;

}  // namespace

inline Haystack::Key Haystack::Hashing::key_of(const char* gram) const {
  std::uint32_t head = 0;
  std::uint16_t tail = 0;
  static_assert(sizeof head + sizeof tail == kGram);
  std::memcpy(&head, gram, sizeof head);
  std::memcpy(&tail, gram + sizeof head, sizeof tail);
  const std::uint64_t hash = (head | (std::uint64_t{tail} << 32)) * 0x9E3779B97F4A7C15;
  return {hash >> (64 - bucket_bits), static_cast<std::uint32_t>(hash >> 36) & tag_mask()};
}

bool Haystack::find_all(std::string_view needle, std::size_t most, std::vector<std::size_t>& hits) {
  hits.clear();
  if (needle.size() >= kPiece) {
    if (starts_.empty() && ++scans_ > kScansBeforeIndex) build_index();
    if (!starts_.empty() && look_up(needle, most, hits)) return hits.size() <= most;
    hits.clear();
  }
  const std::string_view bytes = letters_.bytes();
  for (auto at = find_bytes(bytes, needle); at != std::string_view::npos; at = find_bytes(bytes, needle, at + 1)) {
    hits.push_back(at);
    if (hits.size() > most) return false;
  }
  return true;
}

void Haystack::build_index() {
  const std::string_view bytes = letters_.bytes();
  const auto samples = static_cast<std::uint32_t>(bytes.size() < kGram ? 0 : ((bytes.size() - kGram) / kGramStep) + 1);
  const auto sample_bits = static_cast<int>(std::bit_width(samples | 1));
  const Hashing hashing = hashing_ = {std::clamp(sample_bits - 3, 1, kMostBucketBits), 32 - sample_bits};
  const auto key_of = [&](std::size_t sample) { return hashing.key_of(bytes.data() + (sample * kGramStep)); };
  starts_.resize((std::size_t{1} << hashing.bucket_bits) + 1);
  for (std::uint32_t sample = 0; sample < samples; ++sample) ++starts_[key_of(sample).bucket];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(samples);
  for (std::uint32_t sample = 0; sample < samples; ++sample) {
    const Key key = key_of(sample);
    entries_[--starts_[key.bucket]] = (sample << hashing.tag_bits) | key.tag;
  }
}

/// False if so many places begin to fit that a scan is quicker.
bool Haystack::look_up(std::string_view needle, std::size_t most, std::vector<std::size_t>& hits) const {
  const std::string_view bytes = letters_.bytes();
  if (needle.size() > bytes.size()) return true;
  const std::size_t piece = (needle.size() - kPiece) / 2;
  std::size_t budget = 4096 + bytes.size();
  for (std::size_t offset = piece; offset < piece + kGramStep; ++offset) {
    __builtin_prefetch(entries_.data() + starts_[hashing_.key_of(needle.data() + offset).bucket]);
  }
  for (std::size_t offset = piece; offset < piece + kGramStep; ++offset) {
    const auto [bucket, tag] = hashing_.key_of(needle.data() + offset);
    const std::uint32_t tag_mask = hashing_.tag_mask();
    const auto entries = std::span(entries_).first(starts_[bucket + 1]).subspan(starts_[bucket]);
    // The places lie all over the text. Asked for together, they arrive in about the time of one.
    for (const std::uint32_t entry : entries.first(std::min(entries.size(), kMostPrefetched))) {
      const std::size_t wanted = (entry & tag_mask) == tag ? 1 : 0;
      __builtin_prefetch(bytes.data() + (wanted * (entry >> hashing_.tag_bits) * kGramStep));
    }
    for (const std::uint32_t entry : entries) {
      if ((entry & tag_mask) != tag) continue;
      const std::size_t at = ((entry >> hashing_.tag_bits) * kGramStep) - offset;
      if (at > bytes.size() - needle.size()) continue;  // Also if it wrapped below 0.
      if (std::memcmp(bytes.data() + at + piece, needle.data() + piece, kPiece) != 0) continue;
      if (budget < needle.size()) return false;
      budget -= needle.size();
      if (needle.size() == kPiece || bytes.substr(at, needle.size()) == needle) hits.push_back(at);
      if (hits.size() > most) return true;
    }
  }
  return true;
}

}  // namespace stet::anchor
