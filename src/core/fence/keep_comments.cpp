#include "core/fence/keep_comments.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/anchor/scan.h"
#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/grammars.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

struct Delimiters {
  std::string_view open;
  std::string_view close;  ///< Empty if the line's end closes it.
};

/// Of any language, since one file may hold several, as Vue's and PHP's do.
constexpr auto kAnyComment = std::to_array<Delimiters>({
    {"<!--", "-->"}, {"{/*", "*/}"}, {"/*", "*/"},  {"(*", "*)"}, {"{#", "#}"}, {"{-", "-}"},
    {"<#", "#>"},    {"<%#", "%>"},  {"{{!", "}}"}, {"@*", "*@"}, {"//"},       {"#"},
    {"--"},          {";"},          {"%"},         {".. "},      {"::"},       {"REM "},
    {"rem "},        {"\" "},        {"' "},        {"! "},
});
/// In Markdown most of those are headings, rules or plain text.
constexpr auto kMarkdownComment =
    std::to_array<Delimiters>({{"<!--", "-->"}, {"{/*", "*/}"}, {"%%", "%%"}, {"[//]:"}, {"[comment]:"}});

std::vector<Span> keep_phrases(std::string_view text) {
  constexpr std::size_t kLongestPhrase = 32;
  std::vector<Span> phrases;
  for (const std::string_view eep : {"eep", "EEP"}) {
    for (auto tail = anchor::find_bytes(text, eep, 1); tail != std::string_view::npos;
         tail = anchor::find_bytes(text, eep, tail + 1)) {
      const std::size_t at = tail - 1;
      if (text[at] != 'k' && text[at] != 'K') continue;
      if (at > 0 && (is_alnum(text[at - 1]) || text[at - 1] == '_')) continue;
      const std::string words = shortened(text.substr(at, 2 * kLongestPhrase), kLongestPhrase);
      if (!to_lower(words).contains("as")) continue;
      static const Regex kPhrase(R"((?i)^keep[\h_\p{Pd}]*((this|it)[\h_\p{Pd}]+)?as[\h_\p{Pd}]*(it\h)?is(?![\w]))");
      if (const auto found = kPhrase.search(words)) phrases.push_back({at, at + (*found)[0].size()});
    }
  }
  std::ranges::sort(phrases);
  return phrases;
}

/// "# NOTE: keep as is" locks, and so does "// Do not edit. KEEP AS-IS". "// otherwise keep as is" only explains.
bool is_an_order(std::string_view lead, std::string_view phrase) {
  if (std::ranges::none_of(lead, is_alnum)) return true;
  lead = trim(lead.substr(std::ranges::find_if(lead, is_alnum) - lead.begin()));
  if (std::ranges::none_of(phrase, is_lower)) return !is_alnum(lead.back()) && lead.back() != '`' && lead.back() != '"';
  return lead.ends_with(':') && !lead.contains(' ');
}

/// Its files hold other languages too, or it has no line comments, so that people borrow some.
bool may_have_any_comment(const outline::Language& language) {
  return language.structure != outline::Structure::Grammar || language.line_comment.empty() ||
         !language.traits.grammar->nodes.foreign.empty();
}

class KeepReader {
 public:
  explicit KeepReader(const outline::OutlinedText& file) : file_(file), text_(file.text()) {}

  std::optional<KeepComment> around(Span phrase) {
    const Span line = line_around(text_, phrase.begin);
    const auto opener = opener_before(phrase.begin, line);
    if (!opener) return in_comment_block(phrase, line);
    const auto [at, close] = *opener;
    if (!is_an_order(Span{std::max(at.end, line.begin), phrase.begin}.in(text_), phrase.in(text_))) return std::nullopt;
    const std::size_t closer = close.empty() ? std::string_view::npos : text_.find(close, phrase.end);
    const std::size_t end = closer == std::string_view::npos ? line.end : closer + close.size();
    const Span lines = whole_lines(text_, {at.begin, end});
    const std::string_view reason = trim(Span{phrase.end, std::min(closer, line.end)}.in(text_));
    return KeepComment{lines,
                       !is_blank(Span{lines.begin, at.begin}.in(text_)) || !is_blank(Span{end, lines.end}.in(text_)),
                       std::string(trim(reason.substr(reason.starts_with(':') || reason.starts_with("- ") ? 1 : 0)))};
  }

