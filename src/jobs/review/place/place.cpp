#include "jobs/review/place/place.h"

#include <algorithm>
#include <map>

#include "core/anchor/locator.h"
#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/text/lines.h"
#include "jobs/review/place/excerpt.h"
#include "jobs/review/place/replacement.h"

namespace stet::review {
namespace {

/// How far off a line number may be and still pick one twin, for a comment.
constexpr std::size_t kHintSlack = 3;
/// A shorter quote is too common to overrule the file that the reviewer named.
constexpr std::size_t kTellingQuoteBytes = 24;

struct Spot {
  const Excerpt* excerpt = nullptr;  ///< Null if the quote was not found.
  Span span;
  bool sure = false;  ///< Enough to write on.
  bool ambiguous = false;
};

struct Sides {
  explicit Sides(const ChangedFile& file) : added(file.diff, false), removed(file.diff, true) {
    if (file.after) whole.emplace(*file.after);
  }
  Excerpt added;
  Excerpt removed;
  std::optional<Excerpt> whole;
};

/// The quote without the numbers and signs that it was shown with; of a mix of both sides, only the new one.
/// Empty unless every line has them.
std::string without_gutter(std::string_view quote) {
  static const Regex gutter(R"(^ *(?:[0-9]+(?: ?\+| {1,2}|$)|(-)|\+|(?<= )))");
  std::string kept;
  std::string removed;
  for (const std::string_view line : split_lines(quote)) {
    const auto match = gutter.search(without_ending(line));
    if (!match && !is_blank(line)) return "";
    (match && !(*match)[1].empty() ? removed : kept) += line.substr(match ? (*match)[0].size() : 0);
  }
  return is_blank(kept) ? removed : kept;
}

bool is_within(std::optional<LineRange> lines, std::size_t line, std::size_t slack) {
  return lines && line > 0 && lines->first <= line + slack && line <= lines->last + slack;
}

template <class Test>
std::optional<Span> only_candidate(const anchor::Location& location, Test test) {
  if (location.candidates.size() == anchor::kMostCandidates ||
      std::ranges::count_if(location.candidates, test, &anchor::Candidate::span) != 1) {
    return std::nullopt;
  }
  return std::ranges::find_if(location.candidates, test, &anchor::Candidate::span)->span;
}

Spot choose_twin(const Excerpt& excerpt, const std::string& quote, std::size_t hint, const anchor::Location& twins) {
  const auto last_line = hint + std::ranges::count(trim(quote), '\n');
  if (const auto claimed = excerpt.span_of({hint, last_line})) {
    const anchor::Location there = anchor::locate(claimed->in(excerpt.text()), {quote});
    if (there.writable()) return {&excerpt, {claimed->begin + there.span.begin, claimed->begin + there.span.end}, true};
    if (there.status == anchor::Status::Ambiguous) {
      return {&excerpt, span_of(trim(claimed->in(excerpt.text())), excerpt.text())};
    }
  }
  auto span = only_candidate(twins, [&](Span twin) { return is_within(excerpt.lines_of(twin), hint, kHintSlack); });
  if (!span) span = only_candidate(twins, [&](Span twin) { return excerpt.is_changed(twin); });
  return span ? Spot{&excerpt, *span} : Spot{.ambiguous = true};
}

/// The hunks come first, since they are what the reviewer was asked about, and any true copy beats a fuzzy one.
Spot find_spot(const Sides& sides, const std::string& quote, std::size_t hint) {
  Spot fuzzy;
  for (const Excerpt* excerpt : {&sides.added, &sides.removed, sides.whole ? &*sides.whole : nullptr}) {
    if (excerpt == nullptr) continue;
    const anchor::Location location = anchor::locate(excerpt->text(), {quote});
    Spot spot = location.status == anchor::Status::Ambiguous ? choose_twin(*excerpt, quote, hint, location)
                : location.found()                           ? Spot{excerpt, location.span, location.writable()}
                                                             : Spot{};
    if (spot.ambiguous) return fuzzy.excerpt != nullptr ? fuzzy : spot;
    if (spot.excerpt == nullptr || !excerpt->lines_of(spot.span)) continue;
    if (excerpt == &sides.removed && !excerpt->is_changed(spot.span)) continue;
    if (location.status != anchor::Status::Fuzzy) return spot;
    if (fuzzy.excerpt == nullptr) fuzzy = spot;
  }
  return fuzzy;
}

class Placer {
 public:
  explicit Placer(const Plan& plan) : plan_(plan) {}

