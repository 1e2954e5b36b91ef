#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/syntax.h"
#include "core/text/lines.h"

namespace stet::outline {

[[nodiscard]] inline Problem problem_at(ProblemKind kind, std::string message, std::string_view text,
                                        const LineIndex& index, std::size_t line) {
  constexpr std::size_t kLongestShown = 200;
  const std::string_view shown = without_ending(index.span_of({line, line}).in(text));
  return {kind, std::move(message), line, shortened(shown, kLongestShown)};
}

}  // namespace stet::outline
