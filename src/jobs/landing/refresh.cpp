#include "jobs/landing/refresh.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/fence/follower.h"
#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet::landing {
namespace {

/// For each of `indexes`, its splices over the text as it is now; nothing if one of them is lost. They are carried
/// together, since where one of them ends up may depend on the others.
std::map<std::size_t, std::optional<ChangeSet>> carry_together(fence::Follower& follower, const Proposal& proposal,
                                                               const std::vector<std::size_t>& indexes,
                                                               SamePoint same_point) {
  std::vector<std::pair<Splice, std::size_t>> owned;
  for (const std::size_t index : indexes) {
    for (const Splice& splice : proposal.changes[index].splices.splices()) owned.emplace_back(splice, index);
  }
  std::ranges::stable_sort(owned, {}, [](const auto& each) { return each.first.span; });
  ChangeSet all;
  for (const auto& [splice, index] : owned) all.append(splice);
  const auto carried = follower.carry(all, same_point);
  std::map<std::size_t, std::vector<Splice>> by_change;
  for (std::size_t i = 0; i < owned.size(); ++i) {
    if (carried[i]) by_change[owned[i].second].push_back(*carried[i]);
  }
  std::map<std::size_t, std::optional<ChangeSet>> moved;
  for (const std::size_t index : indexes) {
    const bool is_whole = by_change[index].size() == proposal.changes[index].splices.splices().size();
    moved[index] = is_whole ? ChangeSet::from(std::move(by_change[index])) : std::nullopt;
  }
  return moved;
}

patch::Refusal stale(const Change& change, const Snapshot& before, const Snapshot& now) {
  std::string what = now.exists ? "was created" : "was deleted";
  if (now.exists == before.exists) {
    const std::size_t at =
        change.splices.empty() ? 0 : diff_lines(before.text, now.text).map(change.splices.splices().front().span).begin;
    what = fmt::format("was edited near line {}", LineIndex(now.text).line_of(at));
  }
  return {0, now.name, patch::RefusalCode::Stale, fmt::format("the file {} after this change was made for it", what),
          "That edit stands. Read the file again, and make the change on what it holds now."};
}

bool refresh_file(Proposal& proposal, const Accepted& accepted, std::size_t file, const Snapshot& now) {
  const Snapshot& before = proposal.bases[file];
  fence::Follower follower(before.name, before.text, now.text);
  std::vector<Splice> taken;
  bool is_as_approved = true;
  for (const bool are_accepted : {true, false}) {
    std::vector<std::size_t> indexes;
    for (std::size_t i = 0; i < proposal.changes.size(); ++i) {
      if (proposal.changes[i].file == file && accepted.contains(i) == are_accepted) indexes.push_back(i);
    }
    auto moved = carry_together(follower, proposal, indexes, SamePoint::Clashes);
    if (!std::ranges::all_of(moved, [](const auto& each) { return each.second.has_value(); })) {
      moved = carry_together(follower, proposal, indexes, SamePoint::GoesAfter);
      is_as_approved &= !are_accepted;
    }
    for (auto& [index, splices] : moved) {
      Change& change = proposal.changes[index];
      const auto is_taken = [&](const Splice& splice) { return splices->alters(splice.span); };
      const bool is_lost = !splices || before.exists != now.exists ||
                           (change.kind == Change::Kind::Delete && before.text != now.text) ||
                           (!are_accepted && std::ranges::any_of(taken, is_taken));
      if (!is_lost) {
        if (are_accepted) taken.insert(taken.end(), splices->splices().begin(), splices->splices().end());
        change.splices = std::move(*splices);
        continue;
      }
      if (are_accepted && !proposal.refused()) proposal.refusals.push_back(stale(change, before, now));
      change = {.file = file, .held_back = true, .reason = "the text there has changed since"};
    }
  }
  move_marks(proposal.intent.marks, before.name, follower);
  return is_as_approved;
}

}  // namespace

void move_marks(std::vector<fence::Mark>& marks, const std::string& file, fence::Follower& follower) {
  std::vector<fence::Mark> moved;
  for (fence::Mark& mark : marks) {
    if (mark.file != file) {
      moved.push_back(std::move(mark));
      continue;
    }
    const Span comment = mark.comment.empty() ? Span{} : follower.places_of(mark.comment).front();
    for (const Span place : follower.places_of(mark.span)) {
      moved.push_back(mark);
      std::tie(moved.back().span, moved.back().comment) = std::pair(place, comment);
    }
  }
  marks = std::move(moved);
}

bool refresh(Proposal& proposal, const Accepted& accepted, const std::vector<Snapshot>& current) {
  bool is_as_approved = true;
  for (std::size_t file = 0; file < current.size(); ++file) {
    if (current[file] != proposal.bases[file]) is_as_approved &= refresh_file(proposal, accepted, file, current[file]);
  }
  proposal.bases = current;
  return is_as_approved;
}

}  // namespace stet::landing
