#include "jobs/review/place/place.h"

#include <algorithm>
#include <map>

#include "core/anchor/locator.h"
#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/outline.h"
#include "core/text/lines.h"
#include "jobs/review/merge/similarity.h"
#include "jobs/review/place/excerpt.h"
#include "jobs/review/place/gap.h"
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

/// The quote on the very lines that the reviewer gave.
Spot spot_as_claimed(const Excerpt& excerpt, const std::string& quote, std::size_t hint) {
  const auto last_line = hint + std::ranges::count(trim(quote), '\n');
  if (const auto claimed = excerpt.span_of({hint, last_line})) {
    const anchor::Location there = anchor::locate(claimed->in(excerpt.text()), {quote});
    if (there.writable()) return {&excerpt, {claimed->begin + there.span.begin, claimed->begin + there.span.end}, true};
    if (there.status == anchor::Status::Ambiguous) {
      return {&excerpt, span_of(trim(claimed->in(excerpt.text())), excerpt.text())};
    }
  }
  return {};
}

Spot choose_twin(const Excerpt& excerpt, const std::string& quote, std::size_t hint, const anchor::Location& twins) {
  if (const Spot claimed = spot_as_claimed(excerpt, quote, hint); claimed.excerpt != nullptr) return claimed;
  auto span = only_candidate(twins, [&](Span twin) { return is_within(excerpt.lines_of(twin), hint, kHintSlack); });
  if (!span) span = only_candidate(twins, [&](Span twin) { return excerpt.is_changed(twin); });
  return span ? Spot{&excerpt, *span} : Spot{.ambiguous = true};
}