  void place(Finding& finding) {
    const std::string quote = plan_.mask.unmask(finding.quote);
    const std::vector<const ChangedFile*> named = files_named(finding.file);
    const ChangedFile* file = nullptr;
    Spot spot = find_in(named, quote, finding.lines.first, file);
    if (const std::string bare = without_gutter(quote); !spot.sure && !is_blank(bare) && trim(bare) != trim(quote)) {
      const ChangedFile* other = nullptr;
      if (const Spot second = find_in(named, bare, finding.lines.first, other);
          second.sure || spot.excerpt == nullptr) {
        spot = {second.excerpt, second.span, false, spot.ambiguous || second.ambiguous};
        file = other;
      }
    }
    if (spot.excerpt == nullptr && !spot.ambiguous && !named.empty() && trim(quote).size() >= kTellingQuoteBytes) {
      const Spot elsewhere = find_in(files_named(""), quote, 0, file);
      if (elsewhere.sure) spot = {elsewhere.excerpt, elsewhere.span};
    }
    if (spot.excerpt != nullptr) return settle(finding, *file, spot);
    finding.unplaced_reason = is_blank(quote)  ? "it has no quote"
                              : named.empty()  ? "its file is not part of the change"
                              : spot.ambiguous ? "its quote fits several places"
                                               : "its quote was not found";
    if (named.size() == 1) finding.file = named.front()->diff.path;
    finding.lines = {};
    finding.quote = redact(finding.quote);
    finding.replacement.reset();
  }

 private:
  /// By its path, else with git's prefix, by its old name or by the end of its path. No name means any file.
  [[nodiscard]] std::vector<const ChangedFile*> files_named(const std::string& name) const {
    std::vector<const ChangedFile*> exact;
    std::vector<const ChangedFile*> close;
    for (const ChangedFile& file : plan_.change.files) {
      const std::string& path = file.diff.path;
      if (file.withheld) continue;
      if (name.empty() || name == path) exact.push_back(&file);
      if (name == "a/" + path || name == "b/" + path || name == "/" + path || name == file.diff.old_path ||
          path.ends_with("/" + name)) {
        close.push_back(&file);
      }
    }
    return exact.empty() ? close : exact;
  }

  const Sides& sides_of(const ChangedFile& file) { return sides_.try_emplace(&file, file).first->second; }

  Spot find_in(const std::vector<const ChangedFile*>& files, const std::string& quote, std::size_t hint,
               const ChangedFile*& found_in) {
    Spot best;
    if (is_blank(quote)) return best;
    for (const ChangedFile* file : files) {
      const Spot spot = find_spot(sides_of(*file), quote, hint);
      if (spot.ambiguous || (spot.excerpt != nullptr && best.excerpt != nullptr && spot.sure == best.sure)) {
        return {.ambiguous = true};
      }
      if (spot.excerpt == nullptr || best.sure) continue;
      best = spot;
      found_in = file;
    }
    return best;
  }

  void settle(Finding& finding, const ChangedFile& file, Spot spot) {
    const Sides& sides = sides_of(file);
    if (spot.excerpt == &sides.added && sides.whole) {
      if (const auto span = sides.added.span_in(*sides.whole, spot.span)) spot = {&*sides.whole, *span, spot.sure};
    }
    finding.file = file.diff.path;
    if (!spot.sure || spot.excerpt == &sides.removed || file.diff.is_symlink()) finding.replacement.reset();
    if (finding.replacement) {
      finding.replacement = fitted_replacement(finding, plan_.mask, spot.excerpt->text(), spot.span);
    }
    spot.excerpt->anchor(finding, spot.span);
  }

  const Plan& plan_;
  std::map<const ChangedFile*, Sides> sides_;
};

}  // namespace

void place_findings(const Plan& plan, std::vector<Finding>& findings) {
  Placer placer(plan);
  for (Finding& finding : findings) placer.place(finding);
}

}  // namespace stet::review
