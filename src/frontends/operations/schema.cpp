#include "frontends/operations/schema.h"

#include <boost/core/demangle.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "frontends/operations/critique.h"
#include "frontends/operations/edits.h"
#include "frontends/operations/failure.h"
#include "frontends/operations/proposals.h"
#include "frontends/operations/reviews.h"
#include "frontends/operations/status.h"

namespace stet::operations {
namespace {

/// A struct goes by its name in C++, and another type by none, except for these.
constexpr auto kSchemaNames = std::to_array<std::pair<ShapeRef, std::string_view>>({
    {shape_of<ErrorBody>, "Error"},
    {shape_of<GadflyAction>, "GadflyAction"},
    {shape_of<gadfly::RuleListing>, "GadflyRule"},
    {shape_of<std::vector<HeldBackChange>>, "HeldBack"},
    {shape_of<DiffHunk>, "Hunk"},
    {shape_of<StatsGroup>, "MeasureGroup"},
    {shape_of<StatsTable>, "MeasureTable"},
    {shape_of<Measures>, "Measures"},
    {shape_of<std::vector<Message>>, "Messages"},
    {shape_of<Verdict>, "Verdict"},
});

/// What a type may hold, if its stand-in is any JSON.
constexpr auto kAlternatives = std::to_array<std::pair<ShapeRef, ShapeRef>>({
    {shape_of<GadflyAction>, shape_of<AnnotateAction>},
    {shape_of<GadflyAction>, shape_of<ClearAction>},
    {shape_of<Loose<bool>>, shape_of<bool>},
    {shape_of<Loose<std::size_t>>, shape_of<std::size_t>},
    {shape_of<Loose<std::string>>, shape_of<std::string>},
});

std::string schema_name(const Shape& shape) {
  for (const auto& [named, name] : kSchemaNames) {
    if (&named() == &shape) return std::string(name);
  }
  if (shape.kind != Shape::Kind::Object) return {};
  const std::string qualified = boost::core::demangle(shape.type->name());
  return qualified.substr(qualified.rfind(':') + 1);
}

json::object typed(std::string_view type) { return {{"type", type}}; }

json::object or_null(json::object schema) {
  if (schema.contains("type") && !schema.contains("enum")) {
    schema["type"] = json::array{schema["type"], "null"};
    return schema;
  }
  return {{"anyOf", json::array{std::move(schema), typed("null")}}};
}

class SchemaWalker {
 public:
  /// Without `named`, the schema is a plain one.
  SchemaWalker(Direction direction, json::object* named) : direction_(direction), named_(named) {}

  json::object reference_to(const Shape& shape) {
    json::object schema = definition_of(shape);
    const std::string name = named_ != nullptr ? schema_name(shape) : "";
    if (name.empty()) return schema;
    if (named_->emplace(name, schema).first->value() != schema) throw std::logic_error("two schemas are named " + name);
    return {{"$ref", std::string(kSchemaPath) + name}};
  }

 private:
  json::object definition_of(const Shape& shape) {
    switch (shape.kind) {
      case Shape::Kind::Boolean:
        return typed("boolean");
      case Shape::Kind::Integer:
        return typed("integer");
      case Shape::Kind::Count:
        return named_ == nullptr ? typed("integer") : json::object{{"type", "integer"}, {"minimum", 0}};
      case Shape::Kind::Number:
        return typed("number");
      case Shape::Kind::Text:
        return typed("string");
      case Shape::Kind::Choice:
        return choice_of(shape);
      case Shape::Kind::AnyJson:
        return {};
      case Shape::Kind::AnyObject:
        return typed("object");
      case Shape::Kind::Optional:
        return direction_ == Direction::Request ? reference_to(shape.item()) : or_null(reference_to(shape.item()));
      case Shape::Kind::List:
        return {{"type", "array"}, {"items", reference_to(shape.item())}};
      case Shape::Kind::Map:
        return {{"type", "object"}, {"additionalProperties", reference_to(shape.item())}};
      case Shape::Kind::Object:
        return object_of(shape);
      case Shape::Kind::Stand:
        return stand_in_of(shape);
    }
    std::unreachable();
  }

  static json::object choice_of(const Shape& shape) {
    json::array names;
    for (const std::string_view name : shape.choices) {
      if (!name.empty()) names.emplace_back(name);  // The empty one says that none was chosen.
    }
    return {{"type", "string"}, {"enum", std::move(names)}};
  }

  json::object stand_in_of(const Shape& shape) {
    json::array alternatives;
    for (const auto& [holder, alternative] : kAlternatives) {
      if (&holder() == &shape) alternatives.emplace_back(reference_to(alternative()));
    }
    if (alternatives.empty()) return reference_to(shape.item());
    if (alternatives.size() == 1) return alternatives.front().get_object();
    return {{"oneOf", std::move(alternatives)}};
  }

  json::object object_of(const Shape& shape) {
    json::object properties;
    json::array required_keys;
    // The required fields come first, since a model writes them in this order.
    for (const bool needed : {true, false}) {
      for (const Field& member : shape.fields) {
        if (is_required(member) != needed) continue;
        properties[member.key()] = property_of(member);
        if (needed) required_keys.emplace_back(member.key());
      }
    }
    json::object schema{{"type", "object"}, {"properties", std::move(properties)}};
    if (!required_keys.empty()) schema["required"] = std::move(required_keys);
    return schema;
  }

  json::object property_of(const Field& member) {
    const Shape& shape = member.shape();
    const bool never_null = shape.kind == Shape::Kind::Optional && member.note.presence == Presence::OmitEmpty;
    json::object schema = reference_to(never_null ? shape.item() : shape);
    if (!member.note.description.empty()) schema["description"] = member.note.description;
    return schema;
  }

  [[nodiscard]] bool is_required(const Field& member) const {
    return direction_ == Direction::Request ? member.note.presence == Presence::Required
                                            : member.note.presence != Presence::OmitEmpty;
  }

  Direction direction_;
  json::object* named_;
};

}  // namespace

json::object Schemas::of(const Shape& shape, Direction direction) {
  return SchemaWalker(direction, &named_).reference_to(shape);
}

json::object plain_request_schema(const Shape& shape) {
  return SchemaWalker(Direction::Request, nullptr).reference_to(shape);
}

}  // namespace stet::operations
