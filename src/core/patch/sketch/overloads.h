// Where functions may share a name, the name alone does not say which one a sketch means.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/patch/sketch/layout.h"

namespace stet::patch {

/// Marks the functions that are plainly new: the sketch shows their namesakes too, or they call one.
void mark_overloads(std::vector<Piece>& pieces, const Sheet& sheet);
/// A function that the file has once and the piece twice, as when it shows it before and after.
[[nodiscard]] std::optional<std::string> doubled_function(const Piece& piece, const Sheet& sheet);
/// The head of a function that the piece would replace, although it could as well be adding an overload of it.
[[nodiscard]] std::optional<std::size_t> doubtful_overload(const PlacedPiece& placed, const Sheet& sheet);
/// A function of the file that the change would keep, although it adds one of that name to the same scope.
[[nodiscard]] const Definition* defined_twice(const Sheet& sheet, const std::vector<PlacedPiece>& placed,
                                              const ChangeSet& change);

}  // namespace stet::patch
