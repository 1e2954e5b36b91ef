// The structured log of `--verbose`: one JSON object a line, on stderr. Never give it a key or a user's text.
#pragma once
#include <string_view>

#include "core/base/json.h"

namespace stet {
void enable_log();
/// Writes {"time", "event", ...fields} if the log is enabled. Safe to call from any thread.
void log_event(std::string_view event, const json::object& fields = {});
}  // namespace stet