 private:
  struct Opener {
    Span at;
    std::string_view close;
  };

  /// Such as AsciiDoc's `////` or Org's `#+begin_comment`, whose lines have no sign of their own.
  [[nodiscard]] std::optional<KeepComment> in_comment_block(Span phrase, Span line) const {
    if (file_.language().structure != outline::Structure::Prose) return std::nullopt;
    const outline::Block* block = file_.outline().innermost_around(phrase);
    if (block != nullptr && block->kind == outline::BlockKind::Section && phrase.end <= block->own_begin) {
      line.end = block->own_begin;
    } else if (block != nullptr && block->kind == outline::BlockKind::Comment) {
      line.end = block->span.end;
    } else {
      return std::nullopt;
    }
    if (!is_an_order(Span{line.begin, phrase.begin}.in(text_), phrase.in(text_))) return std::nullopt;
    return KeepComment{{block->span.begin, line.end}, false, {}};
  }

  /// The comment that `offset` lies in: one that opens its line, one still open from above, or one after code.
  std::optional<Opener> opener_before(std::size_t offset, Span line) {
    const outline::Language& language = file_.language();
    std::vector<Delimiters> forms = {{language.comment_open, language.comment_close}, {language.line_comment}};
    if (language.structure == outline::Structure::Markdown && !is_among_code(file_.outline(), offset)) {
      forms.assign(kMarkdownComment.begin(), kMarkdownComment.end());
    } else if (may_have_any_comment(language)) {
      forms.insert(forms.end(), kAnyComment.begin(), kAnyComment.end());
    } else {
      forms.insert(forms.begin(), {"{/*", "*/}"});
    }
    std::erase_if(forms, [](const Delimiters& form) { return form.open.empty(); });
    const std::string_view above = text_.substr(0, offset);
    const std::size_t indent = line.begin + indent_of(line.in(text_)).size();
    for (const auto& [open, close] : forms) {
      if (above.substr(indent).starts_with(open) && !is_literal(indent))
        return Opener{{indent, indent + open.size()}, close};
    }
    for (const auto& [open, close] : forms) {
      const std::size_t at = above.rfind(open);
      if (at == std::string_view::npos) continue;
      const bool may_trail = open == language.line_comment || open == "//" || open == "#" || open == ";";
      const auto is_set_off = [sign = open](char before) { return sign == "%" ? before != '\\' : is_space(before); };
      const bool is_open =
          close.empty() ? at > indent && is_set_off(text_[at - 1]) && may_trail
                        : open != close && !above.substr(at).contains(close) && text_.substr(offset).contains(close);
      if (is_open && !is_literal(at)) return Opener{{at, at + open.size()}, close};
    }
    return std::nullopt;
  }

  bool is_literal(std::size_t offset) {
    if (!literals_) literals_.emplace(file_.language(), text_);
    return literals_->contain(offset);
  }

  const outline::OutlinedText& file_;
  std::string_view text_;
  std::optional<outline::Literals> literals_;
};

}  // namespace

bool is_among_code(const outline::Outline& outline, std::size_t offset) {
  const outline::Block* block = outline.innermost_around({offset, offset});
  while (block != nullptr && block->kind != outline::BlockKind::Fence &&
         block->kind != outline::BlockKind::FrontMatter) {
    block = outline.parent_of(*block);
  }
  return block != nullptr;
}

std::vector<KeepComment> keep_comments(const outline::OutlinedText& file) {
  std::vector<KeepComment> comments;
  KeepReader reader(file);
  for (const Span phrase : keep_phrases(file.text())) {
    if (!comments.empty() && phrase.begin < comments.back().lines.end) continue;
    if (auto comment = reader.around(phrase)) comments.push_back(std::move(*comment));
  }
  return comments;
}

}  // namespace stet::fence
