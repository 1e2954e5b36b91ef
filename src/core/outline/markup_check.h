#pragma once
#include <optional>
#include <string_view>

#include "core/outline/syntax.h"

namespace stet::outline {

/// Each script and style that `change` touches is checked as its own language is. A fault in the tags is a warning.
[[nodiscard]] std::optional<Problem> check_markup(const Language& language, std::string_view before,
                                                  const ChangeSet& change);

}  // namespace stet::outline
