#include "jobs/watch/turn_record.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/base/strings.h"
#include "infra/system/file_status.h"
#include "infra/workspace/journal.h"
#include "jobs/landing/landing.h"

namespace stet::watch {
namespace {

/// The topmost folder of a new file that came in this turn.
fs::path folder_made_for(Desk& desk, const Turn& turn, const std::string& name) {
  fs::path made;
  for (fs::path folder = fs::path(name).parent_path(); !folder.empty(); folder = folder.parent_path()) {
    const Entry* entry = desk.table.find(folder.native());
    if (entry != nullptr && entry->came_ns > turn.began_ns) made = desk.services.workspace.root() / folder;
  }
  return made;
}

Result<workspace::FileWrite> write_of(Desk& desk, const Turn& turn, const std::vector<const Step*>& steps,
                                      const Version& now, std::vector<std::string>& left_out) {
  const Step& first = *steps.front();
  workspace::FileWrite write{desk.services.workspace.path_of(first.name)};
  if (now.mode == 0 && (stamp_of(write.path).mode != 0 || is_below_a_file(write.path)))
    return fail(ErrorKind::Refused, "has something else in its place");
  write.after = STET_TRY(desk.versions.content_of(now));
  auto [before, is_whole] = STET_TRY(desk.versions.without(steps, write.after));
  if (!is_whole) left_out.push_back(fmt::format("what the agent wrote in {} where you have edited since", first.name));
  write.before = std::move(before);
  if (!write.before) write.made_folder = folder_made_for(desk, turn, first.name);
  const bool has_set_mode =
      std::ranges::any_of(steps, [](const Step* step) { return step->before.mode != step->after.mode; });
  if (const unsigned mode =
          (has_set_mode || now.mode == 0) && is_regular_mode(first.before.mode) ? first.before.mode : now.mode;
      is_regular_mode(mode))
    write.mode = FileMode{mode & 07777U};
  if (is_regular_mode(now.mode)) write.new_bits = now.mode & 07777U;
  return write;
}

}  // namespace

Result<std::string> record_turn(Desk& desk, Turn& turn) {
  // One turn must not push all the others out of the history.
  constexpr std::size_t kMostBytes = workspace::kHistoryBytes / 2;
  std::map<std::string, std::vector<const Step*>> by_file;
  std::vector<const Step*> all;
  for (const Step& step : desk.ledger.steps) {
    if (step.owner == turn.session) by_file[step.name].push_back(all.emplace_back(&step));
  }
  desk.versions.fetch(all);
  std::vector<workspace::FileWrite> writes;
  std::vector<std::string> left_out;
  std::size_t total = 0;
  for (const auto& [name, steps] : by_file) {
    const Entry* entry = desk.table.find(name);
    const bool is_there = entry != nullptr && entry->kind != Entry::Kind::Folder &&
                          (entry->kind == Entry::Kind::Ignored || entry->stamp.mode != 0);
    if (is_there ? !entry->is_listed : !steps.front()->was_listed) continue;
    auto write = write_of(desk, turn, steps, is_there ? entry->version() : Version(), left_out);
    if (write && write->before == write->after && (!write->new_bits || write->new_bits == write->mode->bits)) continue;
    const std::size_t size = write ? write->before.value_or("").size() + write->after.value_or("").size() : 0;
    if (write && total + size <= kMostBytes) {
      total += size;
      writes.push_back(std::move(*write));
    } else {
      left_out.push_back(fmt::format("{}, which {}", name, write ? "would make it too large" : write.error().message));
    }
  }
  if (!writes.empty()) turn.change_id = STET_TRY(landing::record(desk.services, turn.change_id, turn.summary, writes));
  turn.has_news = false;
  return left_out.empty()
             ? ""
             : fmt::format("`stet undo` of this turn will leave out {}.\n", shortened(join(left_out, "; "), 600));
}

}  // namespace stet::watch
