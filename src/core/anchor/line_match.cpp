#include "core/anchor/line_match.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/anchor/meaning.h"
#include "core/anchor/scan.h"
#include "core/base/strings.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::anchor {
namespace {

constexpr std::size_t kMostSlips = 2;

/// Folds the two only if one has more than ASCII where they first differ.
bool same_but_for_typography(std::string_view a, std::string_view b) {
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < a.size() && j < b.size()) {
    if (is_space(a[i]) && is_space(b[j])) {
      while (i < a.size() && is_space(a[i])) ++i;
      while (j < b.size() && is_space(b[j])) ++j;
    } else if (a[i] == b[j]) {
      ++i, ++j;
    } else {
      break;
    }
  }
  if (i == a.size() && j == b.size()) return true;
  const auto plain_at = [](std::string_view line, std::size_t at) {
    while (at < line.size() && is_space(line[at])) ++at;
    return at == line.size() || is_ascii(line[at]);
  };
  if (plain_at(a, i) && plain_at(b, j)) {
    return false;
  }
  // A long dash is typed as one hyphen or as two.
  const auto folded = [](std::string_view line, std::string_view dash) {
    return fold(replace_all(replace_all(line, "—", dash), "–", dash));
  };
  return fold(a) == fold(b) || folded(a, "--") == folded(b, "--");
}

/// As a formatter would have it: `f(a,b)` and `f(a, b)`. Inside a string a gap is part of the value.
bool same_but_for_gaps(std::string_view a, std::string_view b) {
  const auto is_sign = [](char c) { return std::string_view(",;:=(){}[]<>+").contains(c); };
  char quote = 0;
  for (char last = 0; !a.empty() && !b.empty(); a.remove_prefix(1), b.remove_prefix(1)) {
    const bool one_has_gap = is_space(a.front()) != is_space(b.front());
    a = trim_start(a);
    b = trim_start(b);
    const char next = a.front();
    if (next != b.front()) return false;
    const bool joins = last == next && std::string_view(":=<+").contains(next);
    if (one_has_gap && (quote != 0 || joins || (!is_sign(last) && !is_sign(next)))) return false;
    if (quote == 0 ? next == '"' || next == '\'' || next == '`' : next == quote && last != '\\') {
      quote = quote == 0 ? next : 0;
    }
    last = next;
  }
  return a.empty() && b.empty();
}

/// One of its runs of ASCII letters and digits, which an ASCII line must have too to be the same but for typography:
/// the one that is scarcest in a sample of the text.
std::string_view rare_word(std::string_view line, std::string_view text) {
  constexpr std::size_t kSampleBytes = 8192;
  const std::string_view sample = text.substr(0, kSampleBytes);
  std::string_view best;
  std::size_t best_gap = 0;
  line = line.substr(0, line.find(' ', 256));
  for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end + 1) {
    for (end = begin; end < line.size() && is_alnum(line[end]);) ++end;
    const std::string_view word = line.substr(begin, end - begin);
    if (word.empty()) continue;
    std::size_t gap = 0;
    for (int hits = 0; hits < 4 && gap < sample.size(); ++hits) {
      gap = std::min(find_bytes(sample, word, gap + 1), sample.size());
    }
    if (std::pair(gap, word.size()) > std::pair(best_gap, best.size())) best = word, best_gap = gap;
  }
  return best;
}

/// Checks the lines around one that is known to fit.
class RunMatcher {
 public:
  RunMatcher(std::string_view text, std::span<const WantedLine> wanted, Strictness level)
      : text_(text), wanted_(wanted), level_(level), lines_(wanted.size()) {}

  /// Adds the first `most` fits in which wanted line `pivot` has no slip, and lies `within` those lines.
  void find_from(std::size_t pivot, Span within, std::size_t most, std::vector<LineFit>& fits) {
    const std::string_view searched = text_.substr(0, within.end);
    const bool folds = level_ >= Strictness::Typography;
    const std::string_view line = wanted_[pivot].text;
    const std::string_view needle = folds ? rare_word(line, text_) : trim(line);
    std::size_t next_needle = find_bytes(searched, needle, within.begin);
    std::size_t next_unusual = folds ? find_non_ascii(searched, within.begin) : std::string_view::npos;
    for (std::size_t found = 0; found < most && !is_tired() && std::min(next_needle, next_unusual) < within.end;) {
      const Span candidate = line_around(text_, std::min(next_needle, next_unusual));
      if (same_line(line, candidate.in(text_), level_) && fits_around(pivot, candidate)) {
        fits.push_back({{lines_.front().begin, lines_.back().end}, lines_});
        ++found;
      }
      if (next_needle < candidate.end) next_needle = find_bytes(searched, needle, candidate.end);
      if (next_unusual < candidate.end) next_unusual = find_non_ascii(searched, candidate.end);
    }
  }

