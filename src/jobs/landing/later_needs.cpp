#include "jobs/landing/later_needs.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "core/base/strings.h"
#include "core/outline/definitions.h"
#include "core/text/diff.h"
#include "core/text/lines.h"

namespace stet::landing {
namespace {

std::set<std::string> names_defined_in(const Snapshot& file) {
  std::set<std::string> names;
  const outline::OutlinedText outlined(file.name, file.text);
  if (outlined.language().is_prose()) return names;
  for (const outline::Block& block : outlined.blocks()) {
    if (!block.name.empty()) names.insert(block.title);
    for (const std::string_view name : outline::imported_names(outlined, block)) names.emplace(name);
  }
  return names;
}

bool has_word(std::string_view text, std::string_view word) {
  const auto is_part = [&](std::size_t at) { return at < text.size() && (is_alnum(text[at]) || text[at] == '_'); };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!is_part(at - 1) && !is_part(at + word.size())) return true;
  }
  return false;
}

/// One of `names` that is on a line which came between `before` and `after`, and which `present` still has.
const std::string* name_used_since(const std::vector<std::string>& names, std::string_view before,
                                   std::string_view after, std::string_view present) {
  for (const ChangeSet added = diff_lines(before, after); const Splice& splice : added.splices()) {
    for (const std::string_view line : split_lines(splice.text)) {
      const auto name = std::ranges::find_if(names, [&](const std::string& each) { return has_word(line, each); });
      if (name != names.end() && present.contains(trim(line))) return &*name;
    }
  }
  return nullptr;
}

std::string text_in(const std::string& name, const workspace::Content& content) {
  return snapshot_of(name, content).value_or(Snapshot()).text;
}

}  // namespace

Result<std::vector<std::string>> later_needs(const workspace::Workspace& workspace, workspace::Journal& journal,
                                             std::vector<workspace::JournalEntry> entries,
                                             const workspace::JournalEntry& undone,
                                             const std::vector<const Reversal*>& reversals) {
  std::erase_if(entries, [&](const auto& entry) { return entry.undone || entry.time_ms <= undone.time_ms; });
  const auto is_untouched = [](const Reversal* file) { return file->now.text == file->written.text; };
  std::vector<std::string> warnings;
  if (entries.empty() && std::ranges::all_of(reversals, is_untouched)) return warnings;

  std::vector<std::string> removed;
  std::map<std::string, std::string> present;
  for (const Reversal* file : reversals) {
    std::ranges::set_difference(names_defined_in(file->now), names_defined_in(file->wanted),
                                std::back_inserter(removed));
    present[file->now.name] = file->wanted.text;
  }
  if (removed.empty()) return warnings;
  std::set<std::string> warned_of;
  for (const workspace::JournalEntry& entry : entries) {
    for (const workspace::FileWrite& write : STET_TRY(journal.writes_of(entry.change_id))) {
      const std::string file = workspace.name_of_typed(write.path.native());
      if (!present.contains(file)) present[file] = workspace.snapshot(file).value_or(Snapshot()).text;
      const std::string* name =
          name_used_since(removed, text_in(file, write.before), text_in(file, write.after), present[file]);
      if (name == nullptr) continue;
      warned_of.insert(file);
      warnings.push_back(
          fmt::format("this removes `{}`, which the later change {} uses in {}", *name, entry.change_id, file));
    }
  }
  for (const Reversal* file : reversals) {
    const std::string* name = name_used_since(removed, file->written.text, file->now.text, file->wanted.text);
    if (name == nullptr || warned_of.contains(file->now.name)) continue;
    warnings.push_back(fmt::format("this removes `{}`, which a later edit of {} uses", *name, file->now.name));
  }
  return warnings;
}

}  // namespace stet::landing
