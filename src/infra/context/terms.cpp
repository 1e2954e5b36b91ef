#include "infra/context/terms.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/text/fold.h"
#include "core/text/lines.h"
#include "core/text/stem.h"

namespace stet::context {
namespace {

constexpr std::size_t kLongestTerm = 64;
constexpr std::size_t kMostQueryTerms = 48;
constexpr std::string_view kStopWords =
    " a about also am an and any are as at be been being but by can could d did do does doing for from had has have "
    "how i if in into is it its just ll m me my of on or our please re s should so some such t than that the their "
    "them then there these they this those to us ve want was way we were what when where which who why will with "
    "would you your ";

/// Korean has gaps, but its particles stick to the word.
bool is_read_in_pairs(char32_t c) { return is_unspaced_script(c) || (c >= 0xAC00 && c <= 0xD7A3); }

std::string folded_term(std::string_view word) {
  const std::string decomposed = fold_case(fold(word));
  std::string term;
  for (std::size_t at = 0; at < decomposed.size();) {
    const CodePoint point = code_point_at(decomposed, at);
    const bool is_accent = point.value >= 0x300 && point.value <= 0x36F;
    if (!is_accent && is_word_character(point.value)) append_utf8(term, point.value);
    at += point.size;
  }
  return term;
}

/// As in "get|User", "HTTP|Server" and "utf8|Decode", but not the plural "URLs".
bool starts_a_part(std::string_view word, std::size_t at) {
  if (at == 0 || !is_upper(word[at])) return false;
  if (!is_upper(word[at - 1])) return true;
  const std::string_view rest = word.substr(at + 1);
  return !rest.empty() && is_lower(rest[0]) && !(rest[0] == 's' && (rest.size() == 1 || !is_lower(rest[1])));
}

class TermWriter {
 public:
  explicit TermWriter(bool for_query) : for_query_(for_query) {}

  std::string read(std::string_view text) && {
    terms_.reserve(text.size());
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t begin = at;
      const Script script = script_at(text, at);
      while (at < text.size() && script_at(text, at) == script) {
        at += is_ascii(text[at]) ? 1 : code_point_at(text, at).size;
      }
      if (script == Script::Spaced) add_identifier(text.substr(begin, at - begin));
      if (script == Script::Paired) add_pairs(text.substr(begin, at - begin));
    }
    return std::move(terms_);
  }

 private:
  enum class Script { None, Spaced, Paired };

  static Script script_at(std::string_view text, std::size_t at) {
    if (!is_ascii(text[at])) return script_of(code_point_at(text, at).value);
    static constexpr auto kAsciiScripts = [] {
      std::array<Script, 128> scripts{};
      for (std::size_t i = 0; i < scripts.size(); ++i) {
        if (const auto c = static_cast<char>(i); is_alnum(c) || c == '_') scripts[i] = Script::Spaced;
      }
      return scripts;
    }();
    return kAsciiScripts[static_cast<unsigned char>(text[at])];
  }

  static Script script_of(char32_t c) {
    if (!is_word_character(c)) return Script::None;
    return is_read_in_pairs(c) ? Script::Paired : Script::Spaced;
  }

  void add_identifier(std::string_view word) {
    if (std::ranges::none_of(word, [](char c) { return c == '_' || is_upper(c); })) return add(word);
    const auto parts = identifier_parts(word);
    for (const std::string_view part : parts) add(part);
    if (parts.size() > 1) add(join(parts, ""));
  }

  void add_pairs(std::string_view run) {
    for (std::size_t at = 0, previous = 0; at < run.size();) {
      const std::size_t end = at + code_point_at(run, at).size;
      if (!for_query_ || end - at == run.size()) add(run.substr(at, end - at));
      if (at > 0) add(run.substr(previous, end - previous));
      previous = at;
      at = end;
    }
  }

  void add(std::string_view word) {
    if (word.size() > kLongestTerm) return;
    if (std::ranges::all_of(word, [](char c) { return is_ascii(c); })) {
      for (const char c : word) terms_.push_back(to_lower(c));
    } else {
      terms_ += folded_term(word);
    }
    terms_.push_back(' ');
  }

  bool for_query_;
  std::string terms_;
};

std::set<std::string> stems_of(std::string_view terms) {
  std::set<std::string> stems;
  for (const std::string_view term : split(terms, ' ')) {
    if (!term.empty()) stems.insert(stem_of(term));
  }
  return stems;
}

}  // namespace

std::vector<std::string_view> identifier_parts(std::string_view word) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0, at = 0; at <= word.size(); ++at) {
    const bool at_gap = at == word.size() || word[at] == '_';
    if (!at_gap && !starts_a_part(word, at)) continue;
    if (begin < at) parts.push_back(word.substr(begin, at - begin));
    begin = at_gap ? at + 1 : at;
  }
  return parts;
}

std::string index_terms(std::string_view text) { return TermWriter(false).read(text); }

std::vector<std::string> query_terms(std::string_view text) {
  const std::string all = TermWriter(true).read(text);
  std::vector<std::string> terms;
  for (const bool keep_stop_words : {false, true}) {
    for (const std::string_view term : split(all, ' ')) {
      if (term.empty() || terms.size() == kMostQueryTerms || std::ranges::find(terms, term) != terms.end()) continue;
      if (keep_stop_words || !is_among(term, kStopWords)) terms.emplace_back(term);
    }
    if (!terms.empty()) break;
  }
  return terms;
}

std::vector<std::string_view> telling_lines(std::string_view text, std::string_view query, std::size_t most) {
  const auto wanted = stems_of(join(query_terms(query), " "));
  std::vector<std::pair<std::ptrdiff_t, std::string_view>> rated;
  for (const std::string_view line : split_lines(text)) {
    const auto stems = stems_of(index_terms(line));
    const bool is_repeat = std::ranges::any_of(rated, [&](const auto& entry) { return entry.second == trim(line); });
    if (stems.empty() || is_repeat) continue;
    const auto shared = std::ranges::count_if(wanted, [&](const auto& stem) { return stems.contains(stem); });
    rated.emplace_back(shared, trim(line));
  }
  std::ranges::stable_sort(rated, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<std::string_view> lines(std::min(most, rated.size()));
  for (std::size_t i = 0; i < lines.size(); ++i) lines[i] = rated[i].second;
  std::ranges::sort(lines, {}, [](std::string_view line) { return line.data(); });
  return lines;
}

}  // namespace stet::context
