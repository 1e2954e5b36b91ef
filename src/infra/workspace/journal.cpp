#include "infra/workspace/journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "infra/system/environment.h"
#include "infra/system/file_locks.h"
#include "infra/system/file_status.h"
#include "infra/system/folder_entries.h"
#include "infra/system/folder_identity.h"
#include "infra/workspace/landmarks.h"

namespace stet::workspace {
namespace {

using store::Blob;
using store::Row;

// A file's old bytes are stored as what lies between the `head` and `tail` bytes that it shares with the new ones.
// Paths are absolute, as they were when the project was at `root`. A file outside it has its folder's identity too.
constexpr std::array<std::string_view, 3> kJournalMigrations = {R"(
CREATE TABLE writes (
  sequence INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, change_id TEXT NOT NULL, root TEXT NOT NULL,
  time_ms INTEGER NOT NULL, summary TEXT NOT NULL, undone INTEGER NOT NULL, pending INTEGER NOT NULL,
  size INTEGER NOT NULL);
CREATE TABLE files (
  token TEXT NOT NULL REFERENCES writes (token) ON DELETE CASCADE, path TEXT NOT NULL, made_folder TEXT NOT NULL,
  mode INTEGER, owner INTEGER, owner_group INTEGER, head INTEGER NOT NULL, tail INTEGER NOT NULL,
  old_middle BLOB, new_bytes BLOB);
CREATE INDEX files_by_token ON files (token))",
                                                                R"(
ALTER TABLE writes ADD COLUMN project TEXT;
ALTER TABLE writes ADD COLUMN written_by_ns INTEGER;
ALTER TABLE files ADD COLUMN attributes BLOB;
ALTER TABLE files ADD COLUMN outside_folder TEXT)",
                                                                "ALTER TABLE files ADD COLUMN new_mode INTEGER"};

/// Exists while a write is under way, so that other commands need not open the database to find out.
constexpr std::string_view kPendingMarker = "writing";
/// Lists, as hashes of their keys, the projects that have an interrupted write but could not be found.
constexpr std::string_view kStrandedList = "stranded";
/// What a change counts for besides its bytes, which also bounds the number of changes kept.
constexpr std::size_t kLeastEntryBytes = 64 * 1024;

std::int64_t as_integer(std::size_t count) { return static_cast<std::int64_t>(count); }

/// How many bytes the two share at the start, and then at the end.
std::pair<std::size_t, std::size_t> shared_ends(std::string_view a, std::string_view b) {
  const auto head = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(head);
  b.remove_prefix(head);
  return {head, std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin()};
}

/// Each attribute as its name, its value's size and its value, with a NUL after the first two.
std::string packed(const Attributes& attributes) {
  std::string bytes;
  for (const auto& [name, value] : attributes) bytes += name + '\0' + std::to_string(value.size()) + '\0' + value;
  return bytes;
}

Attributes unpacked(std::string_view bytes) {
  const auto take = [&](std::size_t size, std::size_t skipped) {
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(std::min(taken.size() + skipped, bytes.size()));
    return taken;
  };
  Attributes attributes;
  while (!bytes.empty()) {
    const std::string_view name = take(bytes.find('\0'), 1);
    const std::size_t size = parse_count(take(bytes.find('\0'), 1)).value_or(0);
    attributes.emplace(name, take(size, 0));
  }
  return attributes;
}

/// Where a path is now that the project has gone from `old_root` to `root`. One outside the project came along only if
/// its folder is found in the same place relative to the root.
fs::path moved_path(const fs::path& path, const fs::path& old_root, const fs::path& root,
                    const std::string& outside_folder) {
  if (root == old_root) return path;
  fs::path moved = (root / path.lexically_relative(old_root)).lexically_normal();
  return is_within(path, old_root) || has_identity(moved.parent_path(), outside_folder) ? moved : path;
}

