#include "jobs/watch/file_table.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <ctime>
#include <thread>

#include "infra/system/descriptor.h"
#include "infra/system/fan_out.h"

namespace stet::watch {
namespace {

/// It opens and closes the file. Change it whenever Entry changes.
constexpr std::string_view kTableMark = "stet files 1\n";

std::int64_t in_ns(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

std::int64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return in_ns(time);
}

Stamp stamp_at(int folder, const char* name) {
  struct stat status{};
  if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) != 0) return {};
  return {in_ns(status.st_ctim), status.st_size, status.st_ino, status.st_mode};
}

/// Neighbours are looked up from their folder, which spares the system most of each path.
void read_stamps(const fs::path& root, std::span<const std::string_view> names, Stamp* stamps) {
  const Descriptor top(open(root.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  Descriptor folder;
  std::string prefix;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string_view own = names[i].substr(0, names[i].rfind('/') + 1);
    if (own != prefix && i + 1 < names.size() && names[i + 1].substr(0, names[i + 1].rfind('/') + 1) == own) {
      prefix = own;
      folder = Descriptor(openat(top.get(), prefix.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    }
    const bool is_near = folder && own == prefix;
    stamps[i] = stamp_at(is_near ? folder.get() : top.get(), names[i].data() + (is_near ? prefix.size() : 0));
  }
}

}  // namespace

bool Stamp::is_folder() const { return S_ISDIR(mode); }
bool Stamp::is_file() const { return S_ISREG(mode) || S_ISLNK(mode); }

Stamp stamp_of(const fs::path& path) { return stamp_at(AT_FDCWD, path.c_str()); }

bool is_below_a_file(const fs::path& path) {
  const fs::path folder = path.parent_path();
  return folder.has_relative_path() && (stamp_of(folder).is_file() || is_below_a_file(folder));
}

std::int64_t birth_of(const fs::path& path) {
  struct statx status{};
  if (statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME, &status) != 0 ||
      (status.stx_mask & STATX_BTIME) == 0)
    return 0;
  return in_ns({status.stx_btime.tv_sec, status.stx_btime.tv_nsec});
}

std::vector<Stamp> stamps_of(const fs::path& root, std::span<const std::string_view> names) {
  constexpr std::size_t kWorthAThread = 1000;
  std::vector<Stamp> stamps(names.size());
  const std::size_t shares =
      std::clamp<std::size_t>(names.size() / kWorthAThread, 1, std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  const auto take_share = [&](std::size_t share) {
    const std::size_t begin = names.size() * share / shares;
    read_stamps(root, names.subspan(begin, names.size() * (share + 1) / shares - begin), stamps.data() + begin);
  };
  std::vector<std::future<void>> others;
  for (std::size_t share = 1; share < shares; ++share)
    others.push_back(in_background([&, share] { take_share(share); }));
  take_share(0);
  for (auto& other : others) other.get();
  return stamps;
}

std::int64_t now_ns() { return read_clock(CLOCK_REALTIME); }

void wait_for_tick_after(std::int64_t time_ns) {
  constexpr int kMostNaps = 100;  // The clock may be set back.
  for (int naps = 0; naps < kMostNaps && read_clock(CLOCK_REALTIME_COARSE) <= time_ns; ++naps) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

std::string_view Entry::id() const { return {id_digits.data(), strnlen(id_digits.data(), id_digits.size())}; }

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
