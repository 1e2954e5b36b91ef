#include "core/patch/elision.h"

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "core/text/wording.h"

namespace stet::patch {
namespace {

constexpr std::size_t kLongestElision = 160;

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

Elision elision_in_words(std::string_view text, bool is_comment) {
  const std::string_view inner = unbracketed(text);
  const bool opens = opens_with_dots(inner);
  const bool closes = closes_with_dots(inner);
  if (!is_comment && !opens && inner.size() == text.size()) return Elision::None;
  if (opens && inner.find_first_not_of(". …") == std::string_view::npos) return Elision::Bare;
  // A spread, as in `...rest,` and `[...existing]`.
  if (!is_comment && opens && !closes && !inner.starts_with("... ") && !inner.starts_with("…")) return Elision::None;
  if (opens && closes) return Elision::Worded;
  if (!is_comment && inner.find_first_of("=;{\"'") != std::string_view::npos) return Elision::None;
  const Wording words(inner);
  const bool is_worded = (words.is("elision") && (is_comment || opens || words.size() > 2)) ||
                         (opens && words.is("elision after dots")) || (closes && words.is("elision before dots"));
  return is_worded ? Elision::Worded : Elision::None;
}

/// The words of a comment, or of an aside in brackets in a document.
std::optional<std::string_view> remark_on(std::string_view line, bool in_prose) {
  if (line.empty() || line.size() > kLongestElision) return std::nullopt;
  const auto comment = in_prose && !line.starts_with("<!--") ? std::nullopt : comment_text(line);
  const std::string_view text = unbracketed(comment.value_or(line));
  const bool is_aside = in_prose && (text.size() < line.size() || opens_with_dots(line)) && !line.contains("](");
  return comment || is_aside ? std::optional(text) : std::nullopt;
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
  const auto text = remark_on(line, in_prose);
  return text && (opens_with_dots(*text) || elision_of(line) == Elision::Worded || Wording(*text).is("hint"));
}

bool may_be_elision(std::string_view line, bool in_prose) {
  const auto text = remark_on(trim(line), in_prose);
  if (!text) return hints_at_elision(line, in_prose) && !line.contains("def ") && !line.contains("class ");
  return hints_at_elision(line, in_prose) || closes_with_dots(*text) || Wording(*text).is("faint hint");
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
  return comment && Wording(*comment).is("removal note");
}

}  // namespace stet::patch
