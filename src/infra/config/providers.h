// From the providers as written to ones that can be called: well-known names, the makers' variables, and flags.
#pragma once
#include <string_view>

#include "core/base/error.h"
#include "infra/config/config.h"

namespace stet::config {

/// `chosen` and `model` are the flags or their variables, and may be empty.
[[nodiscard]] Result<> resolve_providers(Config& config, std::string_view chosen, std::string_view model);

/// The variable that enables a well-known provider when none is configured, or empty.
[[nodiscard]] std::string_view variable_that_finds(std::string_view provider);

/// What must never be shown: its key, and the values of its headers.
[[nodiscard]] Strings secrets_of(const Provider& provider);

/// Whether its base URL is the one that its API's maker runs.
[[nodiscard]] bool is_at_maker(const Provider& provider);
/// Whether it is the maker's service, at whatever URL, so that the maker's default models apply.
[[nodiscard]] bool stands_for_maker(const Provider& provider);

}  // namespace stet::config
