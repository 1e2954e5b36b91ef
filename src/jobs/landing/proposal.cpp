#include "jobs/landing/proposal.h"

#include <map>

namespace stet::landing {
namespace {

template <class Wanted>
Accepted changes_where(const std::vector<Change>& changes, Wanted wanted) {
  Accepted chosen;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (wanted(changes[i])) chosen.insert(chosen.end(), i);
  }
  return chosen;
}

}  // namespace

Accepted Proposal::allowed() const {
  return changes_where(changes, [](const Change& change) { return !change.held_back; });
}
Accepted Proposal::held_back(const Accepted& accepted) const {
  Accepted held = changes_where(changes, [](const Change& change) { return change.held_back; });
  for (const std::size_t index : accepted) held.erase(index);
  return held;
}
Accepted Proposal::all() const {
  return changes_where(changes, [](const Change&) { return true; });
}

std::vector<FileChange> file_changes(const Proposal& proposal, const Accepted& accepted) {
  std::map<std::size_t, std::vector<const Change*>> by_file;
  for (const std::size_t index : accepted) {
    if (index < proposal.changes.size()) by_file[proposal.changes[index].file].push_back(&proposal.changes[index]);
  }
  std::vector<FileChange> files;
  for (const auto& [file, changes] : by_file) {
    const Snapshot& base = proposal.bases.at(file);
    FileChange joined{.before = &base, .name = base.name};
    std::vector<Splice> splices;
    for (const Change* change : changes) {
      splices.insert(splices.end(), change->splices.splices().begin(), change->splices.splices().end());
      if (change->kind == Change::Kind::Delete) joined.exists = false;
      if (change->kind == Change::Kind::Rename) joined.name = change->new_name;
    }
    joined.changes = ChangeSet::from(std::move(splices)).value();
    files.push_back(std::move(joined));
  }
  return files;
}

std::vector<FileOutcome> outcomes_of(const Proposal& proposal, const Accepted& accepted) {
  std::vector<FileOutcome> outcomes;
  for (auto& [before, name, exists, changes] : file_changes(proposal, accepted)) {
    outcomes.push_back({before, {name, changes.apply(before->text), before->storage, exists}, std::move(changes)});
  }
  return outcomes;
}

}  // namespace stet::landing
