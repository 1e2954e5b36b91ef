#include "core/anchor/rough_search.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <span>
#include <string_view>
#include <tuple>

namespace stet::anchor {
namespace {

using Offset = std::ptrdiff_t;

constexpr std::size_t kMostPieces = 40;
constexpr std::size_t kContextPieces = 3;
/// A piece found more often than this says little, and is dear to count.
constexpr std::size_t kMostHitsOfPiece = 400;
constexpr std::size_t kMostRoughPlaces = 24;

/// The places where the quote would begin, one for each piece found.
class Ballot {
 public:
  Ballot(Haystack& haystack, const Pattern& pattern) : haystack_(haystack) {
    const std::string_view quote = pattern.quote;
    const std::size_t size = std::clamp<std::size_t>(quote.size() / 3, 4, Haystack::kPiece);
    if (quote.size() >= size) {
      const std::size_t step = quote.size() < 6 * size ? size / 2 : size;
      const std::size_t count = std::min(((quote.size() - size) / step) + 1, kMostPieces);
      for (std::size_t index = 0; index < count; ++index) {
        const std::size_t offset = count == 1 ? 0 : index * (quote.size() - size) / (count - 1);
        if (vote(quote.substr(offset, size), static_cast<Offset>(offset))) ++quote_pieces;
      }
    }
    for (std::size_t reach = Haystack::kPiece; reach <= kContextPieces * Haystack::kPiece; reach += Haystack::kPiece) {
      if (const std::string_view before = pattern.before; reach <= before.size()) {
        vote(before.substr(before.size() - reach, Haystack::kPiece), -static_cast<Offset>(reach));
      }
      if (const std::string_view after = pattern.after; reach <= after.size()) {
        const std::size_t offset = reach - Haystack::kPiece;
        vote(after.substr(offset, Haystack::kPiece), static_cast<Offset>(quote.size() + offset));
      }
    }
    std::ranges::sort(starts);
  }

  std::vector<Offset> starts;
  std::size_t quote_pieces = 0;

 private:
  bool vote(std::string_view piece, Offset offset) {
    if (!haystack_.find_all(piece, kMostHitsOfPiece, hits_)) return false;
    for (const std::size_t hit : hits_) starts.push_back(static_cast<Offset>(hit) - offset);
    return true;
  }

  Haystack& haystack_;
  std::vector<std::size_t> hits_;
};

struct Start {
  Offset at = 0;
  std::size_t votes = 0;  ///< For it and for starts nearby.
  std::size_t own_votes = 0;
  std::size_t distance = 0;
};

/// The starts that at least a quarter of the quote's pieces, and a third of the winner's votes, agree on.
std::vector<Start> likely_starts(const Ballot& ballot, Offset band) {
  const std::vector<Offset>& votes = ballot.starts;
  std::vector<Start> starts;
  std::size_t most = 0;
  for (std::size_t index = 0, first = 0, end = 0; index < votes.size();) {
    const Offset at = votes[index];
    const std::size_t own = index;
    while (index < votes.size() && votes[index] == at) ++index;
    while (votes[first] < at - band) ++first;
    while (end < votes.size() && votes[end] <= at + band) ++end;
    if (end - first >= ballot.quote_pieces / 4) starts.push_back({at, end - first, index - own});
    most = std::max(most, end - first);
  }
  std::erase_if(starts, [&](const Start& start) { return start.votes < most / 3; });
  return starts;
}

/// Finds one end of the quote, by the edit distance of the 64 letters there (Myers, 1999).
class EndFinder {
 public:
  /// `step` is 1 for the quote's end and -1 for its beginning. `beyond` is the context on that side.
  EndFinder(std::string_view quote, std::string_view beyond, Offset step)
      : size_(std::min<std::size_t>(quote.size(), 64)), quote_(quote), beyond_(beyond), step_(step) {
    for (std::size_t bit = 0; bit < size_; ++bit) {
      const char letter = step > 0 ? quote[quote.size() - size_ + bit] : quote[size_ - 1 - bit];
      masks_[static_cast<unsigned char>(letter)] |= std::uint64_t{1} << bit;
    }
  }

