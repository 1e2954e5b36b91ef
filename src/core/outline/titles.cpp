#include "core/outline/titles.h"

#include <utf8proc.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/outline/headers.h"
#include "core/outline/words.h"
#include "core/text/fold.h"

namespace stet::outline {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// The length of the link target, HTML tag or `{#id}` that opens `text`, or 0.
std::size_t hidden_length(std::string_view text) {
  constexpr std::size_t kLongestHidden = 500;
  text = text.substr(0, kLongestHidden);
  char close = 0;
  if (text.starts_with("](")) close = ')';
  if (text.starts_with("][")) close = ']';
  if (text.starts_with("{#")) close = '}';
  if (text.starts_with('<')) {
    const std::string_view tag = leading_identifier(text.substr(text.starts_with("</") ? 2 : 1));
    if (is_among(tag, "a b i em strong code span img sup sub small kbd br")) close = '>';
  }
  const std::size_t end = close == 0 ? kNowhere : text.find(close, 2);
  return end == kNowhere ? 0 : end + 1;
}

/// The text that a reader sees.
std::string without_markup(std::string_view title) {
  std::string plain;
  bool in_code = false;
  std::size_t last_bracket = kNowhere;
  for (std::size_t at = 0; at < title.size(); ++at) {
    const char c = title[at];
    if (c == '`') {
      in_code = !in_code;
      at += run_of('`', title.substr(at)) - 1;
    } else if (in_code) {
      plain += c;
    } else if (c == '\\' && at + 1 < title.size() && !is_alnum(title[at + 1])) {
      plain += title[++at];
    } else if (const std::size_t hidden = hidden_length(title.substr(at)); hidden > 0) {
      if (c == ']' && last_bracket < plain.size()) plain.erase(last_bracket, 1);
      last_bracket = kNowhere;
      at += hidden - 1;
    } else {
      if (c == '[') last_bracket = plain.size();
      plain += c;
    }
  }
  for (const std::string_view emphasis : {"**", "~~"}) {
    if (plain.find(emphasis) != plain.rfind(emphasis)) plain = replace_all(plain, emphasis, "");
  }
  const bool wrapped = plain.size() > 2 && (plain[0] == '*' || plain[0] == '_') && plain[1] != plain[0];
  return wrapped && plain.back() == plain.front() ? plain.substr(1, plain.size() - 2) : plain;
}

bool is_emoji_part(char32_t c) {
  const bool joins = c == 0x200D || c == 0xFE0E || c == 0xFE0F || c == 0x20E3 || (c >= 0xE0020 && c <= 0xE007F);
  const bool is_symbol = c >= 0x2100 && utf8proc_category(static_cast<utf8proc_int32_t>(c)) == UTF8PROC_CATEGORY_SO;
  return joins || is_symbol || c == 0x2139 || (c >= 0x1F000 && c <= 0x1FAFF);
}

bool is_shortcode(std::string_view word) {
  return word.size() > 2 && word.front() == ':' && word.find(':', 1) == word.size() - 1;
}

std::string folded_words(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size();) {
    const CodePoint point = code_point_at(text, at);
    if (is_emoji_part(point.value)) {
      kept += ' ';
    } else {
      kept += text.substr(at, point.size);
    }
    at += point.size;
  }
  const std::string folded = fold_case(fold(kept));
  auto words = split(folded, ' ');
  std::erase_if(words, [](std::string_view word) { return word.empty() || is_shortcode(word); });
  return join(words, " ");
}

/// The number in a word such as "2.1", "3)", "iv." or "b.", or nothing. A year or a status code is not numbering.
std::string_view number_in(std::string_view word, bool labelled) {
  if (word.starts_with('(')) word.remove_prefix(1);
  const std::string_view number = word.substr(0, word.find_last_not_of(".):") + 1);
  if (number.empty()) return {};
  const bool punctuated = labelled || number.size() < word.size();
  if (is_digit(number.front()) && number.find_first_not_of("0123456789.") == kNowhere) {
    return number.size() <= 2 || number.contains('.') ? number : std::string_view();
  }
  const bool is_letters = (number.size() == 1 && is_alpha(number[0])) || number.find_first_not_of("ivx") == kNowhere;
  return is_letters && punctuated && (labelled || !word.ends_with(':')) ? number : std::string_view();
}

}  // namespace

PlainTitle plain_title(std::string_view title) {
  std::string text = folded_words(without_markup(title));
  const auto words = split(text, ' ');
  const bool labelled = words.size() > 2 && is_among(words[0], "step section part chapter phase appendix");
  const std::size_t at = labelled ? 1 : 0;
  const std::string_view number = words.size() > at + 1 ? number_in(words[at], labelled) : std::string_view();
  if (number.empty()) return {"", std::move(text)};
  const std::size_t first = at + (words.size() > at + 2 && words[at + 1] == "-" ? 2 : 1);
  return {(labelled ? std::string(words[0]) + " " : "") + std::string(number),
          text.substr(span_of(words[first], text).begin)};
}

std::string slug_of(std::string_view title) {
  const std::string plain = without_markup(title);
  const std::string_view text = trim(plain);
  std::string slug;
  for (std::size_t at = 0; at < text.size();) {
    const CodePoint point = code_point_at(text, at);
    if (point.value == ' ' || point.value == '-') {
      slug += '-';
    } else if (is_word_character(point.value) && !is_emoji_part(point.value)) {
      append_utf8(slug, static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(point.value))));
    }
    at += point.size;
  }
  return slug;
}

}  // namespace stet::outline
