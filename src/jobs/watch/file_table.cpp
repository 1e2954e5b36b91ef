#include "jobs/watch/file_table.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "infra/system/fan_out.h"
#include "infra/system/file_status.h"

namespace stet::watch {
namespace {

/// It opens and closes the file. Change it whenever Entry changes.
constexpr std::string_view kTableMark = "stet files 1\n";

Stamp stamp_in(const FileStatus& status) { return {status.changed_ns, status.size, status.inode, status.mode}; }

}  // namespace

bool Stamp::is_folder() const { return is_folder_mode(mode); }
bool Stamp::is_file() const { return is_regular_mode(mode) || is_link_mode(mode); }

Stamp stamp_of(const fs::path& path) { return stamp_in(own_status_of(path).value_or(FileStatus())); }

bool is_below_a_file(const fs::path& path) {
  const fs::path folder = path.parent_path();
  return folder.has_relative_path() && (stamp_of(folder).is_file() || is_below_a_file(folder));
}

std::vector<Stamp> stamps_of(const fs::path& root, std::span<const std::string_view> names) {
  constexpr std::size_t kWorthAThread = 1000;
  std::vector<Stamp> stamps(names.size());
  const std::size_t shares =
      std::clamp<std::size_t>(names.size() / kWorthAThread, 1, std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  const auto take_share = [&](std::size_t share) {
    const std::size_t begin = names.size() * share / shares;
    visit_own_statuses(root, names.subspan(begin, names.size() * (share + 1) / shares - begin),
                       [&](std::size_t index, const FileStatus& status) { stamps[begin + index] = stamp_in(status); });
  };
  std::vector<std::future<void>> others;
  for (std::size_t share = 1; share < shares; ++share)
    others.push_back(in_background([&, share] { take_share(share); }));
  take_share(0);
  for (auto& other : others) other.get();
  return stamps;
}

std::string_view Entry::id() const {
  const std::string_view digits(id_digits.data(), id_digits.size());
  return digits.substr(0, digits.find('\0'));
}

void Entry::set_id(std::string_view id) {
  id_digits = {};
  id.copy(id_digits.data(), id_digits.size());
}

FileTable::FileTable(const fs::path& file) {
  std::string_view rest = names_.emplace_back(read_bytes(file, 16 * limits::kFileBytes).value_or(""));
  if (!rest.starts_with(kTableMark)) return;
  for (rest.remove_prefix(kTableMark.size()); rest != kTableMark;) {
    const std::size_t end = rest.find('\0', sizeof(Entry));
    if (end == std::string_view::npos) {
      entries.clear();
      return;
    }
    const auto added = entries.try_emplace(entries.end(), rest.substr(sizeof(Entry), end - sizeof(Entry)));
    std::memcpy(&added->second, rest.data(), sizeof(Entry));
    rest.remove_prefix(end + 1);
  }
}

Result<> FileTable::write(const fs::path& file) const {
  std::string bytes(kTableMark);
  bytes.reserve(names_.front().size() + limits::kMiB);
  for (const auto& [name, entry] : entries) {
    bytes.append(reinterpret_cast<const char*>(&entry), sizeof entry).append(name).push_back('\0');
  }
  return replace_file(file, bytes.append(kTableMark), FileMode{.bits = 0600}, Sync::No);
}

Entry* FileTable::find(std::string_view name) {
  const auto found = entries.find(name);
  return found == entries.end() ? nullptr : &found->second;
}

Entry& FileTable::at(std::string_view name) {
  Entry* known = find(name);
  return known != nullptr ? *known : entries[names_.emplace_back(name)];
}

}  // namespace stet::watch
