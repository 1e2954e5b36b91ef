#include "core/base/shape.h"

#include "core/base/strings.h"

namespace stet {

std::string Field::key() const {
  if (!note.key.empty()) return std::string(note.key);
  std::string camel;
  bool starts_word = false;
  for (const char c : note.member) {
    if (c != '_') camel += starts_word && is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
    starts_word = c == '_';
  }
  return camel;
}

}  // namespace stet
