#include "core/patch/elision.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

constexpr std::size_t kLongestElision = 160;

constexpr std::string_view kWordsForTheRest = "existing rest remaining remainder other previous original more";
constexpr std::string_view kWordsForUnchanged =
    "unchanged unmodified untouched omitted elided truncated snip snipped brevity same";
constexpr std::string_view kWordsForText =
    "code codes file content contents implementation implementations method methods function functions class classes"
    " import imports logic body lines text document section sections config configuration fields properties props"
    " members tests cases routes handlers component components styles rules definitions declarations settings entries"
    " dependencies module script jsx html css setup stuff everything endpoints variables constants paragraphs";
constexpr std::string_view kFillerWords =
    "the of your my all this these and is are as it a for to here go goes keep kept leave left stay stays remain"
    " remains continue continues before above below else no not change changes shown exactly in from follows";

constexpr auto kPhrasesForUnchanged =
    std::to_array<std::string_view>({"unchanged", "omitted", "as before", "as above", "as it was", "stays the same",
                                     "code here", "logic here", "sin cambios", "sem alterações", "inchangé",
                                     "unverändert", "без изменений", "不变", "不變", "省略", "変更なし", "생략"});

constexpr auto kPhrasesForTheRest = std::to_array<std::string_view>(
    {"resto d", "o resto", "el resto", "reste d", "le reste", "restliche", "übrige", "стальн", "其余", "其他", "其它",
     "现有", "原有", "残り", "既存", "その他", "나머지", "기존"});

std::vector<std::string> lower_words(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    for (end = begin; end < text.size() && (is_alnum(text[end]) || text[end] == '_');) ++end;
    if (end > begin) words.push_back(to_lower(text.substr(begin, end - begin)));
  }
  return words;
}

bool opens_with_dots(std::string_view text) { return text.starts_with("...") || text.starts_with("…"); }
bool closes_with_dots(std::string_view text) { return text.ends_with("...") || text.ends_with("…"); }

std::string_view unbracketed(std::string_view text) {
  for (const std::string_view pair : {"**", "__", "()", "[]", "<>", "**"}) {
    if (text.size() > 2 && text.front() == pair[0] && text.back() == pair[1]) {
      text = trim(text.substr(1, text.size() - 2));
    }
  }
  return text;
}

/// Without dots, only a stock phrase counts: "rest of the code remains the same", "existing imports".
bool is_stock_phrase(const std::vector<std::string>& words) {
  const auto count = [&](std::string_view list) {
    return std::ranges::count_if(words, [&](const std::string& word) { return is_among(word, list); });
  };
  const auto has = [&](std::string_view phrase) { return (" " + join(words, " ") + " ").contains(phrase); };
  const auto rest = count(kWordsForTheRest);
  const auto unchanged = count(kWordsForUnchanged);
  const auto text = count(kWordsForText);
  const auto others = std::ssize(words) - rest - unchanged - text - count(kFillerWords);
  if (has(" for brevity ") && (unchanged > 1 || has(" not shown "))) return true;
  if (has(" same as above ") || has(" same as below ")) return text > 0 && others == 0;
  const bool says_unchanged = has(" unchanged ") || has(" the same ") || has(" as before ") || has(" as is ") ||
                              has(" omitted ") || has(" no changes ") || has(" unmodified ");
  if (says_unchanged && others == 0) return true;
  if (says_unchanged && rest > 0 && (text > 0 || has(" rest of ")) && others <= 2) return true;
  const bool ends_unchanged =
      words.back() == "unchanged" || (words.back() == "same" && count(" remains remain stays stay ") > 0);
  if (ends_unchanged && text > 0 && others <= 1) return true;
  return text > 0 && ((others == 0 && count(" existing rest ") > 0) || (others <= 1 && has(" keep existing ")) ||
                      (others <= 1 && rest > 0 && (has(" goes here ") || has(" go here "))));
}

Elision elision_in_words(std::string_view text, bool is_comment) {
  const std::string_view inner = unbracketed(text);
  const bool opens = opens_with_dots(inner);
  const bool closes = closes_with_dots(inner);
  const bool bracketed = inner.size() != text.size();
  if (!is_comment && !opens && !bracketed) return Elision::None;
  if (opens && inner.find_first_not_of(". …") == std::string_view::npos) return Elision::Bare;
  // A spread, as in `...rest,` and `[...existing]`.
  if (!is_comment && opens && !closes && !inner.starts_with("... ") && !inner.starts_with("…")) return Elision::None;
  if (opens && closes) return Elision::Worded;
  const std::string phrase = to_lower(inner);
  const auto has = [&](std::string_view part) { return phrase.contains(part); };
  constexpr std::size_t kLongestForeignElision = 64;
  if (is_comment && inner.size() <= kLongestForeignElision && std::ranges::any_of(kPhrasesForTheRest, has) &&
      (opens || std::ranges::any_of(kPhrasesForUnchanged, has))) {
    return Elision::Worded;
  }
  const auto words = lower_words(inner);
  if (words.empty()) return Elision::None;
  const auto any = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
  };
  if (!is_comment && inner.find_first_of("=;{\"'") != std::string_view::npos) return Elision::None;
  if (!is_comment && !opens && !closes) {
    return words.size() > 2 && is_stock_phrase(words) ? Elision::Worded : Elision::None;
  }
  const bool names_the_rest = any(kWordsForTheRest) || any(kWordsForUnchanged) || any("keep etc");
  if (opens && is_comment && !names_the_rest && words.size() <= 3 && any(kWordsForText)) return Elision::Worded;
  if (opens && names_the_rest && words.size() <= (is_comment ? 12U : 6U)) return Elision::Worded;
  const bool leads = is_among(words.front(), kWordsForTheRest) || any("existing unchanged omitted");
  if (closes && leads && words.size() <= 8) return Elision::Worded;
  return is_stock_phrase(words) ? Elision::Worded : Elision::None;
}

}  // namespace

