// How unlikely it is that a name means one definition, when no types are known. Pure.
#pragma once
#include <string_view>

#include "jobs/review/input/names.h"

namespace stet::review {

/// Each sign adds its cost.
namespace doubt {
inline constexpr int kOverrides = -5;
inline constexpr int kNamedReceiver = -3;  ///< What stands before the dot is called after the type: `headers.get`.
inline constexpr int kImported = -1;       ///< The file imports that very name, or has it after its module.
inline constexpr int kCalled = -1;         ///< It is called, and not just named, as a type is in a signature.
inline constexpr int kStranger = 1;        ///< The file lies elsewhere, and names neither the type nor the module.
inline constexpr int kOtherShape = 2;      ///< A bare member, a function after some object's dot, a part of a path.
inline constexpr int kOwnDefinition = 2;   ///< The file defines that name itself, for something else.
inline constexpr int kNoCode = 3;          ///< A comment, a string or a document.
inline constexpr int kOtherLanguage = 3;
}  // namespace doubt

/// What tells that a file means this symbol: its type, or else its module.
[[nodiscard]] std::string_view qualifier_of(const Symbol& symbol);

/// From the file that has the name, as a whole.
[[nodiscard]] int doubt_of_file(const Symbol& symbol, std::string_view path, bool has_qualifier);
/// From the line that has it.
[[nodiscard]] int doubt_of_line(const Symbol& symbol, std::string_view path, std::string_view line);

}  // namespace stet::review
