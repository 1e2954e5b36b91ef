#include "frontends/http/typescript.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/base/strings.h"
#include "frontends/operations/fields.h"
#include "frontends/operations/schema.h"

namespace stet::http {
namespace {

/// A browser has a File and an Error of its own.
std::string typescript_name(std::string_view name) {
  return std::string(name == "File" ? "TextFile" : name == "Error" ? "ErrorBody" : name);
}

std::string typescript_type(const json::value& schema);

template <class Spell>
std::string union_of(const json::array& members, Spell spell) {
  return join(operations::list_of(members, spell), " | ");
}

std::string type_called(std::string_view type, const json::value& schema) {
  if (type == "integer") return "number";
  if (type == "object")
    return fmt::format("Record<string, {}>", typescript_type(field(schema, "additionalProperties")));
  if (type != "array") return std::string(type);
  const std::string item = typescript_type(field(schema, "items"));
  return item.contains('|') ? "(" + item + ")[]" : item + "[]";
}

std::string typescript_type(const json::value& schema) {
  if (const auto reference = string_field(schema, "$ref")) {
    return typescript_name(reference->substr(operations::kSchemaPath.size()));
  }
  if (const json::array* choices = field(schema, "enum").if_array()) return union_of(*choices, write_json);
  for (const char* key : {"anyOf", "oneOf"}) {
    if (const json::array* members = field(schema, key).if_array()) return union_of(*members, typescript_type);
  }
  const auto spell = [&](const json::value& type) { return type_called(type.get_string(), schema); };
  const json::value& type = field(schema, "type");
  if (type.is_null()) return "unknown";
  return type.is_array() ? union_of(type.get_array(), spell) : spell(type);
}

std::string declaration_of(const std::string& name, const json::value& schema) {
  const json::object* properties = field(schema, "properties").if_object();
  if (properties == nullptr) return fmt::format("export type {} = {};\n", name, typescript_type(schema));
  const std::vector<std::string> required = strings_field(schema, "required");
  std::string text = fmt::format("export interface {} {{\n", name);
  for (const auto& property : *properties) {
    const std::string_view key = property.key();
    if (const auto note = string_field(property.value(), "description")) text += fmt::format("  /** {} */\n", *note);
    const bool is_optional = std::ranges::count(required, key) == 0;
    text += fmt::format("  {}{}: {};\n", key, is_optional ? "?" : "", typescript_type(property.value()));
  }
  return text + "}\n";
}

}  // namespace

std::string typescript_of(const json::object& openapi) {
  std::string text =
      fmt::format("// The API's JSON, generated from src/frontends/operations by `{}`.\n", kRewriteTypes);
  for (const auto& schema : field(openapi.at("components"), "schemas").get_object()) {
    text += "\n" + declaration_of(typescript_name(schema.key()), schema.value());
  }
  return text;
}

}  // namespace stet::http
