// Refusals of edits that could not be placed, with all that a model needs to put them right.
#pragma once
#include <span>
#include <string>
#include <string_view>

#include "core/anchor/line_match.h"
#include "core/patch/placing/draft.h"

namespace stet::patch {

[[nodiscard]] std::unexpected<Refusal> refused(RefusalCode code, std::string message, std::string hint);
[[nodiscard]] std::unexpected<Refusal> refused_at(Draft& draft, Span place, RefusalCode code, std::string message,
                                                  std::string hint);
/// Shows the nearest real lines, and the first difference.
[[nodiscard]] std::unexpected<Refusal> no_match(Draft& draft, std::span<const anchor::WantedLine> wanted);
/// Shows every fit with the lines around it, which tell it from the others.
[[nodiscard]] std::unexpected<Refusal> ambiguous(Draft& draft, std::span<const Span> fits, std::string_view also = {});
[[nodiscard]] std::unexpected<Refusal> already_applied(Draft& draft, Span place);
[[nodiscard]] std::unexpected<Refusal> holds_elision(std::string_view line);

/// In quotes, with tabs and invisible characters spelled out.
[[nodiscard]] std::string visible(std::string_view text);

}  // namespace stet::patch
