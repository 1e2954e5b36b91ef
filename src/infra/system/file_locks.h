// Advisory locks between processes. Each is held until its Descriptor closes.
#pragma once
#include <chrono>
#include <cstddef>
#include <filesystem>

#include "core/base/error.h"
#include "infra/system/descriptor.h"

namespace stet {

/// Creates the file if need be, and waits for it.
[[nodiscard]] Result<Descriptor> lock_state_file(const std::filesystem::path& path);
/// Of a user's file or folder. If that cannot be read, or its file system has no locks, this succeeds and holds none.
[[nodiscard]] Result<Descriptor> lock_existing(const std::filesystem::path& path, std::chrono::seconds patience);
/// How many locks may be held at once. Raises the process's limit towards `wanted`.
[[nodiscard]] std::size_t room_for_locks(std::size_t wanted);

}  // namespace stet