std::vector<fs::path> paths_written(std::span<const FileWrite> writes) {
  std::vector<fs::path> paths;
  paths.reserve(writes.size());
  for (const FileWrite& write : writes) paths.push_back(write.path);
  return paths;
}

std::vector<std::string> hard_link_notices(std::span<const FileWrite> writes, const fs::path& root) {
  std::vector<std::string> notices;
  for (const FileWrite& write : writes) {
    const std::size_t others = links_split_by(write);
    if (others == 0) continue;
    const fs::path name = is_within(write.path, root) ? write.path.lexically_relative(root) : write.path;
    notices.push_back(fmt::format("{} was split from {}, which {} the old text", name.string(),
                                  counted(others, "other hard link"), others == 1 ? "keeps" : "keep"));
  }
  return notices;
}

std::int64_t journal_changed_ns(const fs::path& folder) {
  std::int64_t latest = 0;
  for (const char* name : {"journal.db", "journal.db-wal"}) {
    if (const auto status = status_of(folder / name)) latest = std::max(latest, status->modified_ns);
  }
  return latest;
}

/// Whether the project at `root`, or one around it, is listed in `stranded`.
bool is_stranded(store::Store& store, const fs::path& root, std::string_view stranded) {
  const auto keys = keys_around(store, root);
  return keys && std::ranges::any_of(*keys, [&](const std::string& key) { return stranded.contains(hash_hex(key)); });
}

}  // namespace

Journal::Journal(store::Store& store, fs::path root, fs::path folder, Descriptor lock, store::Sqlite database)
    : store_(&store),
      root_(std::move(root)),
      folder_(std::move(folder)),
      lock_(std::move(lock)),
      database_(std::move(database)) {}

Result<Journal> Journal::open(store::Store& store, const fs::path& root) {
  fs::path folder = STET_TRY(store.folder());
  Descriptor lock = STET_TRY(lock_state_file(folder / "lock"));
  const std::int64_t last_written_ns = journal_changed_ns(folder);
  store::Sqlite database = STET_TRY(store.open_local("journal", kJournalMigrations));
  database.fold_log_rarely();
  // Only begin() needs to reach the disk: whatever else a power cut loses is worked out again from the files.
  STET_TRY(database.script("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON"));
  Journal journal(store, root, std::move(folder), std::move(lock), std::move(database));
  STET_TRY(journal.key_former_writes(last_written_ns));
  journal.scopes_ = STET_TRY(own_scopes(store, root));
  STET_TRY(journal.settle_pending());
  return journal;
}

Result<> Journal::recover(store::Store& store, const fs::path& root) {
  for (const fs::path& folder : store.possible_folders()) {
    store::Store holder(folder, {}, [&](std::string text) { store.warn(std::move(text)); });
    if (!permits(folder / kPendingMarker, FileUse::Find)) {
      const auto stranded = read_bytes(folder / kStrandedList);
      if (!stranded || !is_stranded(holder, root, *stranded)) continue;
    }
    if (const auto journal = open(holder, root); !journal) return std::unexpected(journal.error());
  }
  return {};
}

/// Format 1 knew a project by its path alone. A folder that was made after its last write is another project. Where
/// there is no folder, as when a disk is not mounted, that is decided once Stet runs there.
Result<> Journal::key_former_writes(std::int64_t last_written_ns) {
  std::map<std::string, std::int64_t> written_by;
  STET_TRY(database_.run(
      "SELECT root, coalesce(written_by_ns, ?) FROM writes WHERE project IS NULL AND (written_by_ns IS NULL OR root = "
      "?)",
      {last_written_ns, root_.native()}, [&](const Row& row) { written_by.emplace(row.text(0), row.integer(1)); }));
  for (const auto& [root, time_ns] : written_by) {
    store::Parameter project = nullptr;
    if (const auto identity = identity_of(root)) {
      STET_TRY(register_former_root(*store_, root));
      project = identity->born_ns > time_ns ? std::string_view() : std::string_view(root);
    }
    STET_TRY(database_.run("UPDATE writes SET project = ?, written_by_ns = ? WHERE project IS NULL AND root = ?",
                           {project, time_ns, root}));
  }
  return {};
}

