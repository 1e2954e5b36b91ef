// Attributes, annotations and decorators, known by their look.
#pragma once
#include <string_view>

#include "core/outline/language.h"

namespace stet::outline {

/// `code` without the annotations that it begins with. Empty if it is nothing else, or if the last does not close.
[[nodiscard]] std::string_view without_annotations(const Language& language, std::string_view code);
/// Whether `code` begins with one of Traits::preambles.
[[nodiscard]] bool is_preamble(const Language& language, std::string_view code);

}  // namespace stet::outline
