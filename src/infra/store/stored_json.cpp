#include "infra/store/stored_json.h"

#include "core/base/utf8.h"

namespace stet::store {
namespace {

/// Starts a string in which each further character stands for one byte.
constexpr std::string_view kBytesPrefix{"\0bytes:", 7};

void for_each_string(json::value& value, void (*change)(json::string&)) {
  if (json::string* text = value.if_string()) change(*text);
  if (json::array* items = value.if_array()) {
    for (json::value& item : *items) for_each_string(item, change);
  }
  if (json::object* members = value.if_object()) {
    for (auto& member : *members) for_each_string(member.value(), change);
  }
}

void escape_bytes(json::string& text) {
  const std::string_view bytes = text;
  if (is_valid_utf8(bytes) && !bytes.starts_with(kBytesPrefix)) return;
  std::string escaped(kBytesPrefix);
  for (const char byte : bytes) append_utf8(escaped, static_cast<unsigned char>(byte));
  text = escaped;
}

void restore_bytes(json::string& text) {
  const std::string_view escaped = text;
  if (!escaped.starts_with(kBytesPrefix)) return;
  std::string bytes;
  for (std::size_t at = kBytesPrefix.size(); at < escaped.size();) {
    const auto [value, size] = code_point_at(escaped, at);
    bytes += static_cast<char>(value);
    at += size;
  }
  text = bytes;
}

}  // namespace

std::string write_stored_json(json::value value) {
  for_each_string(value, escape_bytes);
  return write_json(value);
}

Result<json::value> parse_stored_json(std::string_view text) {
  json::value value = STET_TRY(parse_json(text));
  for_each_string(value, restore_bytes);
  return value;
}

}  // namespace stet::store