  /// Whether so many runs have begun to fit that trying each one would take quadratic time.
  [[nodiscard]] bool is_tired() const { return lines_compared_ > (text_.size() / 8) + (8 * wanted_.size()) + 4096; }

  /// For repetitive text: one pass over all its lines, by Knuth, Morris and Pratt. It forgives no slips.
  [[nodiscard]] std::vector<LineFit> find_in_one_pass(std::size_t most) {
    const auto counts = [&](std::string_view line) { return level_ < Strictness::BlankLines || !is_blank(line); };
    std::vector<std::string> keys;
    std::size_t last = 0;
    for (std::size_t index = 0; index < wanted_.size(); ++index) {
      if (!counts(wanted_[index].text)) continue;
      keys.push_back(key_of(wanted_[index].text));
      last = index;
    }
    std::vector<std::size_t> fallback(keys.size() + 1);
    const auto advanced = [&](std::size_t matched, const std::string& key) {
      while (matched > 0 && (matched == keys.size() || keys[matched] != key)) matched = fallback[matched];
      return keys[matched] == key ? matched + 1 : 0;
    };
    for (std::size_t index = 1; index < keys.size(); ++index) {
      fallback[index + 1] = advanced(fallback[index], keys[index]);
    }
    std::vector<LineFit> fits;
    for (std::size_t at = 0, matched = 0; !keys.empty() && at < text_.size() && fits.size() < most;) {
      const Span line = line_around(text_, at);
      at = line.end;
      if (!counts(line.in(text_))) continue;
      matched = advanced(matched, key_of(line.in(text_)));
      if (matched == keys.size() && fits_around(last, line)) {
        fits.push_back({{lines_.front().begin, lines_.back().end}, lines_});
      }
    }
    return fits;
  }

 private:
  enum class Direction { Up, Down };

  [[nodiscard]] std::string key_of(std::string_view line) const {
    if (level_ >= Strictness::Typography) return fold(line);
    if (level_ == Strictness::Indentation) return std::string(trim(line));
    return std::string(level_ == Strictness::Exact ? without_ending(line) : trim_end(line));
  }

  bool fits_around(std::size_t pivot, Span line) {
    slips_ = 0;
    lines_[pivot] = line;
    for (std::size_t index = pivot + 1; index < wanted_.size(); ++index) {
      if (!place(index, lines_[index - 1].end, Direction::Down)) return false;
    }
    for (std::size_t index = pivot; index-- > 0;) {
      if (!place(index, lines_[index + 1].begin, Direction::Up)) return false;
    }
    return true;
  }

  /// Empty past either end of the text.
  [[nodiscard]] Span line_beyond(std::size_t edge, Direction direction) const {
    if (edge == (direction == Direction::Up ? 0 : text_.size())) return {edge, edge};
    return line_around(text_, direction == Direction::Up ? edge - 1 : edge);
  }

  bool place(std::size_t index, std::size_t edge, Direction direction) {
    const WantedLine& wanted = wanted_[index];
    ++lines_compared_;
    Span line = line_beyond(edge, direction);
    if (level_ >= Strictness::BlankLines) {
      if (is_blank(wanted.text)) {
        lines_[index] = is_blank(line.in(text_)) ? line : Span{edge, edge};
        return true;
      }
      while (!line.empty() && is_blank(line.in(text_))) {
        line = line_beyond(direction == Direction::Up ? line.begin : line.end, direction);
      }
    }
    lines_[index] = line;
    if (line.empty()) return false;
    if (same_line(wanted.text, line.in(text_), level_)) return true;
    return level_ == Strictness::Slips && wanted.is_context && ++slips_ <= kMostSlips &&
           differs_by_a_slip(wanted.text, line.in(text_));
  }

  std::string_view text_;
  std::span<const WantedLine> wanted_;
  Strictness level_;
  std::vector<Span> lines_;
  std::size_t slips_ = 0;
  std::size_t lines_compared_ = 0;
};

