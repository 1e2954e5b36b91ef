// JSON Schemas, made from Shapes.
#pragma once
#include <string_view>

#include "core/base/json.h"
#include "core/base/shape.h"

namespace stet::operations {

/// In a request, a field is required only if its note says so. In a response, only one that is omitted is optional.
enum class Direction { Request, Response };

inline constexpr std::string_view kSchemaPath = "#/components/schemas/";

/// Writes each struct once, under its name, and refers to it from then on.
class Schemas {
 public:
  [[nodiscard]] json::object of(const Shape& shape, Direction direction);
  /// Every type that was referred to, by name.
  [[nodiscard]] const json::object& named() const { return named_; }

 private:
  json::object named_;
};

/// For a model: short, and in the subset that every provider takes, with no references, unions or bounds.
[[nodiscard]] json::object plain_request_schema(const Shape& shape);

}  // namespace stet::operations
