// Stet's entries in the text of an agent's settings. They are spliced in and out, so the rest keeps its bytes.
#pragma once
#include <map>
#include <string>
#include <string_view>

#include "frontends/hooks/agent.h"

namespace stet::hooks {

/// `text` may be blank, and may have comments. The errors (Config) read well after the file's name.
[[nodiscard]] Result<std::string> with_hook(std::string_view text, const Agent& agent, const std::string& command);
/// Empty if nothing else was in it.
[[nodiscard]] Result<std::string> without_hook(std::string_view text);

/// Stet's command for each event that has one.
[[nodiscard]] std::map<std::string, std::string> hooks_in(std::string_view text);
/// Whether a switch in it keeps Stet's hook from running.
[[nodiscard]] bool turns_hooks_off(std::string_view text);
/// Whether an entry of Stet's is gone or changed, or has been turned off.
[[nodiscard]] bool weakens_hook(std::string_view before, std::string_view after);

}  // namespace stet::hooks
