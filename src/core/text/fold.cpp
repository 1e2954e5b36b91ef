#include "core/text/fold.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/base/strings.h"
#include "core/base/utf8.h"

namespace stet {
namespace {

const utf8proc_property_t& properties_of(char32_t code_point) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(code_point));
}

bool is_any_space(char32_t code_point) {
  if (code_point < 0x80) return is_space(static_cast<char>(code_point));
  const auto category = properties_of(code_point).category;
  return code_point == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

/// What Unicode's compatibility forms leave alone. 0 if there is no such twin.
char ascii_twin(char32_t code_point) {
  constexpr std::u32string_view kSingleQuotes = U"‘’‚‛′‹›ʼ´";
  constexpr std::u32string_view kDoubleQuotes = U"“”„‟″«»「」『』〝〞〟";
  if (kSingleQuotes.contains(code_point)) return '\'';
  if (kDoubleQuotes.contains(code_point)) return '"';
  if (code_point == U'−' || (code_point >= U'‐' && code_point <= U'―')) return '-';
  if (code_point == U'⁄') return '/';
  if (code_point == U'。') return '.';
  if (code_point == U'、') return ',';
  return is_any_space(code_point) ? ' ' : '\0';
}

/// Keeps the marks on one letter in Unicode's order, whichever was typed first.
void append_in_canonical_order(std::string& folded, char32_t code_point) {
  const auto rank = properties_of(code_point).combining_class;
  std::size_t at = folded.size();
  while (rank > 0 && at > 0 && folded.size() - at < 32) {
    const CodePoint before = code_point_before(folded, at);
    if (properties_of(before.value).combining_class <= rank) break;
    at -= before.size;
  }
  const std::size_t end = folded.size();
  append_utf8(folded, code_point);
  std::rotate(folded.data() + at, folded.data() + end, folded.data() + folded.size());
}

bool is_flag_half(char32_t code_point) { return code_point >= 0x1F1E6 && code_point <= 0x1F1FF; }

bool splits_cluster(std::string_view text, std::size_t at) {
  if (at == 0 || at >= text.size()) return false;
  if (is_ascii(text[at])) return text[at] == '\n' && text[at - 1] == '\r';
  if (is_continuation_byte(text[at])) return true;
  const char32_t before = code_point_before(text, at).value;
  const char32_t after = code_point_at(text, at).value;
  if (is_flag_half(before) && is_flag_half(after)) {
    std::size_t begin = at;
    while (begin > 0 && at - begin < 256 && is_flag_half(code_point_before(text, begin).value)) begin -= 4;
    return (at - begin) % 8 != 0;
  }
  if (before == U'\u200D') return properties_of(after).boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC;
  return !utf8proc_grapheme_break(static_cast<utf8proc_int32_t>(before), static_cast<utf8proc_int32_t>(after));
}

}  // namespace

void append_folded(std::string& folded, char32_t code_point) {
  if (code_point < 0x80) {
    folded += is_any_space(code_point) ? ' ' : static_cast<char>(code_point);
    return;
  }
  if (const char twin = ascii_twin(code_point)) {
    folded += twin;
    return;
  }
  const utf8proc_property_t& properties = properties_of(code_point);
  if (properties.ignorable) return;
  const bool raised_or_lowered =
      properties.decomp_type == UTF8PROC_DECOMP_TYPE_SUPER || properties.decomp_type == UTF8PROC_DECOMP_TYPE_SUB;
  const auto options =
      raised_or_lowered ? UTF8PROC_DECOMPOSE : static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
  std::array<utf8proc_int32_t, 18> parts{};  // The longest decomposition in Unicode.
  const auto count =
      utf8proc_decompose_char(static_cast<utf8proc_int32_t>(code_point), parts.data(), parts.size(), options, nullptr);
  for (const auto part : std::span(parts).first(std::min(static_cast<std::size_t>(count), parts.size()))) {
    const auto character = static_cast<char32_t>(part);
    if (const char twin = character == code_point ? '\0' : ascii_twin(character)) {
      folded += twin;
    } else {
      append_in_canonical_order(folded, character);
    }
  }
}

std::string fold(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    if (is_ascii(text[at]) && !is_space(text[at])) {
      folded += text[at++];
      continue;
    }
    const CodePoint character = code_point_at(text, at);
    const bool repeats_gap = is_any_space(character.value) && (folded.empty() || folded.back() == ' ');
    if (!repeats_gap) append_folded(folded, character.value);
    at += character.size;
  }
  if (folded.ends_with(' ')) folded.pop_back();
  return folded;
}

char32_t fold_case(char32_t code_point) {
  if (code_point < 0x80) return static_cast<char32_t>(to_lower(static_cast<char>(code_point)));
  // By way of the capital, so that both forms of sigma meet.
  return static_cast<char32_t>(utf8proc_tolower(utf8proc_toupper(static_cast<utf8proc_int32_t>(code_point))));
}

std::string fold_case(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    if (is_ascii(text[at])) {
      folded += to_lower(text[at++]);
      continue;
    }
    const CodePoint character = code_point_at(text, at);
    const char32_t lower = fold_case(character.value);
    if (lower == U'ß') {
      folded += "ss";
    } else {
      append_utf8(folded, lower);
    }
    at += character.size;
  }
  return folded;
}

bool is_combining_mark(char32_t code_point) {
  const auto category = properties_of(code_point).category;
  return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

Span trimmed(std::string_view text, Span span) {
  while (span.begin < span.end) {
    const CodePoint first = code_point_at(text, span.begin);
    if (!is_any_space(first.value)) break;
    span.begin = std::min(span.begin + first.size, span.end);
  }
  while (span.begin < span.end) {
    const CodePoint last = code_point_before(text, span.end);
    if (!is_any_space(last.value)) break;
    span.end -= std::min(last.size, span.size());
  }
  return span;
}

Span whole_clusters(std::string_view text, Span span) {
  while (splits_cluster(text, span.begin)) --span.begin;
  while (splits_cluster(text, span.end)) ++span.end;
  return span;
}

}  // namespace stet
