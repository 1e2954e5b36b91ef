// The one codec between described structs and JSON. shape.h says how a type is described.
#pragma once
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/shape.h"

namespace stet {

enum class Strictness {
  Closed,  ///< As Typed, and a field that the struct lacks is an error too.
  Typed,   ///< A field of the wrong type, or a required one that is absent, is an error.
  /// Never fails: such a field keeps its default, and such an item of a list is left out. An enum may also be given by
  /// its number, as format 1 stored some, so enumerators are only ever appended.
  Lenient,
};

[[nodiscard]] json::value to_json(const Shape& shape, const void* object);
[[nodiscard]] Result<> from_json(const Shape& shape, const json::value& value, void* object, Strictness strictness);

template <class T>
[[nodiscard]] json::value to_json(const T& object) {
  return to_json(shape_of<T>(), &object);
}

/// The error (Usage) names the field: "the field `edits[2].oldText` is missing, and must be a string".
template <class T>
[[nodiscard]] Result<T> from_json(const json::value& value, Strictness strictness = Strictness::Typed) {
  T object{};
  STET_TRY(from_json(shape_of<T>(), value, &object, strictness));
  return object;
}

/// For what another release stored, and what another program sent that may have more or less than is needed.
template <class T>
[[nodiscard]] T from_json_leniently(const json::value& value) {
  T object{};
  (void)from_json(shape_of<T>(), value, &object, Strictness::Lenient);
  return object;
}

}  // namespace stet
