// What the system knows of a file, short of its bytes. Times are nanoseconds since 1970.
#pragma once
#include <cstddef>
#include <cstdint>
#include <expected>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

namespace stet {

/// A mode is a kind and permission bits, numbered as git numbers them.
inline constexpr unsigned kKindBits = 0170000;
inline constexpr unsigned kRegularMode = 0100000;
[[nodiscard]] constexpr bool is_regular_mode(unsigned mode) { return (mode & kKindBits) == kRegularMode; }
[[nodiscard]] constexpr bool is_folder_mode(unsigned mode) { return (mode & kKindBits) == 0040000; }
[[nodiscard]] constexpr bool is_link_mode(unsigned mode) { return (mode & kKindBits) == 0120000; }

struct FileStatus {
  unsigned mode = 0;
  unsigned owner = 0;
  unsigned group = 0;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t hard_links = 0;
  std::int64_t size = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;  ///< Any write moves it, and no program can set it.
};

/// Of what `path` leads to. The error is a number for system_failure().
[[nodiscard]] std::expected<FileStatus, int> status_of(const std::filesystem::path& path);
/// Of a link itself, if `path` is one.
[[nodiscard]] std::expected<FileStatus, int> own_status_of(const std::filesystem::path& path);
/// Visits the own status of each name that exists, with its index. Each name must be followed by a NUL; "" is `root`.
void visit_own_statuses(const std::filesystem::path& root, std::span<const std::string_view> names,
                        const std::function<void(std::size_t, const FileStatus&)>& visit);
/// 0 where the file system does not say.
[[nodiscard]] std::int64_t birth_of(const std::filesystem::path& path);

/// The present, as change times count it.
[[nodiscard]] std::int64_t now_ns();
/// Change times move in ticks of a few milliseconds. This waits until every new one will be later than `time_ns`.
void wait_for_tick_after(std::int64_t time_ns);

enum class FileUse { Find, Read, Write, Execute };
/// Whether it is there, and its permissions let this user do that.
[[nodiscard]] bool permits(const std::filesystem::path& path, FileUse use);
/// Whether any program has it open for writing. False if the system will not say.
[[nodiscard]] bool is_open_for_writing(const std::filesystem::path& path);
/// The owner of the files that this process makes.
[[nodiscard]] unsigned own_user();

}  // namespace stet
