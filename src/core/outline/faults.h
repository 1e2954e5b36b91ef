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

/// Those that the tree itself shows, in document order.
[[nodiscard]] std::vector<Fault> parse_faults(TSNode root, std::string_view text);
/// Those that remain when the grammar's known gaps are allowed for, in document order.
[[nodiscard]] std::expected<std::vector<Fault>, NoTree> faults_in(const Language& language, std::string_view text);

/// Whether the text has tags of Jinja, Helm, ERB or their like that may stand for more than a value.
[[nodiscard]] bool has_template_tags(std::string_view text);

}  // namespace stet::outline
