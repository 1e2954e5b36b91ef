#include "jobs/landing/gating.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "core/fence/fence.h"
#include "core/fence/gate.h"
#include "core/outline/syntax.h"

namespace stet::landing {
namespace {

using Indexes = std::vector<std::size_t>;

std::map<std::size_t, Indexes> unheld_by_file(const Proposal& proposal, const Accepted& chosen) {
  std::map<std::size_t, Indexes> by_file;
  for (const std::size_t index : chosen) {
    if (!proposal.changes.at(index).held_back) by_file[proposal.changes[index].file].push_back(index);
  }
  return by_file;
}

/// With the other ends of a move that it is part of.
void hold(Proposal& proposal, Accepted& chosen, std::size_t index, const std::string& reason) {
  const std::size_t tie = proposal.changes[index].tie;
  for (std::size_t other = tie == 0 ? index : 0; other < (tie == 0 ? index + 1 : proposal.changes.size()); ++other) {
    Change& change = proposal.changes[other];
    if (change.tie != tie || change.held_back) continue;
    change.held_back = true;
    change.reason = reason;
    chosen.erase(other);
  }
}

Result<std::string> why_locked(const Change& change, const Snapshot& base, const fence::FileLocks& locks,
                               const fence::Fence& kept_lines, LockBook& book) {
  if (!locks.closed.empty()) return locks.closed;
  if (change.kind == Change::Kind::Delete || change.kind == Change::Kind::Rename) {
    if (!locks.marks.empty()) return why_kept(locks.marks.front());
    if (!locks.add_only.empty()) {
      const fence::AddOnly& lock = locks.add_only.front();
      return fmt::format("{}{} is add-only by {}", lock.within ? "a block of " : "", base.name, lock.origin);
    }
    return change.kind == Change::Kind::Rename ? book.why_closed(change.new_name) : "";
  }
  if (locks.marks.empty()) return "";
  for (const auto& [splice, verdict] : kept_lines.judge(change.splices)) {
    if (verdict != fence::Verdict::Kept) continue;
    const auto is_over_it = [&span = splice.span](const fence::Mark& lock) { return lock.span.overlaps(span); };
    const auto lock = std::ranges::find_if(locks.marks, is_over_it);
    return why_kept(lock != locks.marks.end() ? *lock : locks.marks.front());
  }
  return "";
}

/// Finds changes that pass together, by halves: one culprit among n costs some 2 log n comparisons.
class CulpritSearch {
 public:
  CulpritSearch(const Proposal& proposal, const FencedFile& file, const fence::Gate& gate)
      : proposal_(proposal), file_(file), gate_(gate) {}

  /// Why each of `changes` must be held back, for those that must.
  std::map<std::size_t, std::string> run(const Indexes& changes) && {
    const Indexes all = with_those_held_back(changes);
    auto breach = gate_.breach_by(joined_with(changes));
    if (!breach && (all.size() == changes.size() || !breaks_syntax(joined_with(changes)))) return {};
    parses_as_a_whole_ = !breaks_syntax(joined_with(all));
    if (!breach && !parses_as_a_whole_) return {};
    split(changes, breach.value_or(std::string(kUnparsed)));
    // Two hunks may each be half of a bracket, and harmless together.
    if (unparsed_.size() > 1) {
      const auto failure = why_not(unparsed_);
      for (const std::size_t index : unparsed_) {
        culprits_.erase(index);
        if (failure) culprits_[index] = *failure;
      }
    }
    return std::move(culprits_);
  }

 private:
  [[nodiscard]] Indexes with_those_held_back(Indexes changes) const {
    const std::size_t file = proposal_.changes[changes.front()].file;
    for (const std::size_t index : proposal_.held_back()) {
      const Change& change = proposal_.changes[index];
      if (change.file == file && change.kind == Change::Kind::Text) changes.push_back(index);
    }
    return changes;
  }

  void split(std::span<const std::size_t> changes, const std::string& reason) {
    if (changes.size() == 1 || comparisons_left_ <= 0) {
      for (const std::size_t index : changes) culprits_[index] = reason;
      if (reason == kUnparsed) unparsed_.insert(unparsed_.end(), changes.begin(), changes.end());
      return;
    }
    for (const auto half : {changes.first(changes.size() / 2), changes.subspan(changes.size() / 2)}) {
      if (const auto failure = why_not(half)) {
        split(half, *failure);
      } else {
        passed_.insert(half.begin(), half.end());
      }
    }
  }

  std::optional<std::string> why_not(std::span<const std::size_t> changes) {
    --comparisons_left_;
    const ChangeSet all = joined_with(changes);
    if (auto breach = gate_.breach_by(all)) return breach;
    return parses_as_a_whole_ && breaks_syntax(all) ? std::optional(std::string(kUnparsed)) : std::nullopt;
  }

  [[nodiscard]] bool breaks_syntax(const ChangeSet& change) const {
    return outline::check_syntax(file_.outlined.language(), file_.outlined.text(), change).has_value();
  }

  [[nodiscard]] ChangeSet joined_with(std::span<const std::size_t> changes) const {
    Accepted together = passed_;
    together.insert(changes.begin(), changes.end());
    return std::move(file_changes(proposal_, together).front().changes);
  }

  const Proposal& proposal_;
  const FencedFile& file_;
  const fence::Gate& gate_;
  Accepted passed_;
  bool parses_as_a_whole_ = false;
  Indexes unparsed_;
  std::map<std::size_t, std::string> culprits_;
  int comparisons_left_ = 200;  ///< Each costs an outline. After these, a half that fails is held back whole.
};

}  // namespace

Result<> hold_locked(Proposal& proposal, Accepted& chosen, const std::vector<FencedFile>& files, LockBook& book) {
  for (const auto& [file, indexes] : unheld_by_file(proposal, chosen)) {
    const fence::FileLocks& locks = files[file].locks;
    const fence::Fence kept_lines(proposal.bases[file], locks.marks);
    for (const std::size_t index : indexes) {
      const std::string reason =
          STET_TRY(why_locked(proposal.changes[index], proposal.bases[file], locks, kept_lines, book));
      if (!reason.empty()) hold(proposal, chosen, index, reason);
    }
  }
  return {};
}

void hold_breaches(Proposal& proposal, Accepted& chosen, const std::vector<FencedFile>& files) {
  std::map<std::size_t, Indexes> passed;
  // To hold back a move takes a change out of another file too, which is then judged again.
  for (std::size_t count = 0; std::exchange(count, chosen.size()) != chosen.size();) {
    for (auto& [file, indexes] : unheld_by_file(proposal, chosen)) {
      const auto is_whole_file = [&](std::size_t index) {
        return proposal.changes[index].kind == Change::Kind::Delete;
      };
      if (passed[file] == indexes || !proposal.bases[file].exists || std::ranges::any_of(indexes, is_whole_file))
        continue;
      const std::vector<fence::Mark> marks = files[file].marks_with(proposal.intent);
      const fence::Gate gate(proposal.bases[file], files[file].outlined, marks, files[file].locks);
      if (gate.is_idle()) continue;
      for (const auto& [index, reason] : CulpritSearch(proposal, files[file], gate).run(indexes)) {
        hold(proposal, chosen, index, reason);
        std::erase(indexes, index);
      }
      passed[file] = std::move(indexes);
    }
  }
}

}  // namespace stet::landing
