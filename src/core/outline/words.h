// Small lexical helpers that the outliners share.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/strings.h"
#include "core/text/span.h"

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

/// Whether only indentation comes before `at` on its line.
constexpr bool begins_line(std::string_view text, std::size_t at) {
  const std::size_t last = text.substr(0, at).find_last_not_of(" \t");
  return last == std::string_view::npos || text[last] == '\n' || text[last] == '\r';
}

/// A key as a block's name: without its quotes, and shortened if long.
inline std::string key_name(std::string_view key) {
  constexpr std::size_t kLongest = 200;
  const bool quoted = key.size() >= 2 && (key.front() == '"' || key.front() == '\'') && key.back() == key.front();
  return shortened(quoted ? key.substr(1, key.size() - 2) : key, kLongest);
}

/// A comment that opens after code hides the lines below as a string would.
constexpr std::optional<Span> lines_hidden_by(Span comment, std::string_view text) {
  const std::size_t ending = comment.in(text).find_first_of("\r\n");
  if (ending == std::string_view::npos || begins_line(text, comment.begin)) return std::nullopt;
  return Span{comment.begin + ending, comment.end};
}

}  // namespace stet::outline