std::optional<std::string_view> comment_text(std::string_view line) {
  static constexpr std::array<std::array<std::string_view, 2>, 16> kSyntaxes = {{{"{/*", "*/}"},
                                                                                 {"/*", "*/"},
                                                                                 {"<!--", "-->"},
                                                                                 {"{{!", "}}"},
                                                                                 {"{#", "#}"},
                                                                                 {"(*", "*)"},
                                                                                 {"{-", "-}"},
                                                                                 {"<%#", "%>"},
                                                                                 {"\"\"\"", "\"\"\""},
                                                                                 {"//", ""},
                                                                                 {"#", ""},
                                                                                 {"-- ", ""},
                                                                                 {";", ""},
                                                                                 {"%", ""},
                                                                                 {".. ", ""},
                                                                                 {"REM ", ""}}};
  line = trim(line);
  if (line.starts_with("#[") || line.starts_with("#![")) return std::nullopt;  // An attribute of Rust or PHP.
  for (const auto& [open, close] : kSyntaxes) {
    if (line.size() < open.size() + close.size() || !line.starts_with(open) || !line.ends_with(close)) continue;
    line = line.substr(open.size(), line.size() - open.size() - close.size());
    while (line.starts_with(open.back())) line.remove_prefix(1);
    return trim(line);
  }
  return std::nullopt;
}

Elision elision_of(std::string_view line) {
  line = trim(line);
  if (line.empty() || line.size() > kLongestElision) return Elision::None;
  // A Markdown heading such as "## Existing code" is no comment.
  if (line.starts_with("##") && !line.contains("...")) return Elision::None;
  if (line.starts_with("* ...")) return elision_in_words(line.substr(2), false);
  const auto comment = comment_text(line);
  return elision_in_words(comment.value_or(line), comment.has_value());
}

bool hints_at_elision(std::string_view line, bool in_prose) {
  line = trim(line);
  if (line.empty() || line.size() > kLongestElision) return false;
  if (line.contains(R"("...":)")) return true;
  const std::string_view code = trim(line.substr(0, line.find(" #")));
  const bool is_stub = (code.contains("def ") || code.starts_with("class ")) && code.ends_with(": ...");
  if (!in_prose && (is_stub || (code != line && (code == "..." || code == "pass")))) return true;
  const auto comment = in_prose && !line.starts_with("<!--") ? std::nullopt : comment_text(line);
  const std::string_view text = unbracketed(comment.value_or(line));
  const bool is_aside = in_prose && (text.size() < line.size() || opens_with_dots(line)) && !line.contains("](");
  if (!comment && !is_aside) return false;
  if (opens_with_dots(text) || elision_of(line) == Elision::Worded) return true;
  const auto words = lower_words(text);
  const std::string phrase = to_lower(text);
  const auto has = [&](std::string_view part) { return phrase.contains(part); };
  if (words.size() > 8) return false;
  return (comment && !words.empty() && is_among(words.front(), "existing rest remaining previous your")) ||
         std::ranges::any_of(kPhrasesForUnchanged, has) || (comment && std::ranges::any_of(kPhrasesForTheRest, has));
}

std::optional<InlineElision> inline_elision(std::string_view line) {
  line = trim_end(line);
  if (line.size() > 4 * kLongestElision || comment_text(line)) return std::nullopt;
  static constexpr std::array<std::array<std::string_view, 2>, 7> kForms = {
      {{"{/*", "*/}"}, {"/*", "*/"}, {"<!--", "-->"}, {" //", ""}, {" #", ""}, {"{ ...", "}"}, {"{...", "}"}}};
  for (const auto& [open, close] : kForms) {
    const std::size_t at = line.find(open);
    const std::size_t stop =
        close.empty() ? line.size() : line.find(close, at == std::string_view::npos ? at : at + open.size());
    if (at == std::string_view::npos || stop == std::string_view::npos) continue;
    const bool keeps_braces = open.starts_with('{');
    const Span note = keeps_braces ? Span{at + 1, stop + close.size() - 1} : Span{at, stop + close.size()};
    const std::string_view before = trim_end(line.substr(0, note.begin));
    const bool in_string =
        std::ranges::any_of("\"'`", [&](char quote) { return std::ranges::count(before, quote) % 2 == 1; });
    const bool has_dots = note.in(line).contains("..") || note.in(line).contains("…");
    const Elision kind = elision_of(note.in(line));
    // `x = 1  # unchanged` remarks on its own line.
    if (in_string || is_blank(before) || kind == Elision::None || (close.empty() && !has_dots)) continue;
    return InlineElision{before, trim(line.substr(note.end)), kind};
  }
  return std::nullopt;
}

std::optional<std::string_view> find_elision(std::string_view new_text, std::string_view old_text) {
  for (const std::string_view line : split_lines(new_text)) {
    const auto inside = inline_elision(line);
    if ((inside ? inside->kind : elision_of(line)) == Elision::Worded && !old_text.contains(trim(line))) {
      return trim(line);
    }
  }
  return std::nullopt;
}

bool is_removal_note(std::string_view line) {
  const auto comment = comment_text(line);
  if (!comment || !opens_with_dots(unbracketed(*comment))) return false;
  return std::ranges::any_of(lower_words(*comment),
                             [](const std::string& word) { return is_among(word, "remove removed delete deleted"); });
}

}  // namespace stet::patch
