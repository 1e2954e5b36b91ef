#include "core/text/notebook/changed_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"

namespace stet::notebook {
namespace {

/// The same change, without the lines that a splice only repeats.
ChangeSet by_lines(const ChangeSet& changes, std::string_view before) {
  ChangeSet lines;
  for (const auto& [span, text] : changes.splices()) {
    for (const ChangeSet inner = diff_lines(span.in(before), text); const Splice& splice : inner.splices()) {
      lines.append({{span.begin + splice.span.begin, span.begin + splice.span.end}, splice.text});
    }
  }
  return lines;
}

/// Where Markdown cells begin in the changed text. No mark shows that before a heading, so the old starts are followed.
/// A new heading starts a cell unless it is put in the midst of one.
class CellStarts {
 public:
  CellStarts(const Notebook& notebook, const ChangeSet& changes, std::string_view after)
      : changes_(changes), after_(after) {
    for (const Cell& cell : notebook.cells) {
      if (!cell.body || cell.is_fenced) continue;
      bodies_.push_back(*cell.body);
      for (const Span heading : shape_of_markdown(notebook.text, *cell.body).headings) {
        opened_a_cell_[trim(heading.in(notebook.text))] |= heading.begin == cell.body->begin;
      }
      if (changes.alters({cell.body->begin, cell.body->begin})) continue;
      followed_.insert(changes.map(Span{cell.body->begin, cell.body->begin + 1}).begin);
    }
    // To take out a mark and nothing else joins two cells. A rewrite that forgets it does not.
    for (const auto& [span, text] : changes.splices()) {
      if (!is_blank(text) || trim(span.in(notebook.text)) != kCellMark) continue;
      const auto next = std::ranges::upper_bound(bodies_, span.begin, {}, &Span::begin);
      if (next != bodies_.end()) followed_.erase(changes.map(next->begin, Side::After));
    }
    for (std::size_t i = 0; i < changes.splices().size(); ++i) new_spans_.push_back(changes.span_after(i));
  }

  [[nodiscard]] std::set<std::size_t> within(Span part) const {
    std::set<std::size_t> starts{part.begin};
    for (auto start = followed_.lower_bound(part.begin); start != followed_.lower_bound(part.end); ++start) {
      if (*start == 0 || !ending_of(after_.substr(0, *start)).empty()) starts.insert(*start);
    }
    for (const Span heading : shape_of_markdown(after_, part).headings) {
      if (is_new_start(heading)) starts.insert(heading.begin);
    }
    return starts;
  }

 private:
  [[nodiscard]] bool is_new_start(Span heading) const {
    const auto fresh = std::ranges::upper_bound(new_spans_, heading.begin, {}, &Span::end);
    if (fresh == new_spans_.end() || heading.begin < fresh->begin) return false;
    if (const auto known = opened_a_cell_.find(trim(heading.in(after_))); known != opened_a_cell_.end())
      return known->second;
    const Span old = changes_.splices()[fresh - new_spans_.begin()].span;
    const auto body = std::ranges::upper_bound(bodies_, old.begin, {}, &Span::end);
    return body == bodies_.end() || old.begin <= body->begin || old.end > body->end;
  }

  const ChangeSet& changes_;
  std::string_view after_;
  std::vector<Span> bodies_;
  std::vector<Span> new_spans_;
  std::map<std::string_view, bool> opened_a_cell_;
  std::set<std::size_t> followed_;
};

Result<> check_fenced(const Notebook& notebook, const Part& part, std::string_view after) {
  const auto refuse = [&](const std::string& what, std::string hint) {
    return fail(ErrorKind::Refused,
                fmt::format("would have a cell on line {} {}", LineIndex(after).line_of(part.whole.begin), what),
                std::move(hint));
  };
  if (!part.is_closed()) return refuse("that is never closed", "End it with a line of as many backticks as open it.");
  const std::string word = to_lower(part.word);
  if (!part.is_code() || word == notebook.language) return {};
  return refuse(fmt::format("in {}, but runs {}", word, notebook.language),
                "Write it in the notebook's language, or leave out the word `cell` to show it as an example.");
}

std::vector<std::string_view> sorted_words(std::string_view text) {
  const auto is_part = [](char c) { return is_alnum(c) || c == '_' || !is_ascii(c); };
  std::vector<std::string_view> words;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_part)) != text.end();) {
    const auto begin = std::exchange(at, std::find_if_not(at, text.end(), is_part));
    words.emplace_back(begin, at);
  }
  std::ranges::sort(words);
  return words;
}

/// The share of their words that two cells have in common.
double likeness_of(const std::vector<std::string_view>& a, const std::vector<std::string_view>& b) {
  std::vector<std::string_view> shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return shared.empty() ? 0 : 2.0 * static_cast<double>(shared.size()) / static_cast<double>(a.size() + b.size());
}

/// Pairs old cells with new ones, by ever weaker evidence.
class CellPairing {
 public:
  CellPairing(const Notebook& notebook, const ChangeSet& changes, std::string_view after,
              std::vector<ChangedCell>& cells)
      : before_(notebook.text), changes_(changes), after_(after) {
    for (const Cell& cell : notebook.cells) {
      if (cell.body) olds_.push_back(&cell);
    }
    for (ChangedCell& cell : cells) news_.push_back(&cell);
  }

