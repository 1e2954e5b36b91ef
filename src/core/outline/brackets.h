// A second opinion for the grammars that reject valid code: no valid code leaves a bracket without its other half.
#pragma once
#include <string_view>

#include "core/outline/language.h"
#include "core/text/change_set.h"

namespace stet::outline {

/// Whether, outside strings and comments, each kind of bracket closed as often as it opened, and now does not.
[[nodiscard]] bool unpairs_a_bracket(const Language& language, std::string_view before, const ChangeSet& change);

}  // namespace stet::outline
