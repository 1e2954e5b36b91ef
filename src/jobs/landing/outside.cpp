#include "jobs/landing/outside.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "core/base/strings.h"
#include "core/fence/directives.h"
#include "core/fence/fence.h"
#include "core/fence/follower.h"
#include "core/outline/syntax.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"
#include "infra/system/environment.h"
#include "infra/workspace/journal.h"
#include "jobs/landing/block_pairs.h"
#include "jobs/landing/coherence.h"
#include "jobs/landing/file_states.h"
#include "jobs/landing/gating.h"
#include "jobs/landing/reversal.h"

namespace stet::landing {
namespace {

using outline::Block;
using outline::OutlinedText;

/// Empty if its lines end in several ways, or it has only one.
std::string_view only_ending_of(std::string_view text) {
  const std::string_view first = ending_of(line_around(text, 0).in(text));
  return !first.empty() && with_endings(text, first) == text ? first : "";
}

/// With a last line end, so that adding below the last line does not count as changing it.
std::string with_last_ending(std::string text) {
  if (!text.empty() && ending_of(text).empty()) text += std::string(ending_near(text, text.size()));
  return text;
}

/// Takes out of `locks` the KEEP AS-IS comments that `after` no longer has, and gives them.
std::vector<Breach> lift_comments(fence::FileLocks& locks, const Snapshot& after) {
  const std::vector<fence::Mark> left = fence::typed_locks({after.name, after.text});
  std::vector<Breach> lifted;
  if (std::ssize(left) >= std::ranges::count(locks.marks, fence::MarkSource::Typed, &fence::Mark::source))
    return lifted;
  std::erase_if(locks.marks, [&](const fence::Mark& mark) {
    if (mark.source != fence::MarkSource::Typed || std::ranges::count(left, mark.target, &fence::Mark::target) > 0)
      return false;
    lifted.push_back({fmt::format("the KEEP AS-IS of {} was removed", mark.target)});
    return true;
  });
  return lifted;
}

/// `before`, in which each block that has become what it is in a precedent already is so.
std::string with_precedents(const FencedFile& before, const OutlinedText& after,
                            const std::vector<std::string>& texts) {
  std::vector<OutlinedText> precedents;
  precedents.reserve(texts.size());
  for (const std::string& text : texts) precedents.emplace_back(after.name(), text);
  const BlockPairs pairs(before.outlined, after, before.locks.marks);
  const std::string_view old_text = before.outlined.text();
  const auto comments_in = [&](std::string_view text) { return fence::typed_locks({after.name(), text}).size(); };
  ChangeSet excused;
  for (const Block& old : before.outlined.blocks()) {
    const Block* now = pairs.of(old);
    if (now == nullptr || (!excused.empty() && old.span.begin < excused.splices().back().span.end)) continue;
    const std::string plain = with_endings(now->span.in(after.text()), "\n");
    const std::string former = with_endings(old.span.in(old_text), "\n");
    const auto has_block = [&](const OutlinedText& text, const std::string& wanted) {
      return text.text().contains(wanted) && std::ranges::any_of(text.blocks(), [&](const Block& block) {
               return block.name == old.name && block.span.in(text.text()) == wanted;
             });
    };
    // Beside the old text, the new one is another block's.
    const auto has_it = [&](const OutlinedText& text) { return has_block(text, plain) && !has_block(text, former); };
    if (plain == former || std::ranges::none_of(precedents, has_it)) continue;
    // A class that has lost its newest test is as it once was, but that test is in no precedent's text.
    const bool is_one_piece =
        old.kind == outline::BlockKind::Function || old.kind == outline::BlockKind::Method ||
        std::ranges::any_of(before.locks.marks, [&](const fence::Mark& mark) { return mark.span.contains(old.span); });
    const Splice splice{old.span, std::string(now->span.in(after.text()))};
    if ((is_one_piece || pairs.has_all_parts(old)) &&
        comments_in(ChangeSet(splice).apply(old_text)) >= comments_in(old_text)) {
      excused.append(splice);
    }
  }
  return excused.apply(old_text);
}

struct Separated {
  std::string before;
  std::string after;
};

/// The two texts, in which the members of a list have the commas that they need once the locked ones are back. The gate
/// allows that.
Separated with_separators(const FencedFile& before, const OutlinedText& after) {
  const BlockPairs pairs(before.outlined, after, before.locks.marks);
  const auto comma_of = [](const Block& block, const OutlinedText& file) {
    const std::string_view own = block.span.in(file.text());
    return Span{block.span.begin + fence::without_separator(own).size(), block.span.begin + without_ending(own).size()};
  };
  std::map<Span, std::string> old_commas;
  std::map<Span, std::string> new_commas;
  std::map<const Block*, const Block*> last_to_return;  // By the member that now ends their list.
  for (const Block& old : before.outlined.blocks()) {
    if (!old.is_listed) continue;
    const Span comma = comma_of(old, before.outlined);
    if (const Block* now = pairs.of(old)) {
      if (!comma_of(*now, after).empty()) old_commas[comma] = ",";
      continue;
    }
    const auto is_in_it = [&](const fence::Mark& mark) { return mark.span.overlaps(old.span); };
    const Block* parent = before.outlined.parent_of(old);
    if ((before.locks.add_only.empty() && std::ranges::none_of(before.locks.marks, is_in_it)) ||
        (parent != nullptr && pairs.of(*parent) == nullptr))
      continue;
    const auto members = after.outline().children_of(parent != nullptr ? pairs.of(*parent) : nullptr);
    if (members.empty() || !members.back()->is_listed) continue;
    old_commas[comma] = ",";
    const Block* last = pairs.of(*members.back());
    if (last != nullptr && last->span.begin < old.span.begin) last_to_return[members.back()] = &old;
  }
  for (const auto& [member, old] : last_to_return) {
    old_commas[comma_of(*old, before.outlined)] = comma_of(*member, after).in(after.text());
    new_commas[comma_of(*member, after)] = ",";
  }
  const auto applied = [](const std::map<Span, std::string>& commas, std::string_view text) {
    ChangeSet change;
    for (const auto& [span, comma] : commas) change.append({span, comma});
    return change.apply(text);
  };
  return {applied(old_commas, before.outlined.text()), applied(new_commas, after.text())};
}

/// New blocks that were put between a locked one and its comments or decorators go above those. Gives the breach that
/// this mends.
std::optional<Breach> rejoin_comments(const FencedFile& before, const fence::Mark& mark, std::string& text) {
  const auto& blocks = before.outlined.blocks();
  const auto old = std::ranges::find_if(blocks, [&](const Block& block) {
    return block.kind != outline::BlockKind::Comment && mark.span.contains(block.span);
  });
  if (old == blocks.end()) return std::nullopt;
  const std::string_view old_text = before.outlined.text();
  std::string_view comments = Span{mark.span.begin, old->head.begin}.in(old_text);
  if (comments.empty() || text.contains(Span{mark.span.begin, old->head.end}.in(old_text))) return std::nullopt;
  const OutlinedText after(before.outlined.name(), text);
  const BlockPairs pairs(before.outlined, after, before.locks.marks);
  const Block* now = pairs.of(*old);
  if (now == nullptr) return std::nullopt;
  const std::size_t home = now->span.begin;
  const std::string_view kept = Span{home, now->head.begin}.in(text);
  if (!comments.ends_with(kept)) return std::nullopt;
  comments.remove_suffix(kept.size());
  const std::size_t at = std::string_view(text).substr(0, home).rfind(comments);
  if (comments.empty() || at == std::string_view::npos || line_around(text, at).begin != at) return std::nullopt;
  const Span between{at + comments.size(), home};
  const auto is_old_one_between = [&](const Block& block) {
    return between.overlaps(block.head) && pairs.of(block) != nullptr;
  };
  if (is_blank(between.in(text)) || std::ranges::any_of(after.blocks(), is_old_one_between)) return std::nullopt;
  Breach breach{why_kept(mark) + ", and this parts it from its comment or decorator. New text belongs above that",
                LineIndex(text).line_of(between.begin)};
  text.insert(home, comments).erase(at, comments.size());
  return breach;
}

/// The blank lines that set a block off go and stay with it. False if none was left to hold back.
bool hold_gaps(Proposal& proposal, Accepted& chosen) {
  const auto splice_of = [&](std::size_t index) -> const Splice& {
    return proposal.changes[index].splices.splices().front();
  };
  return std::erase_if(chosen, [&](std::size_t index) {
           const Splice& gap = splice_of(index);
           if (!is_blank(gap.text) || !is_blank(gap.span.in(proposal.bases.front().text))) return false;
           const auto is_beside = [&](std::size_t other) {
             return other < proposal.changes.size() && proposal.changes[other].held_back &&
                    splice_of(other).span.touches(gap.span);
           };
           return proposal.changes[index].held_back = is_beside(index - 1) || is_beside(index + 1);
         }) > 0;
}

/// A splice that lies inside locked text stays whole, or half of a reworded comment would stand above the old one. So
/// does the deletion of a notebook's cell.
std::vector<fence::JudgedSplice> parts_of(const Snapshot& before, const std::vector<fence::Mark>& marks,
                                          const ChangeSet& change) {
  const fence::Fence fence(before, marks);
  std::vector<fence::JudgedSplice> parts;
  for (const Splice& splice : change.splices()) {
    auto cut = fence.judge(ChangeSet(splice));
    const auto holds_it = [&](const fence::Mark& mark) { return mark.span.contains(splice.span); };
    const auto has_slid = [&](const fence::JudgedSplice& part) { return !splice.span.contains(part.splice.span); };
    const std::string_view gone = trim(splice.span.in(before.text));
    const bool deletes_cell =
        before.storage.is_notebook && splice.text.empty() && notebook::cell_opened_by(line_around(gone, 0).in(gone));
    if (deletes_cell || std::ranges::any_of(marks, holds_it) || std::ranges::any_of(cut, has_slid)) cut = {{splice}};
    parts.insert(parts.end(), cut.begin(), cut.end());
  }
  return parts;
}

/// A Proposal of these parts, in which those that break a lock are held back.
Result<Proposal> gated(const Snapshot& before, const std::vector<FencedFile>& fenced, LockBook& book,
                       std::vector<fence::JudgedSplice> parts) {
  Proposal proposal{.bases = {before}};
  for (auto& [splice, verdict] : parts) proposal.changes.push_back({.splices = ChangeSet(std::move(splice))});
  Accepted chosen = proposal.all();
  STET_TRY(hold_locked(proposal, chosen, fenced, book));
  hold_gaps(proposal, chosen);
  do {
    hold_breaches(proposal, chosen, fenced);
  } while (hold_gaps(proposal, chosen));
  return proposal;
}

std::vector<Breach> breaches_in(const Proposal& proposal, std::string_view after) {
  const ChangeSet whole = file_changes(proposal, proposal.all()).front().changes;
  const LineIndex lines(after);
  std::vector<Breach> breaches;
  for (const Change& change : proposal.changes) {
    const auto says_the_same = [&](const Breach& other) {
      return change.reason.starts_with(other.reason) || other.reason.starts_with(change.reason);
    };
    if (change.reason.empty() || change.reason == kUnparsed || std::ranges::any_of(breaches, says_the_same)) continue;
    const std::size_t at = whole.map(change.splices.splices().front().span.begin, Side::Before);
    breaches.push_back(
        {change.reason, std::clamp<std::size_t>(lines.line_of(at), 1, std::max<std::size_t>(lines.count(), 1))});
  }
  return breaches;
}

/// Where blocks look alike, the line diff may spread one change over several. A part of that would be nonsense.
void reverse_by_blocks(Reversal& reversal, const Snapshot& original) {
  const std::string& name = original.name;
  fence::Follower follower(name, reversal.written.text, reversal.now.text);
  const ChangeSet back =
      follower.not_yet_made(BlockPairs({name, reversal.written.text}, {name, original.text}, {}).diff());
  std::vector<Splice> carried;
  for (auto& splice : follower.carry(back, SamePoint::Clashes)) {
    if (splice) carried.push_back(std::move(*splice));
  }
  reversal.changes = ChangeSet::from(std::move(carried)).value_or(ChangeSet());
  if (reversal.changes.splices().size() == back.splices().size()) reversal.obstacle.clear();
}

class Judge {
 public:
  Judge(LockBook& book, const Rewrite& rewrite, const Leniency& leniency, FileStates states)
      : book_(book),
        rewrite_(rewrite),
        leniency_(leniency),
        before_(std::move(states.each[0])),
        after_(std::move(states.each[1])),
        are_text_(states.are_text) {}

