#include "jobs/landing/reversal.h"

#include <fmt/format.h>

#include "core/fence/follower.h"
#include "core/outline/syntax.h"
#include "core/text/diff.h"

namespace stet::landing {

Reversal reversal_of(Snapshot original, Snapshot written, Snapshot now) {
  Reversal reversal{std::move(written), std::move(now)};
  const Snapshot& left = reversal.written;
  const Snapshot& found = reversal.now;
  if (found.exists == left.exists && found.text == left.text) {
    reversal.changes = diff_lines(found.text, original.text);
    reversal.wanted = std::move(original);
    return reversal;
  }
  reversal.wanted = found;
  reversal.obstacle = !found.exists      ? "has been deleted since"
                      : !left.exists     ? "has been created again since"
                      : !original.exists ? "has been edited since it was created"
                                         : "";
  if (!reversal.obstacle.empty()) return reversal;

  fence::Follower follower(found.name, left.text, found.text);
  const ChangeSet back = follower.not_yet_made(diff_phrases(left.text, original.text));
  std::vector<Splice> carried;
  for (auto& splice : follower.carry(back, SamePoint::Clashes)) {
    if (splice) carried.push_back(std::move(*splice));
  }
  const bool is_whole = carried.size() == back.splices().size();
  const auto changes = ChangeSet::from(std::move(carried));
  if (!is_whole || !changes) reversal.obstacle = "has been edited since, in the same place";
  reversal.changes = changes.value_or(ChangeSet());
  reversal.wanted.text = reversal.changes.apply(found.text);
  return reversal;
}

std::string syntax_lost_by(const Reversal& reversal, const Snapshot& original) {
  if (reversal.now.text == reversal.written.text) return {};
  const outline::Language& language = outline::language_of(reversal.now.name, reversal.now.text);
  const auto problem = outline::check_syntax(language, reversal.now.text, reversal.changes);
  if (!problem || problem->warning_only) return {};
  if (outline::check_syntax(language, reversal.written.text, diff_lines(reversal.written.text, original.text)))
    return {};
  return fmt::format("would no longer parse: {} on line {}", problem->message, problem->line);
}

}  // namespace stet::landing
