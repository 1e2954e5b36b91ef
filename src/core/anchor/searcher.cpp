#include "core/anchor/searcher.h"

#include <algorithm>
#include <bitset>
#include <tuple>

#include "core/anchor/markup.h"
#include "core/anchor/scan.h"
#include "core/base/strings.h"
#include "core/text/fold.h"

namespace stet::anchor {
namespace {

/// Bounds the work of one query: at most `most` places, and fewer for a quote so long that they would pass `bytes`.
std::size_t affordable(std::size_t most, std::size_t bytes, const Query& query) {
  return std::clamp<std::size_t>(bytes / query.quote().size(), 2, most);
}
std::size_t most_counted(const Query& query) { return affordable(50'000, std::size_t{32} << 20, query); }
std::size_t most_judged(const Query& query) { return affordable(200, std::size_t{1} << 20, query); }

/// Which triples of letters stand near one end of the quote: a quick stand-in for comparing context.
class Neighbourhood {
 public:
  static constexpr std::size_t kReach = 32;

  explicit Neighbourhood(std::string_view letters) {
    for (std::size_t at = 2; at < letters.size(); ++at) triples_.set(hash(letters, at));
  }
  [[nodiscard]] std::size_t shared_with(std::string_view letters) const {
    std::size_t shared = 0;
    for (std::size_t at = 2; at < letters.size(); ++at) shared += triples_[hash(letters, at)] ? 1 : 0;
    return shared;
  }
  static std::string_view before(std::string_view letters, std::size_t at) {
    return Span{at - std::min(at, kReach), at}.in(letters);
  }

 private:
  static std::size_t hash(std::string_view letters, std::size_t at) {
    const auto byte = [&](std::size_t back) { return std::size_t{static_cast<unsigned char>(letters[at - back])}; };
    return ((((byte(2) * 61) + byte(1)) * 61) + byte(0)) % 8192;
  }
  std::bitset<8192> triples_;
};

struct Hit {
  Span source;
  std::size_t promise = 0;
  std::size_t distance = 0;
};

/// What can be seen of a hit without reading its tokens.
void appraise(Hit& hit, const Query& query, std::string_view text) {
  if (word_edge(text, hit.source.begin, Side::Before) == hit.source.begin) hit.promise += 4;
  if (word_edge(text, hit.source.end, Side::After) == hit.source.end) hit.promise += 4;
  if (const auto exact = query.exact_around(hit.source)) {
    hit.promise += 2;
    if (query.before().is_at(text, exact->begin)) hit.promise += 8;
    if (query.after().is_at(text, exact->end)) hit.promise += 8;
  }
  const std::size_t near = query.near().value_or(0);
  hit.distance = std::max(hit.source.begin, near) - std::min(hit.source.begin, near);
}

/// Judges the hits, or the most promising of them if they are many.
template <class Judge>
void add_judged(std::vector<Hit>& hits, const Query& query, std::string_view text, std::vector<Place>& places,
                Judge judge) {
  std::optional<std::size_t> best_left_out;
  if (const std::size_t most = most_judged(query); hits.size() > most) {
    for (Hit& hit : hits) appraise(hit, query, text);
    const auto first_left_out = hits.begin() + static_cast<std::ptrdiff_t>(most);
    std::ranges::nth_element(hits, first_left_out, [](const Hit& a, const Hit& b) {
      return std::tie(b.promise, a.distance, a.source) < std::tie(a.promise, b.distance, b.source);
    });
    best_left_out = first_left_out->promise;
    hits.resize(most);
  }
  for (const Hit& hit : hits) {
    places.push_back(judge(hit.source));
    places.back().crowded = hit.promise == best_left_out;
  }
}

/// The end of `signs` if they stand at `at`, whatever the gaps between them.
std::optional<std::size_t> end_of_signs(std::string_view text, std::size_t at, std::string_view signs) {
  for (const char sign : signs) {
    if (is_space(sign)) continue;
    while (at < text.size() && is_space(text[at])) ++at;
    if (at == text.size() || text[at] != sign) return std::nullopt;
    ++at;
  }
  return at;
}

}  // namespace

Location Searcher::locate(const Anchor& anchor) {
  Query query(anchor, text_);
  if (query.quote().empty()) return {.reason = Reason::EmptyQuote};
  Location location = search(query);
  for (Candidate& candidate : location.candidates) {
    if (!lines_) lines_.emplace(text_);
    candidate.lines = lines_->lines_of(candidate.span);
  }
  return location;
}

Location Searcher::search(Query& query) {
  std::vector<Place> places;
  if (query.letter_count() == 0) {
    return add_same_signs(query, places) ? verdict_on(std::move(places), query) : among_countless(query);
  }
  const auto unsettled = [&] {
    return std::ranges::none_of(places, [&](const Place& place) { return is_conclusive(place, query); });
  };
  if (!add_same_letters(query, View::Source, places)) return among_countless(query);
  const bool rendered = unsettled() && renders_differently(query);
  if (rendered && !add_same_letters(query, View::Rendered, places)) return among_countless(query);
  if (!unsettled()) return verdict_on(std::move(places), query);
  add_edited(query, View::Source, places);
  const auto only_slips = [&](const Place& place) { return has_only_slips(place, query); };
  if (rendered && std::ranges::none_of(places, only_slips)) add_edited(query, View::Rendered, places);
  return verdict_on(std::move(places), query, home_of_context(query));
}

ContextHome Searcher::home_of_context(Query& query) {
  constexpr std::size_t kTelling = 10;
  const Pattern& pattern = query.pattern(View::Source);
  const bool both = pattern.before.size() >= kTelling && pattern.after.size() >= kTelling;
  if (!both && !query.before().empty() && !query.after().empty()) return ContextHome::Unknown;
  const std::string context = std::string(Neighbourhood::before(pattern.before, pattern.before.size())) +
                              pattern.after.substr(0, Neighbourhood::kReach);
  std::vector<std::size_t> hits;
  if (context.size() < 2 * kTelling || haystack(View::Source).find_all(context, 0, hits)) return ContextHome::Unknown;
  return both ? ContextHome::BothSides : ContextHome::OneSide;
}

Haystack& Searcher::haystack(View view) {
  auto& [source, rendered] = haystacks_;
  if (!source) source.emplace(Letters(text_, View::Source));
  if (view == View::Source) return *source;
  return rendered ? *rendered : rendered.emplace(source->letters().rendered());
}

bool Searcher::renders_differently(Query& query) {
  if (!has_hidden_markup_) has_hidden_markup_ = !next_hidden(text_, 0).empty();
  const std::string& rendered = query.pattern(View::Rendered).quote;
  // What is left of a quote that is nearly all link or tag would be found anywhere.
  constexpr std::size_t kEnoughLeft = 8;
  if (rendered.size() < std::min(kEnoughLeft, (query.letter_count() + 7) / 8)) return false;
  return (*has_hidden_markup_ || rendered != query.pattern(View::Source).quote);
}

bool Searcher::add_same_letters(Query& query, View view, std::vector<Place>& places) {
  const Pattern& pattern = query.pattern(view);
  const Letters& letters = haystack(view).letters();
  std::vector<std::size_t> starts;
  std::size_t lead = 0;
  if (!haystack(view).find_all(pattern.quote, most_counted(query), starts)) {
    const std::string whole = pattern.before + pattern.quote + pattern.after;
    if (!haystack(view).find_all(whole, most_counted(query), starts) || starts.empty()) return false;
    lead = pattern.before.size();
  }
  std::vector<Hit> hits;
  hits.reserve(starts.size());
  for (std::size_t& start : starts) {
    start += lead;
    hits.push_back({letters.source_of({start, start + pattern.quote.size()})});
  }
  if (hits.size() > most_judged(query) && query.has_context()) {
    const Neighbourhood before(Neighbourhood::before(pattern.before, pattern.before.size()));
    const Neighbourhood after(std::string_view(pattern.after).substr(0, Neighbourhood::kReach));
    for (std::size_t index = 0; index < hits.size(); ++index) {
      const std::size_t end = starts[index] + pattern.quote.size();
      hits[index].promise = before.shared_with(Neighbourhood::before(letters.bytes(), starts[index])) +
                            after.shared_with(letters.bytes().substr(end, Neighbourhood::kReach));
    }
  }
  add_judged(hits, query, text_, places, [&](Span source) { return query.judge_letters(source, view, true); });
  return true;
}

bool Searcher::add_same_signs(Query& query, std::vector<Place>& places) const {
  const std::string_view signs = query.quote();
  std::vector<Hit> hits;
  std::size_t budget = (4 * text_.size()) + (64 * signs.size());
  for (auto at = text_.find(signs[0]); at != std::string_view::npos; at = text_.find(signs[0], at + 1)) {
    if (const auto end = end_of_signs(text_, at, signs)) hits.push_back({{at, *end}});
    const std::size_t cost = signs.size() / 16;
    if (hits.size() > most_counted(query) || cost > budget) return false;
    budget -= cost;
  }
  add_judged(hits, query, text_, places, [&](Span source) { return query.judge(source); });
  return true;
}

void Searcher::add_edited(Query& query, View view, std::vector<Place>& places) {
  std::vector<Span> rough = rough_places(haystack(view), query.pattern(view), query.near());
  rough.resize(std::min(rough.size(), most_judged(query)));
  for (const Span letters : rough) {
    const Span source = haystack(view).letters().source_of(letters);
    const auto known = [&](const Place& place) {
      return place.span.contains(source) || (place.difference.none() && place.span.overlaps(source));
    };
    if (std::ranges::none_of(places, known)) places.push_back(query.judge_letters(source, view, false));
  }
}

/// Only an anchor that is still exactly where it was can choose among that many places.
Location Searcher::among_countless(Query& query) {
  const std::string_view quote = query.quote();
  if (const auto near = query.near(); near && *near < text_.size() && text_.substr(*near).starts_with(quote)) {
    const Place place = query.judge({*near, *near + quote.size()});
    if (is_conclusive(place, query)) return verdict_on({place}, query);
  }
  Location location{.status = Status::Ambiguous, .reason = Reason::SeveralPlaces};
  const Letters& letters = haystack(View::Source).letters();
  const bool lettered = query.letter_count() > 0;
  const std::string_view within = lettered ? letters.bytes() : text_;
  const std::string_view needle = lettered ? query.pattern(View::Source).quote : quote;
  for (auto at = find_bytes(within, needle); at != std::string_view::npos; at = find_bytes(within, needle, at + 1)) {
    const Span span{at, at + needle.size()};
    location.candidates.push_back({.span = lettered ? letters.source_of(span) : whole_clusters(text_, span)});
    if (location.candidates.size() == kMostCandidates) break;
  }
  return location;
}

}  // namespace stet::anchor