  Result<Judgement> run() && {
    STET_TRY(start_from(before_.text));
    const fence::FileLocks& locks = fenced_.front().locks;
    if (!locks.closed.empty()) return as_a_whole(locks.closed);
    if (locks.marks.empty() && locks.add_only.empty()) return std::move(judgement_);
    const std::string why =
        locks.marks.empty() ? fmt::format("{}{} is add-only by {}", locks.add_only.front().within ? "a block of " : "",
                                          before_.name, locks.add_only.front().origin)
                            : why_kept(locks.marks.front());
    if (!after_.exists) return as_a_whole(why + ", and the file is gone");
    if (!are_text_) return as_a_whole(why + ", and this replaces the file");

    // Putting back only the locked lines' ends would leave the file with two kinds.
    std::string text = with_last_ending(after_.text);
    const std::string_view ending = only_ending_of(before_.text);
    const bool has_new_endings = !ending.empty() && !only_ending_of(text).empty() && only_ending_of(text) != ending;
    if (has_new_endings) text = with_endings(text, ending);
    std::vector<Breach> mended;
    if (has_new_endings) mended.push_back({why + ", and this changes the file's line ends"});
    for (const fence::Mark& mark : locks.marks) {
      if (auto breach = rejoin_comments(fenced_.front(), mark, text)) mended.push_back(std::move(*breach));
    }
    const OutlinedText after(after_.name, text);
    STET_TRY(take_what_may_stand(after));
    judgement_.breaches.insert(judgement_.breaches.end(), mended.begin(), mended.end());
    if (judgement_.breaches.empty()) {
      note_lost_names(after);
    } else {
      judgement_.repaired = bytes_of(text);
    }
    return std::move(judgement_);
  }

