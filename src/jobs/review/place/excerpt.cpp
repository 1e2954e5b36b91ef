#include "jobs/review/place/excerpt.h"

#include <algorithm>

#include "core/anchor/line_match.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::review {
namespace {

constexpr std::size_t kAnchorLines = 2;
constexpr std::size_t kMostAnchorLines = 32;

/// Widens the quote to its lines, which `concealed` shows without their secrets.
void conceal(Finding& finding, std::string_view concealed) {
  const std::string real = finding.own_lines();
  if (finding.replacement && redact(real) == without_ending(concealed)) {
    std::string text =
        std::string(trim_start(finding.head())).append(*finding.replacement).append(trim_end(finding.tail()));
    std::size_t number = 0;
    for (const Secret& secret : find_secrets(real)) text = replace_all(text, secret.text, secret_slot(++number));
    finding.replacement = std::move(text);
  } else {
    finding.replacement.reset();
  }
  finding.holds_secret = true;
  finding.quote = trim(concealed);
}

}  // namespace

std::string secret_slot(std::size_t number) { return "[secret " + std::to_string(number) + "]"; }

std::vector<Span> places_of_lines(std::string_view text, std::string_view lines) {
  std::vector<anchor::WantedLine> wanted;
  for (const std::string_view line : split_lines(lines)) wanted.push_back({line});
  std::vector<Span> places;
  for (const anchor::LineFit& fit : anchor::find_lines(text, wanted, anchor::Strictness::Exact, 2)) {
    places.push_back(fit.span);
  }
  return places;
}

Excerpt::Excerpt(std::string_view whole_file) : whole_(true) {
  for (const std::string_view line : git::lines_of(whole_file)) add(line, lines_.size() + 1, false);
}

Excerpt::Excerpt(const git::FileDiff& diff, bool old_side) : old_side_(old_side) {
  const auto other_side = old_side ? HunkLine::Kind::Added : HunkLine::Kind::Removed;
  for (const Hunk& hunk : diff.hunks) {
    if (!lines_.empty()) add("@@ ⋯ @@", 0, false);
    std::size_t number = old_side ? hunk.old_start : hunk.new_start;
    for (const HunkLine& line : hunk.lines) {
      if (line.kind != other_side) add(line.text, number++, line.kind != HunkLine::Kind::Context);
    }
  }
}

void Excerpt::add(std::string_view line, std::size_t number, bool changed) {
  if (!text_.empty() && !text_.ends_with('\n')) text_ += '\n';
  lines_.push_back({text_.size(), number, changed});
  text_ += line;
}

std::size_t Excerpt::index_at(std::size_t offset) const {
  return std::ranges::upper_bound(lines_, offset, {}, &Line::start) - lines_.begin() - 1;
}

Span Excerpt::between(std::size_t first, std::size_t last) const {
  return {lines_[first].start, last + 1 < lines_.size() ? lines_[last + 1].start : text_.size()};
}

std::optional<LineRange> Excerpt::lines_of(Span span) const {
  if (span.empty()) return std::nullopt;
  const std::size_t first = index_at(span.begin);
  const std::size_t last = index_at(span.end - 1);
  for (std::size_t index = first; index <= last; ++index) {
    if (lines_[index].number == 0) return std::nullopt;
  }
  return LineRange{lines_[first].number, lines_[last].number};
}

bool Excerpt::is_changed(Span span) const {
  for (std::size_t index = index_at(span.begin); index < lines_.size() && lines_[index].start < span.end; ++index) {
    if (lines_[index].changed) return true;
  }
  return false;
}

std::optional<Span> Excerpt::span_of(LineRange lines) const {
  const auto first = static_cast<std::size_t>(std::ranges::find(lines_, lines.first, &Line::number) - lines_.begin());
  const std::size_t last = first + lines.last - lines.first;
  if (lines.first == 0 || last >= lines_.size() || lines_of(between(first, last)) != lines) return std::nullopt;
  return between(first, last);
}

std::optional<Span> Excerpt::span_in(const Excerpt& other, Span span) const {
  const auto lines = lines_of(span);
  const auto there = lines ? other.span_of(*lines) : std::nullopt;
  if (!there) return std::nullopt;
  // By columns, since the two may differ in their line endings.
  return Span{there->begin + span.begin - lines_[index_at(span.begin)].start,
              other.lines_[other.index_at(there->end - 1)].start + span.end - lines_[index_at(span.end - 1)].start};
}

bool Excerpt::is_repeated(Span lines) const { return places_of_lines(text_, lines.in(text_)).size() > 1; }

/// Redacts the whole text, since a line of a key does not show by itself what it is.
std::string_view Excerpt::redacted(std::size_t first, std::size_t end) const {
  if (redacted_starts_.empty()) {
    redacted_text_ = redact(text_);
    for (const std::string_view line : git::lines_of(redacted_text_)) {
      redacted_starts_.push_back(stet::span_of(line, redacted_text_).begin);
    }
    redacted_starts_.resize(lines_.size() + 1, redacted_text_.size());
  }
  return Span{redacted_starts_[first], redacted_starts_[end]}.in(redacted_text_);
}

void Excerpt::anchor(Finding& finding, Span span) const {
  const std::size_t first = index_at(span.begin);
  const std::size_t last = index_at(span.end - 1);
  finding.lines = {lines_[first].number, lines_[last].number};
  finding.removed = old_side_;
  finding.has_twins = !whole_ || is_repeated(between(first, last));

  std::size_t from = first;
  std::size_t to = last;
  for (std::size_t reach = kAnchorLines;; reach *= 2) {
    while (from > 0 && first - from < reach && lines_[from - 1].number > 0) --from;
    while (to + 1 < lines_.size() && to - last < reach && lines_[to + 1].number > 0) ++to;
    if (!finding.has_twins || !finding.replacement || !is_repeated(between(from, to))) break;
    if (reach == kMostAnchorLines) finding.replacement.reset();
  }

  const Span own = between(first, last);
  finding.prefix = Span{own.begin, span.begin}.in(text_);
  finding.quote = span.in(text_);
  finding.suffix = Span{span.end, own.end}.in(text_);
  if (const std::string_view concealed = redacted(first, last + 1); concealed != own.in(text_)) {
    conceal(finding, concealed);
    finding.prefix = concealed.substr(0, concealed.size() - trim_start(concealed).size());
    finding.suffix = concealed.substr(trim_end(concealed).size());
  }
  finding.prefix.insert(0, redacted(from, first));
  finding.suffix.append(redacted(last + 1, to + 1));
}

}  // namespace stet::review