  /// The best end within `band` of `expected`. Nothing if even that differs in half of the letters.
  [[nodiscard]] std::optional<Offset> find(std::string_view text, Offset expected, Offset band) const {
    const auto inside = [&](Offset at) { return std::clamp<Offset>(at, 0, std::ssize(text)); };
    const auto size = static_cast<Offset>(size_);
    std::uint64_t rises = ~std::uint64_t{0};
    std::uint64_t falls = 0;
    Offset distance = size;
    std::optional<Offset> best;
    std::pair best_rank(std::numeric_limits<Offset>::max(), Offset{0});
    const Offset stop = inside(expected + (step_ * band));
    // The distance falls by at most one a letter, so the last letters may be too few to matter.
    for (Offset at = inside(expected - (step_ * (size + band))), left = std::abs(stop - at);
         left > 0 && distance - left <= size / 2; --left) {
      const std::uint64_t equal = masks_[static_cast<unsigned char>(text[step_ > 0 ? at : at - 1])];
      at += step_;
      const std::uint64_t level = (((equal & rises) + rises) ^ rises) | equal | falls;
      const std::uint64_t up = falls | ~(level | rises);
      const std::uint64_t down = rises & level;
      distance += static_cast<Offset>((up >> (size_ - 1)) & 1) - static_cast<Offset>((down >> (size_ - 1)) & 1);
      rises = (down << 1) | ~(level | (up << 1));
      falls = (up << 1) & level;
      if (distance > size / 2 || distance - kSureEnd > best_rank.first) continue;
      const std::pair rank(distance - sureness(text, static_cast<std::size_t>(at)), std::abs(at - expected));
      if (rank < best_rank) std::tie(best_rank, best) = std::pair(rank, at);
    }
    return best;
  }

 private:
  static constexpr Offset kSureEnd = 12;

  /// Where the word at the edge was changed, edit distance cannot tell where it ends, but the context can.
  [[nodiscard]] Offset sureness(std::string_view text, std::size_t at) const {
    constexpr std::size_t kEnough = 6;
    const auto ends_with = [&](std::string_view part) {
      return part.size() >= kEnough && text.substr(0, at).ends_with(part.substr(part.size() - kEnough));
    };
    const auto starts_with = [&](std::string_view part) {
      return part.size() >= kEnough && text.substr(at).starts_with(part.substr(0, kEnough));
    };
    const bool sure = step_ > 0 ? ends_with(quote_) || starts_with(beyond_) : starts_with(quote_) || ends_with(beyond_);
    return sure ? kSureEnd : 0;
  }

  std::size_t size_;
  std::string_view quote_;
  std::string_view beyond_;
  Offset step_;
  std::array<std::uint64_t, 256> masks_{};
};

}  // namespace

std::vector<Span> rough_places(Haystack& haystack, const Pattern& pattern, std::optional<std::size_t> near) {
  const std::string_view text = haystack.letters().bytes();
  const Offset size = std::ssize(pattern.quote);
  const Offset band = std::clamp<Offset>(size / 3, 4, 1024);
  std::vector<Start> starts = likely_starts(Ballot(haystack, pattern), band);
  if (starts.empty()) return {};
  for (Start& start : near ? std::span(starts) : std::span<Start>()) {
    const auto letter = static_cast<std::size_t>(std::clamp<Offset>(start.at, 0, std::ssize(text) - 1));
    const std::size_t at = haystack.letters().source_of({letter, letter + 1}).begin;
    start.distance = std::max(at, *near) - std::min(at, *near);
  }
  std::ranges::sort(starts, [](const Start& a, const Start& b) {
    return std::tie(b.votes, b.own_votes, a.distance, a.at) < std::tie(a.votes, a.own_votes, b.distance, b.at);
  });

  const EndFinder head(pattern.quote, pattern.before, -1);
  const EndFinder tail(pattern.quote, pattern.after, 1);
  std::vector<Offset> tried;
  std::vector<Span> places;
  for (const Start& start : starts) {
    if (tried.size() == kMostRoughPlaces) break;
    if (std::ranges::any_of(tried, [&](Offset at) { return std::abs(at - start.at) <= band; })) continue;
    tried.push_back(start.at);
    const auto begin = head.find(text, start.at, band);
    const auto end = begin ? tail.find(text, start.at + size, band) : std::nullopt;
    if (begin && end && *begin < *end) {
      places.push_back({static_cast<std::size_t>(*begin), static_cast<std::size_t>(*end)});
    }
  }
  return places;
}

}  // namespace stet::anchor