 private:
  Result<> start_from(std::string text) {
    base_ = {before_.name, with_last_ending(std::move(text)), before_.storage, before_.exists};
    fenced_ = {FencedFile{{base_.name, base_.text}}};
    fenced_.front().locks = STET_TRY(book_.locks_in(base_, fenced_.front().outlined));
    if (leniency_.may_lift_comments) judgement_.lifted = lift_comments(fenced_.front().locks, after_);
    return {};
  }

  Judgement as_a_whole(std::string reason) {
    return {.breaches = {{std::move(reason)}}, .repaired = rewrite_.before, .lifted = std::move(judgement_.lifted)};
  }

  /// The line diff is quick, and a change that passes by it is harmless. But it may blame too much, so the change is
  /// then cut by blocks. Of the two ways, the first that leaves a coherent text is taken, or else nothing stands.
  Result<> take_what_may_stand(const OutlinedText& after) {
    left_ = after.text();
    if (STET_TRY(gated_by_lines(after)).held_back().empty()) return {};
    const auto slip = slip_in(base_.text, after.text());
    if (!slip && !leniency_.precedents.empty()) {
      STET_TRY(start_from(with_precedents(fenced_.front(), after, leniency_.precedents)));
      if (STET_TRY(gated_by_lines(after)).held_back().empty()) return {};
    }
    const std::string plain = base_.text;
    const Separated separated = with_separators(fenced_.front(), after);
    STET_TRY(start_from(separated.before));
    const OutlinedText goal(after.name(), separated.after);
    const Proposal by_blocks =
        STET_TRY(gated_in_parts(BlockPairs(fenced_.front().outlined, goal, fenced_.front().locks.marks).diff()));
    if (by_blocks.held_back().empty()) return {};
    // The blocks of a text that does not parse are a guess.
    if (!slip && take(by_blocks, goal) && !slip_in(plain, left_)) return {};
    STET_TRY(start_from(plain));
    const Proposal by_lines = STET_TRY(gated_in_parts(diff_lines(plain, after.text())));
    if (!take(by_lines, after) || (!slip && slip_in(plain, left_))) left_ = plain;
    judgement_.takes_more |= left_ == plain || fenced_.front().locks.marks.empty();
    if (slip && !judgement_.breaches.empty()) {
      judgement_.breaches.front().reason +=
          fmt::format(". The new text does not parse, which may be why: {} on line {}", slip->message, slip->line);
    }
    return {};
  }

