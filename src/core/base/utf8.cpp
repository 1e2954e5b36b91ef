#include "core/base/utf8.h"

#include <utf8proc.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "core/base/strings.h"

namespace stet {

CodePoint code_point_at(std::string_view text, std::size_t at) {
  if (is_ascii(text[at])) return {static_cast<char32_t>(text[at]), 1};
  utf8proc_int32_t value = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                     static_cast<utf8proc_ssize_t>(text.size() - at), &value);
  if (size <= 0) return {U'\uFFFD', 1};
  return {static_cast<char32_t>(value), static_cast<std::size_t>(size)};
}

CodePoint code_point_before(std::string_view text, std::size_t at) {
  std::size_t begin = at - 1;
  while (begin > 0 && at - begin < 4 && is_continuation_byte(text[begin])) --begin;
  const CodePoint found = code_point_at(text, begin);
  return begin + found.size == at ? found : CodePoint{U'\uFFFD', 1};
}

void append_utf8(std::string& text, char32_t code_point) {
  std::array<char, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point),
                                         reinterpret_cast<utf8proc_uint8_t*>(bytes.data()));
  text.append(bytes.data(), static_cast<std::size_t>(size));
}

bool is_valid_utf8(std::string_view text) {
  constexpr std::uint64_t kHighBits = 0x8080808080808080;
  for (std::size_t at = 0; at < text.size();) {
    if (std::array<std::uint64_t, 4> words{}; at + sizeof words <= text.size()) {
      std::memcpy(words.data(), text.data() + at, sizeof words);
      if (((words[0] | words[1] | words[2] | words[3]) & kHighBits) == 0) {
        at += sizeof words;
        continue;
      }
    }
    while (at < text.size() && is_ascii(text[at])) ++at;
    while (at < text.size() && !is_ascii(text[at])) {
      const std::size_t size = code_point_at(text, at).size;
      if (size == 1) return false;
      at += size;
    }
  }
  return true;
}

bool is_word_character(char32_t code_point) {
  if (code_point < 0x80) return is_alnum(static_cast<char>(code_point)) || code_point == '_';
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

bool is_unspaced_script(char32_t code_point) {
  const auto within = [&](char32_t first, char32_t last) { return code_point >= first && code_point <= last; };
  return code_point >= 0x0E00 && (within(0x0E00, 0x109F) ||  // Thai, Lao, Tibetan, Myanmar
                                  within(0x1780, 0x17FF) ||  // Khmer
                                  within(0x2E80, 0x312F) || within(0x31A0, 0x9FFF) || within(0xF900, 0xFAFF) ||
                                  within(0xFF66, 0xFF9F) || within(0x20000, 0x323AF));
}

bool is_inside_word(std::string_view text, std::size_t at) {
  if (at == 0 || at >= text.size()) return false;
  const auto joins = [](CodePoint side) { return is_word_character(side.value) && !is_unspaced_script(side.value); };
  return joins(code_point_before(text, at)) && joins(code_point_at(text, at));
}

}  // namespace stet
