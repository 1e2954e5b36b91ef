#include "jobs/review/input/tree.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace stet::review {

bool is_of_this_workspace(const Change& change) {
  if (change.new_tree.kind == Change::Tree::Kind::None) return false;
  return change.repository || std::ranges::any_of(change.files, [](const ChangedFile& file) {
           return file.before && !file.before->empty();
         });
}

context::Tree tree_after(const Services& services, const Change& change) {
  const context::Corpus corpus{change.config, services.workspace, services.store, services.models};
  if (change.new_tree.kind == Change::Tree::Kind::Git) {
    return context::Tree::of_revision(corpus, *change.repository, change.new_tree.commit);
  }
  // A patch may not have been applied.
  std::vector<Snapshot> changed;
  for (const auto& [diff, before, after, withheld] : change.files) {
    if (after && !withheld) changed.push_back({diff.path, *after});
    if (diff.status == git::FileDiff::Status::Deleted || diff.status == git::FileDiff::Status::Renamed) {
      changed.push_back({.name = diff.old_path, .exists = false});
    }
  }
  std::ranges::stable_partition(changed, &Snapshot::exists);  // Another file may have taken an old name.
  return is_of_this_workspace(change) ? context::Tree::of_work_tree(corpus, std::move(changed))
                                      : context::Tree::of_snapshots(std::move(changed));
}

}  // namespace stet::review