  [[nodiscard]] std::optional<outline::Problem> slip_in(std::string_view old_text, std::string_view text) const {
    auto problem = outline::check_syntax(fenced_.front().outlined.language(), old_text, diff_lines(old_text, text));
    return problem && !problem->warning_only ? problem : std::nullopt;
  }

  Result<Proposal> gated_by_lines(const OutlinedText& after) {
    return gated(base_, fenced_, book_,
                 fence::Fence(base_, fenced_.front().locks.marks).judge(diff_lines(base_.text, after.text())));
  }
  Result<Proposal> gated_in_parts(const ChangeSet& change) {
    return gated(base_, fenced_, book_, parts_of(base_, fenced_.front().locks.marks, change));
  }

  /// False if what it leaves is not coherent.
  bool take(const Proposal& proposal, const OutlinedText& after) {
    const std::vector<fence::Mark>& marks = fenced_.front().locks.marks;
    const auto is_free_text = [&](const Change& change) {
      const Splice& splice = change.splices.splices().front();
      const auto is_in = [&](const fence::Mark& mark) {
        return splice.span.empty() ? mark.span.touches(splice.span) : mark.span.overlaps(splice.span);
      };
      if (!change.held_back || (is_blank(splice.text) && is_blank(splice.span.in(base_.text)))) return false;
      return change.reason == kUnparsed || (!marks.empty() && std::ranges::none_of(marks, is_in));
    };
    judgement_.breaches = breaches_in(proposal, after.text());
    judgement_.takes_more = std::ranges::any_of(proposal.changes, is_free_text);
    const auto allowed = file_changes(proposal, proposal.allowed());
    const ChangeSet taken = allowed.empty() ? ChangeSet() : allowed.front().changes;
    left_ = taken.apply(base_.text);
    return !judgement_.breaches.empty() && is_coherent(fenced_.front(), after, taken);
  }

