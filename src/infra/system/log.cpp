#include "infra/system/log.h"

#include <atomic>
#include <cstdio>
#include <string>

#include "infra/system/environment.h"

namespace stet {
namespace {
std::atomic<bool> log_is_on = false;
}

void enable_log() { log_is_on = true; }

void log_event(std::string_view event, const json::object& fields) {
  if (!log_is_on) return;
  json::object entry{{"time", iso_time(now_ms())}, {"event", event}};
  for (const auto& [key, value] : fields) entry[key] = value;
  const std::string line = write_json(entry) + "\n";
  (void)std::fwrite(line.data(), 1, line.size(), stderr);
}
}  // namespace stet