/// Nothing for a project that is not this one, nor a part of it.
std::optional<fs::path> Journal::root_of(std::string_view project) const {
  const auto scope = std::ranges::find(scopes_, project, &ProjectScope::key);
  if (scope == scopes_.end()) return std::nullopt;
  return scope->folder.empty() ? root_ : root_ / scope->folder;
}

Result<std::vector<std::string>> Journal::write(const JournalEntry& entry, std::vector<FileWrite> writes) {
  const std::vector<fs::path> paths = paths_written(writes);
  STET_TRY(lock(paths));
  for (FileWrite& write : writes) STET_TRY(prepare(write));
  std::vector<std::string> notices = hard_link_notices(writes, root_);
  const std::string token = random_hex(12);
  STET_TRY(begin(entry, writes, token));
  Result<> written = write_all(writes, token);
  if (!written) {
    const auto settled = settle_interrupted(writes, token);
    if (!settled) {
      written.error().hint += " The next Stet command will put back any file that was changed.";
      return std::unexpected(written.error());
    }
    if (settled->finished) written = {};
  }
  // The files are settled, so this may fail: the next command then comes to the same end.
  if (end(token, written.has_value())) discard_file(folder_ / kPendingMarker);
  STET_TRY(written);
  Landmarks(folder_, scopes_.front().key).note(root_, paths);
  return notices;
}

Result<> Journal::forget(std::string_view change_id) {
  return database_.run("DELETE FROM writes WHERE change_id = ? AND NOT pending", {change_id});
}

Result<> Journal::begin(const JournalEntry& entry, std::span<const FileWrite> writes, std::string_view token) {
  // The commit below also syncs this folder, and with it the marker.
  STET_TRY(touch_private_file(folder_ / kPendingMarker));
  STET_TRY(database_.script("PRAGMA synchronous = FULL"));
  Result<> begun = database_.transaction([&] { return add_pending(entry, writes, token); });
  std::ignore = database_.script("PRAGMA synchronous = NORMAL");
  return begun;
}

Result<> Journal::end(std::string_view token, bool finished) {
  return database_.transaction(
      [&] { return finished ? keep(token) : database_.run("DELETE FROM writes WHERE token = ?", {token}); });
}

Result<> Journal::record(const JournalEntry& entry, std::span<const FileWrite> writes) {
  const std::string token = random_hex(12);
  return database_.transaction([&]() -> Result<> {
    STET_TRY(add_pending(entry, writes, token));
    return keep(token);
  });
}

