#include "jobs/watch/lock_texts.h"

#include <fmt/format.h>

#include "core/fence/locks.h"
#include "core/text/encoding.h"
#include "core/text/lines.h"
#include "infra/system/work_tree.h"

namespace stet::watch {

bool is_lock_file(std::string_view name) {
  if (!name.ends_with(fence::kLocksFile)) return false;
  name.remove_suffix(fence::kLocksFile.size());
  return name.empty() || name.ends_with('/');
}

std::vector<fs::path> lock_files_over(const workspace::Workspace& workspace, const std::string& name) {
  std::vector<fs::path> files;
  for (fs::path folder = workspace.path_of(name); folder.has_relative_path();) {
    files.push_back((folder = folder.parent_path()) / fence::kLocksFile);
    if (!is_within(folder.parent_path(), workspace.root()) && is_work_tree_top(folder)) break;
  }
  return files;
}

void set_lock_text(LockTexts& texts, const fs::path& file, const workspace::Content& content) {
  if (!content) {
    texts.erase(file.parent_path());
  } else if (const auto target = workspace::link_target(content)) {
    texts[file.parent_path()] = read_text(file.parent_path() / *target).value_or("");
  } else {
    const auto decoded = decode(*content);
    texts[file.parent_path()] = decoded ? decoded->text : *content;
  }
}

LockTexts readable_locks(LockTexts texts) {
  for (auto& [folder, text] : texts) {
    std::string readable;
    for (const std::string_view line : split_lines(text)) readable += fence::read_locks(line) ? line : ending_of(line);
    text = std::move(readable);
  }
  return texts;
}

std::vector<std::string> lock_mistakes(const workspace::Workspace& workspace, const LockTexts& texts) {
  std::vector<std::string> mistakes;
  for (const auto& [folder, text] : texts) {
    if (const auto locks = fence::read_locks(text); !locks) {
      mistakes.push_back(fmt::format("{} {}. That line locks nothing",
                                     (folder / fence::kLocksFile).lexically_relative(workspace.root()).native(),
                                     locks.error().message));
    }
  }
  return mistakes;
}

}  // namespace stet::watch
