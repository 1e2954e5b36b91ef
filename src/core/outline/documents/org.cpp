// Org. Stars at the margin make a heading wherever they stand, even inside a block, which then lacks its end.
#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/documents/line_scanner.h"
#include "core/outline/words.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace org {
namespace {

/// `[[*Title]]` and `[[Title]]` lead to the same heading.
std::string name_of_label(std::string_view name) { return fold(name.substr(name.starts_with('*') ? 1 : 0)); }

std::string between_signs(std::string_view sign) {
  const std::string escaped = "\\" + std::string(sign);
  return R"((?<![^\s({'"-]))" + escaped + R"((\S(?:.{0,300}?\S)??))" + escaped + R"((?![^\s.,;:!?'")}\[-]))";
}

const InlineMarkup& markup() {
  using enum InlineRule::Is;
  static const InlineMarkup kMarkup(
      {{Literal, between_signs("=")},
       {Literal, between_signs("~")},
       {Literal, R"(\b(src_[\w-]++(?:\[[^\[\]]*+\])?\{[^{}]*+\}))"},
       {Link, R"(\[\[(?!id:)[a-z]++:[^\[\]]*+\]\[([^\[\]]++)\]\])"},
       {Reference, R"(\[\[([^\[\]]++)\](?:\[[^\[\]]*+\])?\])"},
       {Reference, R"(\[(fn:[\w-]++)\])"},
       {Label, R"(\[(fn:[\w-]++):)"},
       {Label, R"(<<<?([^<>]++)>>>?)"},
       {Opaque,
        R"((\[fn::|\[cite[:/][^\[\]]*+\]|\b(?:\w{0,8}cite\w{0,8}|\w{0,4}ref):[\w&][\w&:,;-]*+|[<\[]\d{4}-\d\d-\d\d[^<>\[\]]*+[>\]]))"},
       {Opaque, R"((\\\(.{0,1000}?\\\)|\\\[.{0,1000}?\\\]|\$\$[^$]++\$\$|(?<![\w$])\$[^\s$][^$]*+(?<=\S)\$(?!\w)))"},
       {Opaque, R"((\\[a-zA-Z]++(?:\{[^{}]*+\})*+|\{\{\{[^{}]++\}\}\}|@@\w++:[^@]*+@@|\[[ X-]\]|\[\d*+(?:/\d*+|%)\]))"},
       {Opaque, between_signs("+")},
       {Strong, between_signs("*")},
       {Strong, between_signs("_")},
       {Emphasis, between_signs("/")}},
      name_of_label);
  return kMarkup;
}

std::size_t level_of(std::string_view line) {
  const std::size_t stars = run_of('*', line);
  return line.substr(stars).starts_with(' ') ? stars : 0;
}

/// Without its keyword, priority and tags. `words` is what follows the stars.
std::string_view title_in(std::string_view words, const Ranks& keywords) {
  words = trim(words);
  const std::string_view first = words.substr(0, words.find_first_of(" \t"));
  if (is_among(first, "TODO DONE") || std::ranges::find(keywords, first) != keywords.end()) {
    words = trim_start(words.substr(first.size()));
  }
  if (words.starts_with("[#") && words.substr(0, 5).contains(']'))
    words = trim_start(words.substr(words.find(']') + 1));
  const std::string_view last = words.substr(words.find_last_of(" \t") + 1);
  const auto is_tag = [](char c) { return is_identifier_byte(c) || std::string_view(":@#%").contains(c); };
  const bool has_tags =
      last.size() > 2 && last.front() == ':' && last.back() == ':' && std::ranges::all_of(last, is_tag);
  return has_tags ? trim_end(words.substr(0, words.size() - last.size())) : words;
}

/// The lower-case name and the value of `#+NAME: value`.
std::optional<std::pair<std::string, std::string_view>> keyword_in(std::string_view line) {
  const std::size_t colon = line.starts_with("#+") ? line.find_first_of(": ") : std::string_view::npos;
  if (colon == std::string_view::npos || line[colon] != ':') return std::nullopt;
  return std::pair(to_lower(line.substr(2, colon - 2)), trim(line.substr(colon + 1)));
}

bool is_planning(std::string_view line) {
  return is_among(line.substr(0, line.find(':')), "SCHEDULED DEADLINE CLOSED CLOCK") && line.contains(':');
}

bool opens_drawer(std::string_view line) {
  return equals_ignoring_case(line, ":PROPERTIES:") || equals_ignoring_case(line, ":LOGBOOK:");
}

bool opens_with(std::string_view line, char sign) {
  return line.starts_with(sign) && (line.size() == 1 || is_space(line[1]));
}

std::size_t marker_size(std::string_view line) {
  const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(line, is_digit) - line.begin());
  const std::string_view rest = line.substr(digits);
  const bool is_item = digits > 0 ? opens_with(rest, '.') || opens_with(rest, ')')
                                  : opens_with(rest, '-') || opens_with(rest, '+') || opens_with(rest, '*');
  return is_item ? digits + 1 : 0;
}

class OrgScanner {
 public:
  explicit OrgScanner(std::string_view text) : text_(text), lines_(text), out_(text) {}

  Reading run() && {
    find_keywords();
    while (at_ < lines_.size()) read_line();
    end_words();
    abandon_down_to(0);
    Reading reading = std::move(out_).finish();
    reading.ranks = std::move(keywords_);
    return reading;
  }

 private:
  struct OpenBlock {
    std::string name;
    Span opener;
    std::size_t container;
  };

  void find_keywords() {
    constexpr std::size_t kMostKeywords = 100;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const auto keyword = keyword_in(lines_[i]);
      if (!keyword || !is_among(keyword->first, "todo seq_todo typ_todo")) continue;
      for (const std::string_view word : split(keyword->second, ' ')) {
        const std::string_view name = word.substr(0, word.find_first_of("(|"));
        if (!name.empty() && keywords_.size() < kMostKeywords) keywords_.emplace_back(name);
      }
    }
  }

  /// Stars need a space after them, which a bare line has lost.
  [[nodiscard]] std::size_t level_at(std::size_t line) const {
    return level_of(text_.substr(span_of(lines_[line], text_).begin));
  }

  void read_line() {
    const std::string_view line = trim_start(lines_[at_]);
    const Span span = lines_.span(at_);
    if (line.empty()) {
      end_words();
      if (lines_[++at_].empty()) out_.dedent(0);
      return;
    }
    if (const std::size_t level = level_at(at_); level > 0) return read_heading_line(level);
    const std::size_t indent = lines_.indent(at_);
    const bool is_footnote = lines_[at_].starts_with("[fn:") && line.contains(']');
    const std::size_t marker = lines_[at_] == "*" ? 0 : marker_size(line);
    if (marker > 0 || is_footnote || is_element(line) || indent < words_indent_) end_words();
    if (marker > 0) {
      out_.item({span.begin, span.begin + marker}, indent);
      words_ = Span{span.begin + marker, span.end};
      words_indent_ = indent + 1;
    } else if (words_) {
      words_->end = span.end;
    } else {
      if (!starts_with_folded(line, "#+end_")) out_.dedent(indent);
      if (is_element(line)) return read_element(line, span);
      words_ = span;
      if (is_footnote) begin_footnote(line, span);
    }
    ++at_;
  }

  void begin_footnote(std::string_view line, Span span) {
    const std::size_t close = line.find(']');
    out_.label(span, name_of_label(line.substr(1, close - 1)));
    footnote_ = out_.open(BlockKind::Definition, span, Surveyor::kDelimited, Piece::Role::Trailer);
    words_->begin += close + 1;
  }

  void end_words() {
    if (words_ && !is_blank(words_->in(text_))) {
      out_.paragraph(*words_);
      markup().read(*words_, out_);
    }
    out_.end_paragraph();
    if (footnote_) out_.close(*footnote_);
    words_.reset();
    footnote_.reset();
    words_indent_ = 0;
  }

  void read_heading_line(std::size_t level) {
    end_words();
    abandon_down_to(0);
    const Span head = lines_.span(at_);
    const std::string_view title = title_in(lines_[at_++].substr(level), keywords_);
    out_.heading(head, level, std::string(title));
    out_.label(head, name_of_label(title));
    markup().read(span_of(title, text_), out_);
    out_.end_prose();
  }

  static bool starts_with_folded(std::string_view line, std::string_view start) {
    return equals_ignoring_case(line.substr(0, start.size()), start);
  }

  static bool is_drawer_line(std::string_view line) {
    return line.size() > 2 && line.front() == ':' && leading_identifier(line.substr(1)).size() + 2 == line.size() &&
           line.back() == ':';
  }

  static bool is_rule(std::string_view line) { return line.size() >= 5 && run_of('-', line) == line.size(); }

  static bool is_element(std::string_view line) {
    return line.starts_with("#+") || opens_with(line, '#') || opens_with(line, ':') || line.starts_with('|') ||
           line.starts_with("\\begin{") || is_drawer_line(line) || is_planning(line) || is_rule(line);
  }

  void read_element(std::string_view line, Span span) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    if (starts_with_folded(word, "#+begin_")) return open_block(to_lower(word.substr(8)), span_of(word, text_));
    if (starts_with_folded(word, "#+end_")) return close_block(to_lower(word.substr(6)), span);
    if (line.starts_with("\\begin{")) {
      const std::string_view opener = line.substr(0, line.find('}') + 1);
      if (!opener.empty())
        return read_verbatim(BlockKind::Environment, span_of(opener, text_), "\\end" + std::string(opener.substr(6)));
    }
    if (opens_drawer(line)) return read_drawer(span);
    if (line.starts_with('|') || opens_with(line, ':')) return read_rows(line.front());
    ++at_;
    if (opens_with(line, '#')) {
      out_.comment_text({span.begin + 1, span.end});
      if (trim_start(line.substr(1)) == "Local Variables:") return read_local_variables(span);
      return out_.comment_block(span);
    }
    const auto keyword = keyword_in(line);
    if (!keyword) return out_.leaf(is_rule(line) ? BlockKind::Rule : BlockKind::Definition, span);
    const auto& [name, value] = *keyword;
    const bool leads = is_among(name, "name label caption header plot results") || name.starts_with("attr_");
    out_.leaf(name == "print_bibliography" ? BlockKind::BackMatter : BlockKind::Definition, span,
              leads && !lines_[at_].empty() && level_at(at_) == 0 ? Piece::Role::Lead : Piece::Role::Content);
    if (name == "name" || name == "label") out_.label(span, name_of_label(value));
    if (name == "caption" || name == "title") markup().read(span_of(value, text_), out_);
    out_.end_prose();
  }

  void read_local_variables(Span first) {
    while (opens_with(lines_[at_], '#')) ++at_;
    out_.leaf(BlockKind::Definition, {first.begin, lines_.span(at_ - 1).end}, Piece::Role::Trailer);
  }

  /// A table, or lines of fixed width.
  void read_rows(char sign) {
    const std::size_t first = at_;
    const auto goes_on = [&](std::string_view line) {
      return sign == ':' ? opens_with(line, ':') : line.starts_with('|') || starts_with_folded(line, "#+tblfm:");
    };
    while (goes_on(trim_start(lines_[at_]))) ++at_;
    const Span rows = lines_.span(first, at_);
    out_.leaf(sign == ':' ? BlockKind::Code : BlockKind::Table, rows);
    sign == ':' ? out_.literal(rows) : markup().skim(rows, out_);
  }

  void read_drawer(Span opener) {
    const std::size_t first = at_;
    read_verbatim(BlockKind::Environment, opener, ":end:");
    for (std::size_t i = first; i < at_; ++i) {
      const std::string_view line = trim_start(lines_[i]);
      const std::string value(trim(line.substr(line.find(':', 1) + 1)));
      if (starts_with_folded(line, ":custom_id:")) out_.label(lines_.span(i), "#" + value);
      if (starts_with_folded(line, ":id:")) out_.label(lines_.span(i), "id:" + value);
    }
  }

  void read_verbatim(BlockKind kind, Span opener, const std::string& closer) {
    const auto closes = [&](std::string_view line) {
      return closer.starts_with('\\') ? line.ends_with(closer) : equals_ignoring_case(trim_start(line), closer);
    };
    const std::size_t first = at_;
    while (at_ < lines_.size() && level_at(at_) == 0 && !closes(lines_[at_])) ++at_;
    at_ < lines_.size() && level_at(at_) == 0 ? void(++at_) : out_.unclosed(opener);
    const Span block = span_of(trim_end(lines_.span(first, at_).in(text_)), text_);
    if (kind == BlockKind::Comment) return out_.comment_block(block);
    out_.leaf(kind, block);
    out_.literal(block);
  }

  void open_block(std::string name, Span opener) {
    if (is_among(name, "src example export comment")) {
      return read_verbatim(name == "comment" ? BlockKind::Comment : BlockKind::Fence, opener, "#+end_" + name);
    }
    const BlockKind kind = name == "quote" || name == "verse" ? BlockKind::Quote : BlockKind::Environment;
    ++open_counts_[name];
    open_.push_back({std::move(name), opener, out_.open(kind, lines_.span(at_++))});
  }

  void close_block(const std::string& name, Span closer) {
    ++at_;
    if (open_counts_[name] == 0) {
      out_.unopened(closer);
      return out_.leaf(BlockKind::Definition, closer);
    }
    while (open_.back().name != name) abandon_down_to(open_.size() - 1);
    out_.close(open_.back().container, closer);
    --open_counts_[name];
    open_.pop_back();
  }

  void abandon_down_to(std::size_t size) {
    for (; open_.size() > size; open_.pop_back()) {
      out_.unclosed(open_.back().opener);
      out_.close(open_.back().container);
      --open_counts_[open_.back().name];
    }
  }

  std::string_view text_;
  BareLines lines_;
  Surveyor out_;
  std::size_t at_ = 0;
  std::optional<Span> words_;     ///< The paragraph so far.
  std::size_t words_indent_ = 0;  ///< A line that is indented less ends it.
  std::optional<std::size_t> footnote_;
  std::vector<OpenBlock> open_;
  std::unordered_map<std::string, std::size_t> open_counts_;
  Ranks keywords_;
};