Result<> Journal::add_pending(const JournalEntry& entry, std::span<const FileWrite> writes, std::string_view token) {
  STET_TRY(database_.run("INSERT INTO writes VALUES (NULL, ?, ?, ?, ?, ?, ?, 1, 0, ?, NULL)",
                         {token, entry.change_id, root_.native(), entry.time_ms, entry.summary,
                          std::int64_t{entry.undone}, scopes_.front().key}));
  std::size_t size = kLeastEntryBytes;
  for (const auto& [path, before, after, mode, made_folder, new_bits] : writes) {
    const std::string_view old_bytes = before ? *before : std::string_view();
    const auto [head, tail] = shared_ends(old_bytes, after ? *after : std::string_view());
    const std::string_view middle = old_bytes.substr(head, old_bytes.size() - head - tail);
    store::Parameters row{token,
                          path.native(),
                          made_folder.native(),
                          nullptr,
                          nullptr,
                          nullptr,
                          as_integer(head),
                          as_integer(tail),
                          nullptr,
                          nullptr,
                          nullptr,
                          nullptr,
                          nullptr};
    const std::string attributes = mode && mode->attributes ? packed(*mode->attributes) : "";
    const auto outside_folder = is_within(path, root_) ? std::nullopt : identity_of(path.parent_path());
    if (mode) {
      std::tie(row[3], row[4], row[5]) =
          std::tuple(as_integer(mode->bits), as_integer(mode->owner), as_integer(mode->group));
    }
    if (before) row[8] = Blob{middle};
    if (after) row[9] = Blob{*after};
    if (mode && mode->attributes) row[10] = Blob{attributes};
    if (outside_folder) row[11] = outside_folder->name;
    if (new_bits) row[12] = as_integer(*new_bits);
    STET_TRY(database_.run("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row));
    size += attributes.size() + middle.size() + (after ? after->size() : 0);
  }
  return database_.run("UPDATE writes SET size = ? WHERE token = ?", {as_integer(size), token});
}

Result<> Journal::keep(std::string_view token) {
  STET_TRY(database_.run("UPDATE writes SET pending = 0 WHERE token = ?", {token}));
  STET_TRY(
      database_.run("DELETE FROM writes WHERE NOT pending AND (change_id = '' OR (token != ?1 AND change_id = "
                    "(SELECT change_id FROM writes WHERE token = ?1)))",
                    {token}));
  std::int64_t excess = -as_integer(kHistoryBytes);
  STET_TRY(database_.run("SELECT sum(size) FROM writes", {}, [&](const Row& row) { excess += row.integer(0); }));
  if (excess <= 0) return {};
  // A running sum over a full history would cost more than the write, so it covers only as many as could have to go.
  return database_.run(
      "DELETE FROM writes WHERE token != ? AND sequence IN (SELECT sequence FROM (SELECT sequence, sum(size) OVER "
      "(ORDER BY sequence) - size AS older FROM (SELECT sequence, size FROM writes ORDER BY sequence LIMIT ?)) "
      "WHERE older < ?)",
      {token, excess / as_integer(kLeastEntryBytes) + 1, excess});
}

Result<> Journal::settle_pending() {
  struct Pending {
    std::string token;
    std::string summary;
    std::string project;
    fs::path old_root;
    bool reported = false;
  };
  std::vector<Pending> pending;
  // `pending` is 2 once the user has been told that the project cannot be found.
  STET_TRY(database_.run("SELECT token, summary, coalesce(project, ''), root, pending FROM writes WHERE pending", {},
                         [&](const Row& row) {
                           pending.push_back({row.text(0), row.text(1), row.text(2), row.text(3), row.integer(4) == 2});
                         }));
  std::string stranded;
  for (const auto& [token, summary, project, old_root, reported] : pending) {
    auto root = root_of(project);
    if (!root && (!reported || is_stranded(*store_, root_, hash_hex(project)))) {
      root = STET_TRY(find_project(*store_, project, root_));
    }
    // A copy of the half-written folder is settled too, but that never counts for the project itself.
    const bool is_copy = root != root_ && has_temporaries(STET_TRY(files_of(token, root_)), token, root_);
    if (is_copy) std::ignore = STET_TRY(settle_in(root_, token, summary));
    if (root) {
      STET_TRY(end(token, STET_TRY(settle_in(*root, token, summary))));
      continue;
    }
    stranded += hash_hex(project) + '\n';
    if (reported) continue;
    STET_TRY(database_.run("UPDATE writes SET pending = 2 WHERE token = ?", {token}));
    if (is_copy) continue;
    store_->warn(
        fmt::format("an interrupted write ({}) is not settled, since the project that was at {} has gone; "
                    "run any Stet command in its new place",
                    summary, old_root.string()));
  }
  const fs::path list = folder_ / kStrandedList;
  if (read_bytes(list).value_or("") != stranded) {
    if (stranded.empty()) {
      discard_file(list);
    } else {
      STET_TRY(replace_file(list, stranded, FileMode{.bits = 0600}));
    }
  }
  discard_file(folder_ / kPendingMarker);
  return {};
}

/// Whether the write stands.
Result<bool> Journal::settle_in(const fs::path& root, std::string_view token, std::string_view summary) {
  const std::vector<FileWrite> writes = STET_TRY(files_of(token, root));
  WriteLock locked;
  STET_TRY(locked.cover(paths_written(writes)));
  auto settled = settle_interrupted(writes, token);
  if (!settled) return std::unexpected(about("an interrupted write cannot be rolled back yet:", settled.error()));
  const std::string_view outcome = !settled->foreign.empty() ? "could not be settled in every file"
                                   : settled->finished       ? "was finished"
                                                             : "was rolled back";
  store_->warn(
      fmt::format("an interrupted write ({}){} {}", summary, root == root_ ? "" : " in " + root.string(), outcome));
  for (const fs::path& path : settled->foreign) {
    store_->warn(fmt::format("{} has changed since that write, and was left alone", path.string()));
  }
  return settled->finished;
}

Result<std::vector<FileWrite>> Journal::files_of(std::string_view token, const fs::path& root) {
  std::vector<FileWrite> writes;
  STET_TRY(database_.run(
      "SELECT path, made_folder, mode, owner, owner_group, head, tail, old_middle, new_bytes, attributes, "
      "outside_folder, root, new_mode FROM files JOIN writes USING (token) WHERE token = ? ORDER BY files.rowid",
      {token}, [&](const Row& row) {
        const auto moved = [&](int column) { return moved_path(row.text(column), row.text(11), root, row.text(10)); };
        FileWrite& write = writes.emplace_back(FileWrite{.path = moved(0)});
        if (!row.bytes(1).empty()) write.made_folder = moved(1);
        const auto number = [&](int column) { return static_cast<unsigned>(row.integer(column)); };
        if (!row.is_null(2)) write.mode = FileMode{number(2), number(3), number(4)};
        if (write.mode && !row.is_null(9)) write.mode->attributes = unpacked(row.bytes(9));
        if (!row.is_null(12)) write.new_bits = number(12);
        if (!row.is_null(8)) write.after = row.text(8);
        if (row.is_null(7)) return;
        const std::string_view after = write.after ? *write.after : std::string_view();
        write.before = std::string(after.substr(0, number(5)))
                           .append(row.bytes(7))
                           .append(after.substr(after.size() - std::min<std::size_t>(number(6), after.size())));
      }));
  return writes;
}

Result<std::vector<JournalEntry>> Journal::entries() {
  std::vector<JournalEntry> found;
  store::Parameters keys;
  for (const ProjectScope& scope : scopes_) keys.emplace_back(scope.key);
  const std::string sql = fmt::format(
      "SELECT change_id, time_ms, summary, undone, path, outside_folder, root, project FROM writes JOIN files "
      "USING (token) WHERE NOT pending AND project IN ({}) ORDER BY sequence DESC, files.rowid",
      join(std::vector<std::string>(keys.size(), "?"), ", "));
  STET_TRY(database_.run(sql, keys, [&](const Row& row) {
    if (found.empty() || found.back().change_id != row.bytes(0)) {
      found.push_back({row.text(0), row.integer(1), row.text(2), row.integer(3) != 0});
    }
    found.back().paths.push_back(moved_path(row.text(4), row.text(6), *root_of(row.bytes(7)), row.text(5)));
  }));
  return found;
}

Result<std::vector<FileWrite>> Journal::writes_of(std::string_view change_id) {
  std::string token;
  std::optional<fs::path> root;
  STET_TRY(database_.run("SELECT token, project FROM writes WHERE change_id = ? AND NOT pending", {change_id},
                         [&](const Row& row) {
                           token = row.text(0);
                           root = root_of(row.bytes(1));
                         }));
  if (!root) return std::vector<FileWrite>();
  return files_of(token, *root);
}

}  // namespace stet::workspace
