// The syntax check, for the languages that have a grammar and for documents with markup to break. Others have no
// problems.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/outline/language.h"
#include "core/text/change_set.h"

namespace stet::outline {

enum class ProblemKind { SyntaxError, SyntaxUnchecked, RequiredSection, SkippedLevel, BrokenLink };
BOOST_DESCRIBE_ENUM(ProblemKind, SyntaxError, SyntaxUnchecked, RequiredSection, SkippedLevel, BrokenLink)

struct Problem {
  ProblemKind kind = ProblemKind::SyntaxError;
  std::string message;    ///< One lower-case clause: `missing ")"`.
  std::size_t line = 0;   ///< In the text that has the problem: for a change, its result. 0 for the text as a whole.
  std::string line_text;  ///< That line, without its ending, shortened if long.
  /// The check was skipped, or the grammar is not to be trusted with such a text.
  bool warning_only = false;
};

/// What `change` breaks: a block goes from clean to broken, and a parse of the whole result confirms it. A change that
/// leaves its top-level block clean costs a parse of that block only. A text that cannot be parsed gives a warning.
[[nodiscard]] std::optional<Problem> check_syntax(const Language& language, std::string_view before,
                                                  const ChangeSet& change);

}  // namespace stet::outline
