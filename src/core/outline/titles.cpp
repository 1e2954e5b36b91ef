#include "core/outline/titles.h"

#include <utf8proc.h>

#include <algorithm>

#include "core/anchor/markup.h"
#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/outline/headers.h"
#include "core/outline/words.h"
#include "core/text/dialects.h"
#include "core/text/fold.h"

namespace stet::outline {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

constexpr std::size_t kLongestHidden = 500;

/// `List<String>` and `get <name>` hold no tag, so one that HTML lacks must show by more than its brackets.
bool is_unseen(const MarkupTag& tag, std::string_view rest) {
  return tag.syntax != MarkupTag::Syntax::Element || tag.role != MarkupTag::Role::Opens ||
         is_among(tag.name, "a b i em strong code span img sup sub small kbd br") || tag.attributes.contains('=') ||
         rest.contains("</" + std::string(tag.name) + ">");
}

/// The length of the link target, tag, comment, `{#id}` or footnote mark that opens `text`, or 0.
std::size_t hidden_length(std::string_view text) {
  if (!std::string_view("[]<{% ").contains(text.front())) return 0;
  text = text.substr(0, kLongestHidden);
  if (text.starts_with("](")) return text.find(')', 2) + 1;
  if (text.starts_with("][")) return text.find(']', 2) + 1;
  if (text.starts_with("<!--")) return text.contains("-->") ? text.find("-->") + 3 : 0;
  if (text.front() == ']' || text.front() == ' ') {
    const std::size_t size = text.front() == ']' ? attribute_list_size(text.substr(1)) : block_id_size(text.substr(1));
    return size == 0 ? 0 : size + 1;
  }
  if (const auto tag = read_markup_tag(text)) return is_unseen(*tag, text) ? tag->size : 0;
  if (const auto comment = read_dialect_comment(text)) return comment->end + comment->begin;
  return std::max(attribute_list_size(text), footnote_mark_size(text));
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
    } else if (c == '\\' && attribute_list_size(title.substr(at + 1, kLongestHidden)) > 0) {
      continue;  // MDX needs a heading's `{#id}` escaped.
    } else if (const auto link = read_wikilink(title.substr(at, kLongestHidden))) {
      plain += link->shown.in(title.substr(at));
      at += link->size - 1;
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

/// Also without what only GitHub's anchors keep: images beside words, entities, and emphasis on a part of the title.
std::string visible_words(std::string_view title) {
  if (title.find_first_of("!&*_=") == kNowhere) return without_markup(title);
  static const Regex kImage(R"(!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\]))");
  static const Regex kEmphasis(R"((?<![\w*=])(\*|_|==)(?![\s*_=])([^*_=]*[^\s*_=])\1(?![\w*=]))");
  const auto rewritten = [](const Regex& regex, std::string_view text, auto kept) {
    std::string result;
    std::size_t done = 0;
    for (const auto& match : regex.search_all(text)) {
      result.append(Span{done, span_of(match[0], text).begin}.in(text)).append(kept(match));
      done = span_of(match[0], text).end;
    }
    return result.append(text.substr(done));
  };
  std::string words = without_markup(rewritten(kImage, title, [](const auto&) { return ""; }));
  if (is_blank(words)) words = without_markup(title);
  if (!title.contains('`')) words = rewritten(kEmphasis, words, [](const auto& match) { return match[2]; });
  std::string decoded;
  for (std::size_t at = 0; at < words.size();) {
    const auto entity = anchor::entity_at(words, at);
    entity ? append_utf8(decoded, entity->value) : decoded.push_back(words[at]);
    at += entity ? entity->size : 1;
  }
  return decoded;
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
  // What sets an emoji apart from the words, and a label's colon, are decoration too.
  if (words.size() > 1 && is_among(words.front(), "| - · •")) words.erase(words.begin());
  if (!words.empty() && words.back().size() > 1 && words.back().ends_with(':')) words.back().remove_suffix(1);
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
  std::string text = folded_words(visible_words(title));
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
