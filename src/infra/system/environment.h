// The process's surroundings: variables, the clock and randomness.
#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace stet {

/// Nothing if it is unset or empty.
[[nodiscard]] std::optional<std::string> environment_variable(const std::string& name);
/// $STET_HOME, else $XDG_STATE_HOME/stet, else ~/.local/state/stet.
[[nodiscard]] std::filesystem::path state_folder();
/// $XDG_CONFIG_HOME/stet, else ~/.config/stet.
[[nodiscard]] std::filesystem::path config_folder();
/// A path that leads to the running binary.
[[nodiscard]] std::filesystem::path own_binary();

/// Milliseconds since 1970.
[[nodiscard]] std::int64_t now_ms();
/// As "2026-01-31T09:30:00Z".
[[nodiscard]] std::string iso_time(std::int64_t ms);
/// Unguessable hex digits, for ids and tokens.
[[nodiscard]] std::string random_hex(std::size_t digits);

}  // namespace stet