Reading scan(std::string_view text) { return OrgScanner(text).run(); }

std::optional<Header> read_heading(std::string_view text, const Ranks& keywords) {
  const std::size_t level = level_of(text);
  const std::string_view title = title_in(text.substr(level), keywords);
  if ((level == 0 && (title == text || text.starts_with('#'))) || title.empty() ||
      text.find_first_of("\r\n") != std::string_view::npos) {
    return std::nullopt;
  }
  return Header{level, std::string(title), (level == 0 ? "* " : "") + std::string(text)};
}

/// A keyword or tags that the new header spells out replace the old ones.
std::string write_heading(const Header& header, const Ranks& keywords, std::string_view old) {
  std::string_view before;
  std::string_view after;
  for (const std::string_view line : {old, std::string_view(header.spelling)}) {
    const std::string_view words = trim(line.substr(run_of('*', line)));
    const Span title = span_of(title_in(words, keywords), words);
    if (title.begin > 0) before = trim_end(words.substr(0, title.begin));
    if (title.end < words.size()) after = words.substr(title.end);
  }
  std::string heading = std::string(header.level, '*') + " ";
  if (!before.empty()) heading.append(before) += ' ';
  return heading.append(header.title).append(after.starts_with(':') ? " " : "").append(after);
}

/// Dates and drawers, which count only directly below a heading.
std::size_t attached_size(std::size_t /*level*/, std::string_view below) {
  std::size_t size = 0;
  bool in_drawer = false;
  for (const std::string_view line : split_lines(below)) {
    in_drawer = in_drawer || opens_drawer(trim(line));
    if (!in_drawer && !is_planning(trim(line))) break;
    in_drawer = in_drawer && !equals_ignoring_case(trim(line), ":END:");
    size += line.size();
  }
  return in_drawer ? 0 : size;
}

std::string visible_title(std::string_view title) {
  static const Regex kMarkup(
      R"(\[\[(?:[^\[\]]++\]\[)?([^\[\]]++)\]\]|\[\d*+(?:/\d*+|%)\]|(?<!\S)(?|=([^=]++)=|~([^~]++)~|/([^/]++)/)(?!\w))");
  return unmarked(title, kMarkup);
}

}  // namespace
}  // namespace org

constinit const DocumentFormat kOrg = surveyed<org::scan>({.read_heading = org::read_heading,
                                                           .write_heading = org::write_heading,
                                                           .attached_size = org::attached_size,
                                                           .visible_title = org::visible_title,
                                                           .deepest_level = kDeepestSection,
                                                           .title_is_a_heading = false});

}  // namespace stet::outline
