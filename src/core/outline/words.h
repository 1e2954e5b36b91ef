// Small lexical helpers that the outliners share.
#pragma once
#include <cstddef>
#include <string_view>

#include "core/base/strings.h"

namespace stet::outline {

constexpr bool is_identifier_byte(char c) { return is_alnum(c) || c == '_' || c == '$' || !is_ascii(c); }

constexpr std::string_view leading_identifier(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && is_identifier_byte(text[size])) ++size;
  return text.substr(0, size);
}

/// How many times `text` repeats `c` at its start.
constexpr std::size_t run_of(char c, std::string_view text) {
  const std::size_t end = text.find_first_not_of(c);
  return end == std::string_view::npos ? text.size() : end;
}

}  // namespace stet::outline
