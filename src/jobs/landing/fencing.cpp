#include "jobs/landing/fencing.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "core/fence/directives.h"
#include "core/fence/fence.h"
#include "core/outline/language.h"
#include "core/patch/moves.h"
#include "core/text/hunks.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"

namespace stet::landing {
namespace {

using fence::Directive;
using fence::Mark;
using fence::Verdict;

/// Changes of one splice each, and which of them stand or fall together.
class Pieces {
 public:
  std::size_t add(Change change) {
    changes_.push_back(std::move(change));
    leaders_.push_back(leaders_.size());
    return leaders_.back();
  }
  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }
  void tie(std::size_t a, std::size_t b) { leaders_[leader_of(a)] = leader_of(b); }

  void tie_moves(const std::vector<Snapshot>& bases) {
    std::vector<patch::Replacement> replacements(changes_.size());
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      if (changes_[i].splices.empty()) continue;
      const Splice& splice = changes_[i].splices.splices().front();
      replacements[i] = {splice.span.in(bases[changes_[i].file].text), splice.text};
    }
    for (const auto& [from, to] : patch::find_moves(replacements)) tie(from, to);
  }

  /// One Change for each group and file, in the order of the text.
  [[nodiscard]] std::vector<Change> joined() && {
    std::map<std::size_t, std::string> held;
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      if (changes_[i].held_back) held.try_emplace(leader_of(i), changes_[i].reason);
    }
    std::vector<std::size_t> order(changes_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
      return std::pair(changes_[i].file,
                       changes_[i].splices.empty() ? Span{} : changes_[i].splices.splices().front().span);
    });
    std::vector<Change> result;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> places;
    for (const std::size_t i : order) {
      const Change& piece = changes_[i];
      const auto [place, is_new] = places.try_emplace({leader_of(i), piece.file}, result.size());
      if (is_new) result.push_back({.file = piece.file});
      Change& change = result[place->second];
      if (piece.kind != Change::Kind::Text) {
        std::tie(change.kind, change.new_name) = std::tie(piece.kind, piece.new_name);
      }
      for (const Splice& splice : piece.splices.splices()) change.splices.append(splice);
      if (const auto reason = held.find(leader_of(i)); reason != held.end()) {
        change.held_back = true;
        change.reason = reason->second;
      }
    }
    for (auto place = places.begin(); place != places.end() && std::next(place) != places.end(); ++place) {
      const std::size_t leader = place->first.first;
      if (std::next(place)->first.first == leader)
        result[place->second].tie = result[std::next(place)->second].tie = leader + 1;
    }
    return result;
  }

 private:
  std::size_t leader_of(std::size_t piece) {
    while (leaders_[piece] != piece) piece = leaders_[piece] = leaders_[leaders_[piece]];
    return piece;
  }

  std::vector<Change> changes_;
  std::vector<std::size_t> leaders_;
};

/// A deleted block takes the blank lines after it, or at the end of a text those before it, so no gap is left.
Span with_its_gap(std::string_view text, Span block) {
  const auto blank_before = [&] { return block.begin > 0 && is_blank(line_around(text, block.begin - 1).in(text)); };
  if (block.begin == 0 || blank_before() ||
      notebook::cell_opened_by(trim(line_around(text, block.begin - 1).in(text)))) {
    while (block.end < text.size() && is_blank(line_around(text, block.end).in(text))) {
      block.end = line_around(text, block.end).end;
    }
  }
  if (block.end < text.size()) return block;
  while (blank_before()) block.begin = line_around(text, block.begin - 1).begin;
  if (ending_of(text).empty()) block.begin -= ending_of(text.substr(0, block.begin)).size();
  return block;
}

class FileFencing {
 public:
  FileFencing(Proposal& proposal, std::size_t index, const patch::ResolvedFile& resolved, const FencedFile& fenced,
              Pieces& pieces)
      : proposal_(proposal),
        intent_(proposal.intent),
        index_(index),
        base_(proposal.bases[index]),
        resolved_(resolved),
        pieces_(pieces),
        first_piece_(pieces.changes().size()),
        marks_(fenced.marks_with(intent_)) {}

  void run() {
    warn_of_idle_locks();
    const fence::Fence fence(base_, marks_);
    if (resolved_.deleted) {
      if (base_.exists) add(Change::Kind::Delete, {{0, base_.text.size()}, {}}, fence.judge_whole_file());
      return;
    }
    ChangeSet lines = as_whole_lines(base_.text, resolved_.changes);
    if (intent_.carry_out_directives) lines = fence::without_new_directives(base_, lines);
    if (!base_.exists) {
      if (!resolved_.edits.empty()) add(Change::Kind::Create, {{}, lines.apply("")}, fence.judge_whole_file());
      return;
    }
    add_text_changes(fence, lines);
    if (resolved_.new_name.empty()) return;
    const std::size_t rename = add(Change::Kind::Rename, {}, fence.judge_whole_file());
    for (std::size_t piece = first_piece_; piece < rename; ++piece) pieces_.tie(piece, rename);
  }

 private:
  void warn_of_idle_locks() {
    std::set<std::size_t> lines;
    for (const Mark& mark : marks_) {
      const bool is_idle = mark.directive == Directive::Keep && mark.file == base_.name && !mark.comment.empty() &&
                           mark.span == mark.comment;
      if (is_idle) lines.insert(LineIndex(base_.text).line_of(mark.comment.begin));
    }
    for (const std::size_t line : lines) {
      proposal_.notices.push_back(
          fmt::format("the KEEP AS-IS at {}:{} locks nothing, as no block follows it", base_.name, line));
    }
  }

