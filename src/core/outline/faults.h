// The places where a text does not parse.
#pragma once
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/language.h"
#include "core/outline/syntax_tree.h"
#include "core/text/span.h"

namespace stet::outline {

struct Fault {
  Span span;
  std::string message;
};

/// The message of a fault that has no one place.
inline constexpr std::string_view kGarbled = "the code cannot be parsed: check its brackets and quotes";

/// In document order.
[[nodiscard]] std::expected<std::vector<Fault>, NoTree> faults_in(const Language& language, std::string_view text);

}  // namespace stet::outline
