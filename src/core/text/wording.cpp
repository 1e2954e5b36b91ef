#include "core/text/wording.h"

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "core/base/embedded.h"
#include "core/base/strings.h"

namespace stet {
namespace {

/// The rules of one name. A rule goes on over indented lines.
std::span<const std::string_view> rules_named(std::string_view name) {
  static const auto kRules = [] {
    std::map<std::string_view, std::vector<std::string_view>> rules;
    std::string_view* last = nullptr;
    for (const std::string_view line : split(embedded_file("data/phrases.txt").value(), '\n')) {
      if (line.empty() || line.starts_with('#')) continue;
      const std::size_t colon = line.find(": ");
      if (line.starts_with(' ') && last != nullptr) {
        *last = {last->begin(), line.end()};
      } else {
        last = &rules[line.substr(0, colon)].emplace_back(line.substr(colon + 2));
      }
    }
    return rules;
  }();
  return kRules.at(name);
}

bool names_a_file(std::string_view token) {
  const std::size_t dot = token.find('.');
  return dot != std::string_view::npos && dot > 0 && dot + 1 < token.size() && is_alpha(token[dot + 1]) &&
         token[dot - 1] != '.';
}

}  // namespace

Wording::Wording(std::string_view text) {
  ends_in_colon_ = text.substr(0, text.find_last_not_of("*_ ") + 1).ends_with(':');
  bool is_in_code = false;
  for (const std::string_view token : split(text, ' ')) {
    // A name such as `delete` says nothing.
    const bool is_code = is_in_code || token.contains('`');
    is_in_code ^= std::ranges::count(token, '`') % 2 == 1;
    // Emoji and typographic signs start with these bytes.
    bool is_sign = false;
    for (const char c : names_a_file(token) ? "FILE " : is_code ? "CODE " : to_lower(token) + " ") {
      if ((static_cast<unsigned char>(c) & 0xC0) != 0x80) is_sign = c == '\xE2' || c == '\xEF' || c == '\xF0';
      const bool is_letter = is_alpha(c) || (!is_ascii(c) && !is_sign);
      if (is_letter || words_.back() != ' ') words_.push_back(is_letter ? c : ' ');
    }
  }
  size_ = static_cast<std::size_t>(std::ranges::count(words_, ' ')) - 1;
}

bool Wording::is(std::string_view name) const {
  return size_ > 0 && std::ranges::any_of(rules_named(name), [&](std::string_view rule) {
           return std::ranges::all_of(split(rule, '&'),
                                      [&](std::string_view condition) { return meets(trim(condition)); });
         });
}

bool Wording::meets(std::string_view condition) const {
  if (condition.starts_with('!')) return !meets(condition.substr(1));
  if (condition == ":") return ends_in_colon_;
  if (condition.starts_with('<')) return size_ < parse_count(condition.substr(1)).value();
  if (condition.starts_with('='))
    return words_outside(condition.substr(2)) <= parse_count(condition.substr(1, 1)).value();
  return std::ranges::any_of(split(condition, ','), [&](std::string_view phrase) { return has(trim(phrase)); });
}

bool Wording::has(std::string_view phrase) const {
  if (phrase.starts_with('@')) return is(phrase.substr(1));
  // Other scripts join their words, or inflect them.
  if (!is_ascii(phrase.front()) || !is_ascii(phrase.back())) return words_.contains(phrase);
  const bool opens = phrase.starts_with('^');
  const bool ends = phrase.ends_with('$');
  phrase = phrase.substr(opens ? 1 : 0, phrase.size() - (opens ? 1 : 0) - (ends ? 1 : 0));
  for (std::size_t at = words_.find(phrase); at != std::string::npos; at = words_.find(phrase, at + 1)) {
    const std::size_t end = at + phrase.size();
    if (words_[at - 1] == ' ' && words_[end] == ' ' && (!opens || at == 1) && (!ends || end + 1 == words_.size()))
      return true;
  }
  return false;
}

std::size_t Wording::words_outside(std::string_view phrases) const {
  return static_cast<std::size_t>(std::ranges::count_if(split(trim(words_), ' '), [&](std::string_view word) {
    Wording alone("");
    alone.words_.append(word).push_back(' ');
    alone.size_ = 1;
    return !alone.meets(trim(phrases));
  }));
}

}  // namespace stet
