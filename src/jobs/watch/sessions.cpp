#include "jobs/watch/sessions.h"

#include <algorithm>
#include <chrono>
#include <string>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "infra/system/files.h"
#include "infra/system/work_tree.h"
#include "infra/workspace/listing.h"
#include "infra/workspace/workspace.h"
#include "jobs/watch/ledger.h"

namespace stet::watch {
namespace {

/// A submodule is part of the workspace. A clone or another work tree inside it is a workspace of its own.
bool takes_in(const fs::path& root, const fs::path& other) {
  if (root == other || !is_within(other, root)) return root == other;
  const auto outer = workspace::Workspace::open(root);
  return outer && !workspace::list_unignored(*outer, workspace::Nested::Submodules,
                                             std::vector{other.lexically_relative(root).native()})
                       .empty();
}

/// Of sessions that never ended, and of projects in which no agent works any more.
void remove_unused(const fs::path& folder) {
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; entry->last_write_time(ignored) < oldest && !ignored)
      fs::remove_all(entry->path(), ignored);
  }
}

}  // namespace

std::vector<fs::path> workspaces_of(const Event& event, store::Store& store) {
  const fs::path here = workspace::Workspace::root_around(real_path(event.folder));
  const auto folder = watch_folder(store);
  if (!folder) return {here};
  const fs::path list = *folder / ("session-" + hash_hex(event.session));
  const std::string known = read_bytes(list).value_or("");
  std::vector<fs::path> roots;
  std::error_code ignored;
  for (const std::string_view root : split(known, '\0')) {
    if (fs::is_directory(root, ignored)) roots.emplace_back(root);
  }
  const auto current = std::ranges::find_if(roots, [&](const fs::path& root) { return takes_in(root, here); });
  if (current != roots.end()) {
    std::iter_swap(roots.begin(), current);
  } else if (roots.empty() || is_work_tree_top(here)) {
    roots.insert(roots.begin(), here);
    if (known.empty()) remove_unused(*folder);
    std::ignore = replace_file(list, known + here.native() + '\0', FileMode{.bits = 0600}, Sync::No);
  }
  if (event.kind == Event::Kind::SessionEnd) fs::remove(list, ignored);
  return roots;
}

}  // namespace stet::watch
