#include "jobs/watch/versions.h"

#include <utility>
#include <vector>

#include "core/base/hash.h"

namespace stet::watch {

Versions::Versions(fs::path folder, const workspace::Workspace& workspace)
    : folder_(std::move(folder)), workspace_(workspace), repository_(git::Repository::open(workspace.root())) {}

Result<std::string> Versions::keep_copy(std::string_view bytes) {
  std::string id = hash_hex(bytes, kCopyDigits);
  if (read_bytes(folder_ / id) != bytes) STET_TRY(replace_file(folder_ / id, bytes, FileMode{.bits = 0600}, Sync::No));
  return id;
}

void Versions::remove_copies_but(const std::set<std::string_view>& ids) const {
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; !ids.contains(entry->path().filename().native())) fs::remove(entry->path(), ignored);
  }
}

void Versions::fetch(std::span<const Step* const> steps) {
  std::vector<std::string> ids;
  for (const Step* step : steps) {
    for (const std::string& id : {step->before.id, step->after.id}) {
      if (!id.empty() && !is_copy(id) && fetched_.try_emplace(id).second) ids.push_back(id);
    }
  }
  auto contents =
      repository_ ? repository_->read(ids).value_or(git::Repository::Contents()) : git::Repository::Contents();
  for (std::size_t i = 0; i < contents.size(); ++i) fetched_[ids[i]] = std::move(contents[i]);
}

Result<workspace::Content> Versions::content_of(const Version& version) {
  if (version.mode == 0) return std::nullopt;
  if (version.id.empty()) return fail(ErrorKind::Limit, "is too large to keep, or cannot be read");
  if (is_copy(version.id)) {
    // Copies are not synced, so a power cut may have torn one.
    auto bytes = read_bytes(folder_ / version.id);
    if (bytes && hash_hex(*bytes, kCopyDigits) == version.id) return std::move(*bytes);
    return fail(ErrorKind::Io, "has lost its copy in Stet's state folder");
  }
  const Step wanted{.before = version};
  fetch(std::vector{&wanted});
  if (!fetched_[version.id]) return fail(ErrorKind::Io, "has lost its old bytes in git");
  return fetched_[version.id];
}

Result<landing::Reversed> Versions::without(std::span<const Step* const> steps, workspace::Content now) {
  landing::Reversed reversed{std::move(now)};
  for (std::size_t end = steps.size(); end > 0;) {
    // Steps with nobody else's change between them go back as one, whatever state the file passed through.
    const Step& last = *steps[--end];
    while (end > 0 && steps[end - 1]->after == steps[end]->before) --end;
    const landing::Rewrite rewrite{last.name, STET_TRY(content_of(steps[end]->before)),
                                   STET_TRY(content_of(last.after))};
    auto [content, is_whole] = landing::without(workspace_, rewrite, reversed.content);
    reversed = {std::move(content), reversed.is_whole && is_whole};
  }
  return reversed;
}

}  // namespace stet::watch