  [[nodiscard]] bool is_to_carry_out(const Mark& mark) const {
    return intent_.carry_out_directives && mark.source == fence::MarkSource::Typed && mark.file == base_.name &&
           mark.directive != Directive::Keep;
  }

  [[nodiscard]] std::vector<Span> typed_deletions() const {
    std::vector<Span> spans;
    for (const Mark& mark : marks_) {
      if (is_to_carry_out(mark) && mark.directive == Directive::Delete) spans.push_back(mark.span);
    }
    std::ranges::sort(spans);
    std::vector<Span> joined;
    for (const Span span : spans) {
      if (joined.empty() ||
          (span.begin > joined.back().end && !is_blank(Span{joined.back().end, span.begin}.in(base_.text)))) {
        joined.push_back(span);
      }
      joined.back().end = std::max(joined.back().end, span.end);
    }
    return joined;
  }

  void add_text_changes(const fence::Fence& fence, const ChangeSet& lines) {
    const std::vector<Span> deletions = typed_deletions();
    for (auto& [splice, verdict] : fence.judge(lines, deletions)) {
      const auto supersedes = [&span = splice.span](Span deletion) { return deletion.overlaps(span); };
      if (std::ranges::none_of(deletions, supersedes)) add(Change::Kind::Text, std::move(splice), verdict);
    }
    for (const Span block : deletions) {
      const Span wide = with_its_gap(base_.text, block);
      const bool kept = lock_over(block) != nullptr;
      add(Change::Kind::Text, {piece_where([&](Span span) { return span.overlaps(wide); }) ? block : wide, {}},
          kept ? Verdict::Kept : Verdict::Allowed);
    }
    for (const Mark& mark : marks_) {
      if (is_to_carry_out(mark)) remove_comment_of(mark);
    }
  }

  /// A directive goes with the change that carries it out. One that nothing carries out stays.
  void remove_comment_of(const Mark& mark) {
    if (piece_where([&](Span span) { return span.overlaps(mark.comment); })) return;
    const auto carrier = piece_where([&](Span span) { return span.touches(mark.span); }, true);
    if (carrier) {
      // In reStructuredText a comment needs a blank line below it, which is then left over.
      const Span wide = with_its_gap(base_.text, mark.comment);
      const bool takes_gap = mark.directive != Directive::Add && outline::language_of(base_.name).is_prose() &&
                             !piece_where([&](Span span) { return span.overlaps(wide); });
      return pieces_.tie(add(Change::Kind::Text, {takes_gap ? wide : mark.comment, {}}, Verdict::Allowed), *carrier);
    }
    proposal_.notices.push_back(fmt::format("nothing carries out the {} on line {} of {}, so it stays",
                                            name_of(mark.directive), LineIndex(base_.text).line_of(mark.comment.begin),
                                            base_.name));
  }

  template <class Fits>
  [[nodiscard]] std::optional<std::size_t> piece_where(Fits fits, bool allowed_only = false) const {
    for (std::size_t i = first_piece_; i < pieces_.changes().size(); ++i) {
      const Change& piece = pieces_.changes()[i];
      if ((!allowed_only || !piece.held_back) && fits(piece.splices.splices().front().span)) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] const Mark* lock_over(Span span) const {
    const auto lock = std::ranges::find_if(marks_, [&](const Mark& mark) {
      return mark.directive == Directive::Keep && mark.file == base_.name && mark.span.overlaps(span);
    });
    return lock == marks_.end() ? nullptr : &*lock;
  }

  [[nodiscard]] std::string reason_to_hold(Change::Kind kind, Span span, Verdict verdict) const {
    for (const std::string& name : {base_.name, resolved_.new_name}) {
      if (!name.empty() && any_glob_matches(intent_.locked, name)) return fmt::format("{} is locked", name);
    }
    if (!intent_.files.empty() && std::ranges::find(intent_.files, base_.name) == intent_.files.end()) {
      return fmt::format("{} was not among the files to edit", base_.name);
    }
    if (verdict != Verdict::Kept) return std::string(verdict == Verdict::Outside ? kOutsideTheFence : "");
    const Mark* lock = lock_over(kind == Change::Kind::Text ? span : Span{0, base_.text.size()});
    return why_kept(lock != nullptr ? *lock : Mark());
  }

  std::size_t add(Change::Kind kind, Splice splice, Verdict verdict) {
    std::string reason = reason_to_hold(kind, splice.span, verdict);
    return pieces_.add({kind, index_, ChangeSet(std::move(splice)),
                        kind == Change::Kind::Rename ? resolved_.new_name : "", !reason.empty(), std::move(reason)});
  }

  Proposal& proposal_;
  const Intent& intent_;
  std::size_t index_;
  const Snapshot& base_;
  const patch::ResolvedFile& resolved_;
  Pieces& pieces_;
  std::size_t first_piece_;
  std::vector<Mark> marks_;
};

}  // namespace

void fence_changes(Proposal& proposal, std::span<const patch::ResolvedFile> files,
                   const std::vector<FencedFile>& fenced) {
  Pieces pieces;
  for (std::size_t i = 0; i < files.size(); ++i) FileFencing(proposal, i, files[i], fenced[i], pieces).run();
  pieces.tie_moves(proposal.bases);
  proposal.changes = std::move(pieces).joined();
}

}  // namespace stet::landing
