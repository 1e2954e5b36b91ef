// The lines of `.stetlocks`:
//
//   keep      src/pay.py:charge      # a block
//   keep      "my docs/**"           # whole files
//   add-only  tests/**
#pragma once
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enums.h"
#include "core/base/error.h"

namespace stet::fence {

inline constexpr std::string_view kLocksFile = ".stetlocks";

enum class LockKind { Keep, AddOnly };
constexpr auto spellings_of(LockKind /*tag*/) { return std::to_array<std::string_view>({"keep", "add-only"}); }

struct Lock {
  LockKind kind = LockKind::Keep;
  std::string path;   ///< A file, a folder or a glob, from the folder of its `.stetlocks`.
  std::string block;  ///< As `--keep` names it. Empty for whole files.
  std::size_t line = 0;

  [[nodiscard]] bool is_glob() const { return path.find_first_of("*?[{") != std::string::npos; }
  [[nodiscard]] bool covers(std::string_view file) const;
  /// "src/pay.py:charge", in quotes if it needs them.
  [[nodiscard]] std::string target() const;
};

/// The error (Config) reads well after the file's name, and names the line.
[[nodiscard]] Result<std::vector<Lock>> read_locks(std::string_view text);
/// PATH or PATH:BLOCK, as one argument of a command, where spaces and `#` need no quotes. The error is Usage.
[[nodiscard]] Result<Lock> read_lock_target(std::string_view target);
/// Without a line end.
[[nodiscard]] std::string line_for(const Lock& lock);

}  // namespace stet::fence