/// The lines to search for: the longest, and more if it could be one with a slip.
std::vector<std::size_t> pivots_of(std::span<const WantedLine> wanted, Strictness level) {
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (!is_blank(wanted[index].text)) order.push_back(index);
  }
  if (order.empty()) return {0};
  const auto size_of = [&](std::size_t index) { return trim(wanted[index].text).size(); };
  std::ranges::stable_sort(order, std::greater{}, size_of);
  std::size_t count = 1;
  while (level == Strictness::Slips && count <= kMostSlips && count < order.size() &&
         wanted[order[count - 1]].is_context) {
    ++count;
  }
  order.resize(count);
  return order;
}

/// The lines that a fit with slips must lie within. To look for a slip is slow, and a line that the edit changes may
/// have none, so the search keeps near its copies if they are few.
Span reach_of_slips(std::string_view text, std::span<const WantedLine> wanted) {
  constexpr std::size_t kFew = 8;
  const auto weight = [](const WantedLine& line) { return line.is_context ? 0 : trim(line.text).size(); };
  const auto changed = std::ranges::max_element(wanted, {}, weight);
  if (weight(*changed) == 0) return {0, text.size()};
  std::vector<LineFit> copies;
  RunMatcher(text, {changed, 1}, Strictness::BlankLines).find_from(0, {0, text.size()}, kFew + 1, copies);
  if (copies.empty()) return {};
  Span reach{copies.front().span.begin, copies.size() > kFew ? text.size() : copies.back().span.end};
  for (std::size_t lines = 0; lines < wanted.size() && reach.begin > 0;) {
    const Span above = line_around(text, reach.begin - 1);
    reach.begin = above.begin;
    lines += is_blank(above.in(text)) ? 0 : 1;
  }
  for (std::size_t lines = 0; lines < wanted.size() && reach.end < text.size();) {
    const Span below = line_around(text, reach.end);
    reach.end = below.end;
    lines += is_blank(below.in(text)) ? 0 : 1;
  }
  return reach;
}

}  // namespace

bool same_line(std::string_view a, std::string_view b, Strictness level) {
  switch (level) {
    case Strictness::Exact:
      return without_ending(a) == without_ending(b);
    case Strictness::TrailingSpace:
      return trim_end(a) == trim_end(b);
    case Strictness::Indentation:
      return trim(a) == trim(b);
    case Strictness::Typography:
      return same_but_for_typography(trim(a), trim(b));
    default:
      return same_but_for_typography(trim(a), trim(b)) || same_but_for_gaps(trim(a), trim(b));
  }
}

bool differs_by_a_slip(std::string_view a, std::string_view b) {
  const std::array<std::string, 2> lines = {fold(a), fold(b)};
  if (!is_slip(lines[0], lines[1])) return false;
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(lines[0], lines[1]).in1 - lines[0].begin());
  const auto word_in = [at](std::string_view line) {
    Span word{at, at};
    while (word.begin > 0 && is_alpha(line[word.begin - 1])) --word.begin;
    while (word.end < line.size() && is_alpha(line[word.end])) ++word.end;
    return std::array{to_lower(word.in(line))};
  };
  const auto was = word_in(lines[0]);
  const auto now = word_in(lines[1]);
  return std::max(was[0].size(), now[0].size()) >= 4 && !changes_negation(was, now);
}

std::vector<LineFit> find_lines(std::string_view text, std::span<const WantedLine> wanted, Strictness level,
                                std::size_t most) {
  std::vector<LineFit> fits;
  if (wanted.empty()) return fits;
  // Thousands of fits of thousands of lines each would fill the memory, and two already show that there is a choice.
  constexpr std::size_t kMostLinesKept = std::size_t{1} << 20;
  most = std::min(most, std::max<std::size_t>(2, kMostLinesKept / wanted.size()));
  RunMatcher matcher(text, wanted, level);
  const Span within = level == Strictness::Slips ? reach_of_slips(text, wanted) : Span{0, text.size()};
  if (within.empty()) return fits;
  for (const std::size_t pivot : pivots_of(wanted, level)) matcher.find_from(pivot, within, most, fits);
  if (matcher.is_tired()) return matcher.find_in_one_pass(most);
  std::ranges::stable_sort(fits, {}, &LineFit::span);
  fits.erase(std::ranges::unique(fits, {}, &LineFit::span).begin(), fits.end());
  fits.resize(std::min(fits.size(), most));
  return fits;
}

}  // namespace stet::anchor
