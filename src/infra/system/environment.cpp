#include "infra/system/environment.h"

#include <sodium.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <ctime>

namespace stet {
namespace {

std::filesystem::path xdg_folder(const std::string& variable, std::string_view under_home) {
  if (const auto set = environment_variable(variable); set && set->starts_with('/')) {
    return std::filesystem::path(*set) / "stet";
  }
  // Without a home this leads nowhere, and the store then falls back to the temporary folder.
  return std::filesystem::path(environment_variable("HOME").value_or("/dev/null")) / under_home / "stet";
}

}  // namespace

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path state_folder() {
  const auto home = environment_variable("STET_HOME");
  if (!home) return xdg_folder("XDG_STATE_HOME", ".local/state");
  std::error_code ignored;
  return std::filesystem::absolute(*home, ignored);
}

std::filesystem::path config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }

std::filesystem::path own_binary() { return "/proc/self/exe"; }

std::int64_t now_ms() { return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1); }

std::string iso_time(std::int64_t ms) {
  const std::time_t seconds = ms / 1000;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

std::string random_hex(std::size_t digits) {
  std::string hex(digits, '0');
  randombytes_buf(hex.data(), hex.size());
  for (char& digit : hex) digit = "0123456789abcdef"[digit & 0xF];
  return hex;
}

}  // namespace stet
