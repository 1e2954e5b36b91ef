// Reading one value as people type it. An error's message says what was wanted, and reads well after a key's name.
#pragma once
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "infra/config/keys.h"
#include "infra/config/yaml.h"

namespace stet::config {

/// In lower case and without `_`, `-` or spaces, so that `api_key` and `apiKey` are one key.
[[nodiscard]] std::string loose_name(std::string_view name);

/// The one of `choices` (with spaces between) that `text` means.
[[nodiscard]] Result<std::string> read_choice(std::string_view text, std::string_view choices);
[[nodiscard]] Result<bool> read_switch(std::string_view text);
[[nodiscard]] Result<std::size_t> read_count(std::string_view text);

/// `slot` is one of `key`'s. `file` is where a template says that it came from.
[[nodiscard]] Result<> assign(const Key& key, const Slot& slot, const Node& value, std::string_view file);

/// Replaces ${NAME} and ${NAME:-default}. Fails if a variable is not set.
[[nodiscard]] Result<std::string> expand_variables(std::string_view text);

/// Adds each line of the form "name: value".
[[nodiscard]] Result<> read_header_lines(Headers& headers, std::string_view text);

}  // namespace stet::config