  /// An open parent may be renamed, even if a lock has its name.
  void note_lost_names(const OutlinedText& after) {
    for (const fence::LockedName& locked : fenced_.front().locks.names) {
      if (!locked.may_vanish || !fence::marks_named(after, locked.name).empty()) continue;
      judgement_.notices.push_back(
          fmt::format("\"{}\" no longer names a block of {}, so all of that file is closed until {} is corrected",
                      locked.name, after.name(), locked.marks.front().reason));
    }
  }

  [[nodiscard]] workspace::Content bytes_of(std::string_view written) const {
    if (left_ == with_last_ending(before_.text)) return rewrite_.before;
    const auto last_line = [](std::string_view text) {
      return line_around(text, text.empty() ? 0 : text.size() - 1).in(text);
    };
    const bool has_last_ending =
        !ending_of(last_line(left_) == last_line(written) ? after_.text : before_.text).empty();
    auto bytes =
        bytes_after(after_, diff_lines(after_.text, has_last_ending ? left_ : without_ending(left_)), &before_);
    return bytes ? workspace::Content(std::move(*bytes)) : rewrite_.before;
  }

  LockBook& book_;
  const Rewrite& rewrite_;
  const Leniency& leniency_;
  Snapshot before_;
  Snapshot after_;
  bool are_text_;
  Snapshot base_;  ///< What `after_` is held against.
  std::vector<FencedFile> fenced_;
  std::string left_;  ///< What may stand.
  Judgement judgement_;
};

}  // namespace

Result<Judgement> judge(const workspace::Workspace& workspace, LockBook& book, const Rewrite& rewrite,
                        const Leniency& leniency) {
  if (rewrite.before == rewrite.after) return Judgement();
  return Judge(book, rewrite, leniency, states_of(workspace, rewrite.name, {&rewrite.before, &rewrite.after})).run();
}

Reversed without(const workspace::Workspace& workspace, const Rewrite& rewrite, const workspace::Content& now) {
  if (now == rewrite.after || now == rewrite.before) return {rewrite.before};
  if (rewrite.before == rewrite.after) return {now};
  const auto [states, are_text] = states_of(workspace, rewrite.name, {&rewrite.before, &rewrite.after, &now});
  if (!are_text) return {now, false};
  Reversal reversal = reversal_of(states[0], states[1], states[2]);
  if (!reversal.obstacle.empty() && std::ranges::all_of(states, &Snapshot::exists))
    reverse_by_blocks(reversal, states[0]);
  if (reversal.changes.empty()) return {now, reversal.obstacle.empty()};
  auto bytes = bytes_after(reversal.now, reversal.changes, &states.front());
  return bytes ? Reversed{std::move(*bytes), reversal.obstacle.empty()} : Reversed{now, false};
}

Result<std::string> put_back(const Services& services, std::string_view what,
                             std::vector<workspace::FileWrite> writes) {
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  for (workspace::FileWrite& write : writes) {
    const auto mode = workspace::link_target(write.before) ? std::nullopt : workspace::mode_of(write.path);
    if (mode) write.new_bits = mode->bits;
  }
  std::string id = random_hex(10);
  STET_TRY(journal.write({id, now_ms(), shortened(fmt::format("{}{}", kPutBack, what), 200)}, std::move(writes)));
  return id;
}

Result<std::string> record(const Services& services, std::string change_id, const std::string& summary,
                           const std::vector<workspace::FileWrite>& writes) {
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  // An undone entry holds the only copy of what a redo would write.
  const auto is_it_undone = [&](const workspace::JournalEntry& entry) {
    return entry.change_id == change_id && entry.undone;
  };
  if (change_id.empty() || std::ranges::any_of(STET_TRY(journal.entries()), is_it_undone)) change_id = random_hex(10);
  STET_TRY(journal.record({change_id, now_ms(), summary}, writes));
  return change_id;
}

}  // namespace stet::landing