/// Unless the quote stands where it is said to, the hunks come first, since they are what the reviewer was asked about.
/// Any true copy beats a fuzzy one.
Spot find_spot(const Sides& sides, const std::string& quote, std::size_t hint) {
  if (sides.whole && !sides.added.span_of({hint, hint})) {
    if (const Spot claimed = spot_as_claimed(*sides.whole, quote, hint); claimed.sure) return claimed;
  }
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

/// Of the true copies of `quote`, the one nearest to line `hint`.
std::optional<Span> nearest_copy(const Excerpt& excerpt, const std::string& quote, std::size_t hint) {
  if (const Spot claimed = spot_as_claimed(excerpt, quote, hint); claimed.sure) return claimed.span;
  anchor::Location location = anchor::locate(excerpt.text(), {quote});
  if (location.found()) location.candidates = {{location.span}};
  std::erase_if(location.candidates, [&](const anchor::Candidate& place) {
    return !excerpt.lines_of(place.span) || !anchor::locate(place.span.in(excerpt.text()), {quote}).writable();
  });
  const auto nearest = std::ranges::min_element(location.candidates, {}, [&](const anchor::Candidate& place) {
    const std::size_t line = excerpt.lines_of(place.span)->first;
    return std::max(line, hint) - std::min(line, hint);
  });
  return nearest == location.candidates.end() ? std::nullopt : std::optional(nearest->span);
}

/// As "count > 0" is in "count > 0.5".
bool is_cut_in_a_token(const Finding& there) {
  static const Regex begins_inside(R"(\w$)");
  static const Regex ends_inside(R"(^(?:\w|\.[0-9]))");
  return (is_alnum(there.quote.front()) && begins_inside.search(there.head())) ||
         (is_alnum(there.quote.back()) && ends_inside.search(there.tail()));
}

/// A scrap such as `return` is in any file, and code that is commented out shows nothing.
bool is_telling(const Finding& there) {
  const std::string_view comment = outline::language_of(there.file).line_comment;
  if (!comment.empty() && trim_start(there.head()).starts_with(comment)) return false;
  const bool is_whole = is_blank(there.head()) && is_blank(there.tail());
  return words_in(there.quote).size() >= (is_whole ? 1U : 2U) && !is_cut_in_a_token(there);
}

/// A reviewer asks for removed lines back by giving them as their own replacement.
bool asks_to_restore(const Finding& finding) {
  return finding.replacement && !finding.deletes() && trim(*finding.replacement) == trim(finding.quote);
}

class Placer {
 public:
  Placer(const Plan& plan, const context::Tree& tree) : plan_(plan), tree_(tree) {}

  std::optional<Evidence> evidence(const Evidence& claimed) {
    for (const std::string& quote : {claimed.quote, without_gutter(claimed.quote)}) {
      for (const ChangedFile* file : files_named(claimed.file)) {
        const Sides& sides = sides_of(*file);
        const Excerpt& now = sides.whole ? *sides.whole : sides.added;
        const auto span = is_blank(quote) ? std::nullopt : nearest_copy(now, quote, claimed.line_start);
        if (!span) continue;
        Finding there{.file = file->diff.path};
        now.anchor(there, *span);
        if (!is_telling(there)) continue;
        return Evidence{file->diff.path, there.lines.first, there.lines.last, there.own_lines()};
      }
    }
    return std::nullopt;
  }

  void place(Finding& finding, const SecretMask& mask) {
    const std::string quote = mask.unmask(finding.quote);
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
    if (!spot.sure && place_on_lines_removed_since(finding, quote)) return;
    if (spot.excerpt == nullptr && !spot.ambiguous && !named.empty() && trim(quote).size() >= kTellingQuoteBytes) {
      const Spot elsewhere = find_in(files_named(""), quote, 0, file);
      if (elsewhere.sure) spot = {elsewhere.excerpt, elsewhere.span};
    }
    if (spot.excerpt != nullptr) return settle(finding, *file, spot, mask);
    finding.unplace(is_blank(quote)  ? "it has no quote"
                    : named.empty()  ? "its file was not found"
                    : spot.ambiguous ? "its quote fits several places"
                                     : "its quote was not found");
    if (named.size() == 1) finding.file = named.front()->diff.path;
    finding.quote = redact(finding.quote);
  }

 private:
  /// A changed file by its path. Else any file by its path, and changed ones with git's prefix, by their old name or by
  /// the end of their path. No name means any changed file.
  std::vector<const ChangedFile*> files_named(const std::string& name) {
    std::vector<const ChangedFile*> exact;
    std::vector<const ChangedFile*> close;
    for (const ChangedFile& file : plan_.all_files()) {
      const std::string& path = file.diff.path;
      if (file.withheld) continue;
      if (name.empty() || name == path) exact.push_back(&file);
      if (name == "a/" + path || name == "b/" + path || name == "/" + path || name == file.diff.old_path ||
          path.ends_with("/" + name)) {
        close.push_back(&file);
      }
    }
    if (!exact.empty() || name.empty()) return exact;
    if (auto other = tree_.read(name); other && std::ranges::count(close, other->name, path_of_file) == 0) {
      ChangedFile unchanged{.diff = {.path = other->name}, .after = std::move(other->text)};
      close.push_back(&unchanged_.try_emplace(other->name, std::move(unchanged)).first->second);
    }
    return close;
  }

  static const std::string& path_of_file(const ChangedFile* file) { return file->diff.path; }

  /// Lines that the branch added and then removed are on neither side of its diff, so the finding goes where they were.
  bool place_on_lines_removed_since(Finding& finding, const std::string& quote) {
    if (!plan_.memory.whole_branch || is_blank(quote)) return false;
    for (const ChangedFile& file : plan_.change.files) {
      if (file.withheld || file.diff.path != finding.file) continue;
      const Sides& sides = sides_of(file);
      const Spot spot = find_spot(sides, quote, finding.lines.first);
      if (spot.excerpt == &sides.removed) return place_in_gap(finding, file, spot, false);
    }
    return false;
  }

  /// A fix needs a place in the new file, so a finding that restores lines sits beside their gap.
  bool place_in_gap(Finding& finding, const ChangedFile& file, const Spot& spot, bool only_to_restore) {
    const auto gap = gap_of(file, *spot.excerpt->lines_of(spot.span));
    const bool restores = gap && gap->restored && spot.sure && asks_to_restore(finding);
    if (!gap || (only_to_restore && !restores)) return false;
    finding.replacement = restores ? gap->restored : std::nullopt;
    const Excerpt& whole = *sides_of(file).whole;
    whole.anchor(finding, gap->neighbour);
    finding.beside_gap = true;
    finding.block = block_at(file, gap->neighbour);
    // Concealing a secret moves the quote's edges, which the restored lines depend on.
    if (finding.holds_secret) finding.replacement.reset();
    return true;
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

  void settle(Finding& finding, const ChangedFile& file, Spot spot, const SecretMask& mask) {
    const Sides& sides = sides_of(file);
    if (spot.excerpt == &sides.added && sides.whole) {
      if (const auto span = sides.added.span_in(*sides.whole, spot.span)) spot = {&*sides.whole, *span, spot.sure};
    }
    finding.file = file.diff.path;
    if (spot.excerpt == &sides.removed && place_in_gap(finding, file, spot, true)) return;
    if (!spot.sure || spot.excerpt == &sides.removed || file.diff.is_symlink()) finding.replacement.reset();
    if (finding.replacement) {
      finding.replacement = fitted_replacement(finding, mask, spot.excerpt->text(), spot.span);
    }
    spot.excerpt->anchor(finding, spot.span);
    if (sides.whole && spot.excerpt == &*sides.whole) finding.block = block_at(file, spot.span);
  }

  std::string block_at(const ChangedFile& file, Span span) {
    const outline::Block* block =
        outlines_.try_emplace(&file, file.diff.path, *file.after).first->second.named_around(span);
    return block != nullptr ? redact(block->name) : "";
  }

  const Plan& plan_;
  const context::Tree& tree_;
  std::map<std::string, ChangedFile> unchanged_;
  std::map<const ChangedFile*, Sides> sides_;
  std::map<const ChangedFile*, outline::Outline> outlines_;
};

}  // namespace

void place_findings(const Plan& plan, const context::Tree& tree, const SecretMask& mask,
                    std::vector<Finding>& findings) {
  Placer placer(plan, tree);
  for (Finding& finding : findings) placer.place(finding, mask);
}

std::optional<Evidence> find_evidence(const Plan& plan, const context::Tree& tree, const Evidence& claimed) {
  return Placer(plan, tree).evidence(claimed);
}

}  // namespace stet::review