  void run() {
    std::vector<std::pair<const Cell*, ChangedCell*>> in_place;
    for (const Cell* old : olds_) {
      ChangedCell* cell = in_place_of(*old);
      if (cell != nullptr && content_of(*cell) == content_of(*old)) pair(old, cell);
      if (cell != nullptr) in_place.emplace_back(old, cell);
    }
    drop_paired();
    // Two cells that change places may look like two edits.
    std::set<Content> gone;
    std::set<Content> come;
    for (const Cell* old : olds_) gone.insert(content_of(*old));
    for (const ChangedCell* cell : news_) come.insert(content_of(*cell));
    for (const auto& [old, cell] : in_place) {
      if (!come.contains(content_of(*old)) || !gone.contains(content_of(*cell))) pair(old, cell);
    }
    drop_paired();
    pair_moved();
    drop_paired();
    pair_alike();
  }

 private:
  using Content = std::pair<std::string_view, std::string_view>;
  [[nodiscard]] Content content_of(const Cell& cell) const { return {cell.type, cell.body->in(before_)}; }
  [[nodiscard]] Content content_of(const ChangedCell& cell) const { return {cell.type, cell.body.in(after_)}; }
  [[nodiscard]] Span place_of(const Cell& old) const {
    return {changes_.map(old.body->begin, Side::Before), changes_.map(old.body->end, Side::After)};
  }

  void pair(const Cell* old, ChangedCell* cell) {
    if (cell->was == nullptr && paired_.insert(old).second) cell->was = old;
  }
  void drop_paired() {
    std::erase_if(olds_, [&](const Cell* old) { return paired_.contains(old); });
    std::erase_if(news_, [](const ChangedCell* cell) { return cell->was != nullptr; });
  }

  /// The one cell that the old one's lines have become, if no splice runs over its edges.
  [[nodiscard]] ChangedCell* in_place_of(const Cell& old) const {
    const Span body = *old.body;
    if (changes_.alters({body.begin, body.begin}) || changes_.alters({body.end, body.end})) return nullptr;
    const Span place = old.is_fenced ? place_of(old) : changes_.map(body);
    const auto cell = std::ranges::lower_bound(news_, place.begin + (old.is_fenced ? 0 : 1), {},
                                               [](const ChangedCell* each) { return each->body.end; });
    if (cell == news_.end() || (*cell)->type != old.type) return nullptr;
    const bool is_it = old.is_fenced ? (*cell)->body == place : !place.empty() && (*cell)->body.overlaps(place);
    return is_it ? *cell : nullptr;
  }

  void pair_moved() {
    std::map<Content, std::deque<const Cell*>> by_content;
    for (const Cell* old : olds_) by_content[content_of(*old)].push_back(old);
    for (ChangedCell* cell : news_) {
      auto& same = by_content[content_of(*cell)];
      if (same.empty()) continue;
      pair(same.front(), cell);
      same.pop_front();
    }
  }

  /// A rewritten cell needs less in common with one that stood there than with one from elsewhere.
  void pair_alike() {
    constexpr std::size_t kReach = 32;  // Of cells that are still unpaired, so that time grows in step.
    constexpr double kEnoughAlike = 0.6;
    constexpr double kForItsPlace = 0.4;
    std::vector<std::vector<std::string_view>> words;
    words.reserve(news_.size());
    for (const ChangedCell* cell : news_) words.push_back(sorted_words(cell->body.in(after_)));
    std::multimap<double, std::pair<const Cell*, ChangedCell*>, std::greater<>> by_score;
    for (const Cell* old : olds_) {
      const auto old_words = sorted_words(old->body->in(before_));
      const Span place = place_of(*old);
      const auto nearest = static_cast<std::size_t>(
          std::ranges::lower_bound(news_, place.begin, {}, [](const ChangedCell* cell) { return cell->body.end; }) -
          news_.begin());
      for (std::size_t i = nearest - std::min(nearest, kReach); i < std::min(news_.size(), nearest + kReach); ++i) {
        if (news_[i]->type != old->type) continue;
        const double score = likeness_of(old_words, words[i]) + (news_[i]->body.touches(place) ? kForItsPlace : 0);
        if (score >= kEnoughAlike) by_score.emplace(score, std::pair(old, news_[i]));
      }
    }
    for (const auto& [score, cells] : by_score) pair(cells.first, cells.second);
  }

  std::string_view before_;
  const ChangeSet& changes_;
  std::string_view after_;
  std::vector<const Cell*> olds_;  ///< Both hold only those that were unpaired when the last step ended.
  std::vector<ChangedCell*> news_;
  std::set<const Cell*> paired_;
};

}  // namespace

Result<std::vector<ChangedCell>> changed_cells(const Notebook& notebook, const ChangeSet& changes,
                                               std::string_view after) {
  const ChangeSet lines = by_lines(changes, notebook.text);
  const CellStarts starts(notebook, lines, after);
  std::vector<ChangedCell> cells;
  for (const Part& part : parts_of(after)) {
    if (part.kind == Part::Kind::Fenced) {
      STET_TRY(check_fenced(notebook, part, after));
      cells.push_back({part.is_code() ? "code" : part.word, part.body});
    } else if (part.kind == Part::Kind::Markdown) {
      const std::set<std::size_t> begins = starts.within(part.whole);
      for (auto begin = begins.begin(); begin != begins.end(); ++begin) {
        const std::size_t end = std::next(begin) == begins.end() ? part.whole.end : *std::next(begin);
        if (const Span body = without_blank_lines(after, {*begin, end}); !body.empty())
          cells.push_back({"markdown", body});
      }
    }
  }
  CellPairing(notebook, lines, after, cells).run();
  return cells;
}

}  // namespace stet::notebook
