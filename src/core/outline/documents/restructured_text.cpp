// reStructuredText as docutils reads it, with Sphinx's roles and directives. Indentation alone says what holds what.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/outline/documents/line_scanner.h"
#include "core/outline/words.h"
#include "core/text/columns.h"
#include "core/text/fold.h"

namespace stet::outline {
namespace rst {
namespace {

/// A shorter underline counts only if it covers its title.
constexpr std::size_t kSureAdornment = 4;

constexpr std::string_view kCodeDirectives =
    "code code-block sourcecode parsed-literal math raw doctest testcode testoutput testsetup ipython graphviz "
    "productionlist jupyter-execute plot";
/// Their prose may start on their first line.
constexpr std::string_view kSpokenDirectives =
    "note warning tip hint important caution danger error attention seealso todo epigraph highlights pull-quote";
/// Their body is prose, as it is in every directive of a domain, such as `py:function`. That of others is left unread.
constexpr std::string_view kProseDirectives =
    "admonition topic sidebar figure container compound only versionadded versionchanged deprecated glossary "
    "function method class attribute data exception module option describe envvar";

std::string name_of_label(std::string_view name) { return fold_case(fold(name)); }

const InlineMarkup& markup() {
  using enum InlineRule::Is;
  static const std::string kStart = R"((?<![^\s:/'"<(\[{\x{80}-\x{10ffff}-]))";
  static const std::string kEnd = R"((?![^\s.,:;!?\\/'")\]}>\x{80}-\x{10ffff}-]))";
  static const InlineMarkup kMarkup({{Unseen, R"((\\.))"},
                                     {Literal, kStart + R"(``(\S.{0,1000}?)(?<=\S)``)" + kEnd},
                                     {Reference, kStart + R"(:(?:std:)?(?:ref|numref):`(?:[^`<]*+<)?([^`>]++)>?`)"},
                                     {Opaque, kStart + R"((:[\w.+:-]{1,60}:`[^`]++`))"},
                                     {Link, kStart + R"(`([^`<]*+)<[^`]*+`__?)"},
                                     {Reference, kStart + R"(`([^`]++)`_(?!_))"},
                                     {Label, kStart + R"(_`([^`]++)`)"},
                                     {Opaque, kStart + R"((`[^`\s][^`]*+`(?:__|:[\w:-]{1,60}:)?))"},
                                     {Reference, kStart + R"(\[([^\[\]\s]{1,80}+)\]_)"},
                                     {Reference, kStart + R"(\|([^\s|][^|]{0,80}+)(?<=\S)\|_{0,2})" + kEnd},
                                     {Reference, kStart + R"(([^\W_](?:[\w.+-]{0,80}[^\W_])?)_)" + kEnd},
                                     {Strong, kStart + R"(\*\*([^\s*][^*]*+)\*\*)"},
                                     {Emphasis, kStart + R"(\*([^\s*][^*]*+)\*)"},
                                     {Unclosed, kStart + R"((``?)(?=[^\s`'")\]>}]))"}},
                                    name_of_label);
  return kMarkup;
}

bool is_adornment(std::string_view line) {
  return !line.empty() && line[0] > ' ' && line[0] < '\x7f' && !is_alnum(line[0]) &&
         run_of(line[0], line) == line.size();
}

bool opens_with(std::string_view line, std::string_view sign) {
  return line.starts_with(sign) && (line.size() == sign.size() || is_space(line[sign.size()]));
}

bool is_bullet(std::string_view line) {
  return opens_with(line, "-") || opens_with(line, "*") || opens_with(line, "+") || opens_with(line, "•");
}

/// The size of a bullet, a number or a field's name, with the spaces after it.
std::size_t marker_size(std::string_view line) {
  static const Regex kMarker(R"(^(?:[-*+•]|\(?(?:\d{1,9}|#|[a-zA-Z]|[ivx]{2,6})[.)]|:[^\s:][^:]{0,200}+:)(?:\h++|$))");
  const auto marker = kMarker.search(line.substr(0, 256));
  return marker ? marker->front().size() : 0;
}

struct Title {
  std::string_view text;  ///< With the spaces that inset it below an overline.
  std::string_view underline;
  std::string_view overline;

  [[nodiscard]] std::size_t line_count() const { return overline.empty() ? 2 : 3; }
  [[nodiscard]] std::string style() const { return std::string(line_count() - 1, underline.front()); }
  [[nodiscard]] bool is_covered() const { return columns_in(text) <= underline.size(); }
};

/// However long its underline is.
std::optional<Title> title_at(const BareLines& lines, std::size_t at) {
  const std::string_view first = lines[at];
  const std::string_view second = lines[at + 1];
  if (first.empty() || second.empty() || is_space(first[0])) return std::nullopt;
  if (is_adornment(first) && is_adornment(lines[at + 2]) && lines[at + 2][0] == first[0]) {
    return Title{second, lines[at + 2], first};
  }
  const bool is_other = is_bullet(first) || opens_with(first, "..") || opens_with(first, ">>>") ||
                        opens_with(first, "|") || (first[0] == ':' && marker_size(first) > 0) ||
                        (is_adornment(first) && first.size() >= kSureAdornment);
  return is_adornment(second) && !is_other ? std::optional(Title{first, second}) : std::nullopt;
}

class RstScanner {
 public:
  explicit RstScanner(std::string_view text) : text_(text), lines_(text), out_(text) {}

  Reading run() && {
    while (at_ < lines_.size()) {
      if (lines_[at_].empty()) {
        ++at_;
      } else if (!read_literal_block() && !read_title()) {
        read_block();
      }
    }
    Reading reading = std::move(out_).finish();
    reading.ranks = std::move(ranks_);
    return reading;
  }

 private:
  /// What holds the lines that are indented further than `margin`.
  struct Scope {
    std::size_t margin = 0;
    std::optional<std::size_t> text_indent;  ///< Until it is known, that of the next block.
    bool unread = false;
  };

  bool read_title() {
    const auto title = title_at(lines_, at_);
    if (!title || (title->underline.size() < kSureAdornment && !title->is_covered())) return false;
    const Span head = lines_.span(at_, at_ + title->line_count());
    if (std::ranges::find(ranks_, title->style()) == ranks_.end()) ranks_.push_back(title->style());
    const auto level = static_cast<std::size_t>(std::ranges::find(ranks_, title->style()) - ranks_.begin()) + 1;
    if (level > std::exchange(level_, level) + 1) {
      out_.fault(head, "a title's underline skips a level: underlines rank in the order of their first use");
    }
    if (!title->is_covered()) out_.fault(head, "an underline is shorter than its title");
    if (!title->overline.empty() && title->overline != title->underline) {
      out_.fault(head, "a title's overline and underline differ");
    }
    scopes_.clear();
    const std::string_view words = trim(title->text);
    out_.heading(head, level, std::string(words));
    out_.label(head, name_of_label(words));
    markup().read(span_of(words, text_), out_);
    out_.end_prose();
    at_ += title->line_count();
    return true;
  }

  /// After a paragraph that ends in `::`.
  bool read_literal_block() {
    const auto margin = std::exchange(literal_margin_, std::nullopt);
    if (!margin || lines_.indent(at_) < *margin) return false;
    const bool is_quoted = lines_.indent(at_) == *margin;
    if (is_quoted && !std::string_view(">$%!").contains(trim_start(lines_[at_]).front())) return false;
    take_code(BlockKind::Code, lines_.span(at_).begin, is_quoted ? next_blank() : end_of_indented(*margin));
    return true;
  }

  void read_block() {
    std::size_t column = lines_.indent(at_);
    std::string_view line = trim_start(lines_[at_]);
    while (!scopes_.empty() && scopes_.back().margin >= column) scopes_.pop_back();
    if (!scopes_.empty() && !scopes_.back().text_indent) scopes_.back().text_indent = column;
    if (column > (scopes_.empty() ? 0 : *scopes_.back().text_indent)) {
      out_.dedent(column);
      out_.open(BlockKind::Quote, lines_.span(at_), column - 1);
      enter(column - 1, column);
    }
    bool follows_marker = false;
    for (std::size_t size = 0; (size = item_marker(line, column)) > 0; follows_marker = true) {
      out_.item(span_of(trim_end(line.substr(0, size)), text_), column);
      const bool sets_indent = line[0] != ':' && size < line.size();
      enter(column, sets_indent ? std::optional(column + columns_in(line.substr(0, size))) : std::nullopt);
      column += columns_in(line.substr(0, size));
      line.remove_prefix(size);
    }
    if (line.empty()) return void(++at_);
    out_.dedent(column);
    const std::size_t begin = span_of(line, text_).begin;
    if (opens_with(line, "..") || opens_with(line, "__")) return read_explicit(line, column);
    if (opens_with(line, ">>>")) return take_code(BlockKind::Code, begin, next_blank());
    if (const std::size_t end = end_of_table(line); end > at_) return take_unread(BlockKind::Table, begin, end);
    if (is_adornment(line) && line.size() >= kSureAdornment) return take_unread(BlockKind::Rule, begin, at_ + 1);
    read_paragraph(begin, column, follows_marker);
  }

  /// "A. Einstein was" opens no list, unless the next line is indented or is an item too.
  [[nodiscard]] std::size_t item_marker(std::string_view line, std::size_t column) const {
    const std::size_t size = marker_size(line);
    const std::string_view next = lines_[at_ + 1];
    if (size == 0 || is_bullet(line) || line[0] == ':' || next.empty()) return size;
    return lines_.indent(at_ + 1) != column || marker_size(trim_start(next)) > 0 ? size : 0;
  }

  void read_paragraph(std::size_t begin, std::size_t column, bool follows_marker) {
    if (follows_marker && !scopes_.back().text_indent) {
      const bool goes_on = !lines_[at_ + 1].empty() && lines_.indent(at_ + 1) > scopes_.back().margin;
      column = goes_on ? lines_.indent(at_ + 1) : scopes_.back().margin + 1;
    }
    const std::size_t first = at_++;
    while (!lines_[at_].empty() && lines_.indent(at_) == column) ++at_;
    Span words{begin, lines_.span(at_ - 1).end};
    const bool is_term = !lines_[at_].empty() && lines_.indent(at_) > column;
    const bool announces_code = words.in(text_).ends_with("::");
    if (is_term && !announces_code) {
      if (at_ == first + 1 && !follows_marker) out_.item(words, column);
      enter(column, std::nullopt);
    }
    out_.paragraph(words);
    if (announces_code) {
      literal_margin_ = column;
      --words.end;
    }
    is_unread() ? markup().skim(words, out_) : markup().read(words, out_);
    out_.end_paragraph();
  }

  /// What opens with two dots: a target, a footnote, a substitution, a directive, or else a comment.
  void read_explicit(std::string_view line, std::size_t column) {
    static const Regex kExplicit(
        R"(^(?:__|\.\.\h++(?:_`([^`]++)`:|_(.+?):(?!\S)|\[([^\]\s]++)\](?!\S)|\|([^|]++)\|\h|([\w.+:-]+?) ?::(?!\S))))");
    const Span first = span_of(line, text_);
    const auto match = kExplicit.search(line);
    if (!match) {
      at_ = line == ".." && lines_[at_ + 1].empty() ? at_ + 1 : end_of_indented(column);
      out_.comment_block({first.begin, lines_.span(at_ - 1).end});
      return out_.comment_text({first.begin + 2, lines_.span(at_ - 1).end});
    }
    const std::string_view rest = trim_start(line.substr(match->front().size()));
    if (const std::string_view directive = (*match)[5]; !directive.empty()) {
      return read_directive(first, to_lower(directive), rest, column);
    }
    for (const std::string_view name : {(*match)[1], (*match)[2], (*match)[3], (*match)[4]}) {
      if (!name.empty()) out_.label(first, name_of_label(name));
    }
    if (!(*match)[3].empty()) {
      out_.open(BlockKind::Definition, first, column, Piece::Role::Trailer);
      return read_body(rest, column);
    }
    const std::size_t end = end_of_indented(column);
    const bool is_anchor = rest.empty() && end == at_ + 1;
    take_unread(BlockKind::Definition, first.begin, end, is_anchor ? Piece::Role::Anchor : Piece::Role::Trailer);
  }

  void read_directive(Span first, const std::string& name, std::string_view rest, std::size_t column) {
    const bool is_spoken = is_among(name, kSpokenDirectives);
    std::size_t body = at_ + 1;
    for (; !lines_[body].empty() && lines_.indent(body) > column; ++body) {
      constexpr std::string_view kName = ":name:";
      const std::string_view option = trim_start(lines_[body]);
      if (option.starts_with(kName)) out_.label(lines_.span(body), name_of_label(option.substr(kName.size())));
      if (!option.starts_with(':') && (is_spoken || name.starts_with("version") || name == "deprecated")) break;
    }
    if (is_among(name, kCodeDirectives)) return take_code(BlockKind::Fence, first.begin, end_of_indented(column));
    if (is_among(name, "bibliography footbibliography")) {
      return take_unread(BlockKind::BackMatter, first.begin, end_of_indented(column));
    }
    const bool quotes = is_among(name, "epigraph pull-quote");
    out_.open(quotes ? BlockKind::Quote : BlockKind::Environment, {first.begin, lines_.span(body - 1).end}, column,
              name == "rubric" ? Piece::Role::Spacer : Piece::Role::Content);
    if (is_spoken && !rest.empty()) return read_body(rest, column);
    enter(column, std::nullopt);
    scopes_.back().unread = is_unread() || !(is_spoken || is_among(name, kProseDirectives) || name.contains(':'));
    at_ = body;
  }

  /// Prose that may start on the line of its marker.
  void read_body(std::string_view rest, std::size_t column) {
    enter(column, std::nullopt);
    rest.empty() ? void(++at_) : read_paragraph(span_of(rest, text_).begin, column, true);
  }

  /// The present line, if it opens no table.
  [[nodiscard]] std::size_t end_of_table(std::string_view line) const {
    const auto is_border = [](std::string_view row) {
      return row.starts_with("==") && row.contains(" =") && row.find_first_not_of("= ") == std::string_view::npos;
    };
    if (line.starts_with("+-") && line.ends_with("-+")) return next_blank();
    if (!is_border(line)) return at_;
    // Each search stops at the next border, so no line is read twice.
    std::size_t border = at_ + 1;
    while (border < lines_.size() && !is_border(trim_start(lines_[border]))) ++border;
    if (border == lines_.size() || trim_start(lines_[border]).size() != line.size()) return next_blank();
    if (lines_[border + 1].empty()) return border + 1;
    std::size_t last = border + 1;
    while (last < lines_.size() && !is_border(trim_start(lines_[last]))) ++last;
    return (last == lines_.size() ? border : last) + 1;
  }

  [[nodiscard]] std::size_t next_blank() const {
    std::size_t end = at_;
    while (!lines_[end].empty()) ++end;
    return end;
  }

  /// After the present line and those below it that are indented further than `margin`.
  [[nodiscard]] std::size_t end_of_indented(std::size_t margin) const {
    std::size_t end = at_ + 1;
    for (std::size_t next = end; next < lines_.size() && (lines_[next].empty() || lines_.indent(next) > margin);
         ++next) {
      if (!lines_[next].empty()) end = next + 1;
    }
    return end;
  }

  void take_code(BlockKind kind, std::size_t begin, std::size_t end_line) {
    const Span code{begin, lines_.span(end_line - 1).end};
    out_.leaf(kind, code);
    out_.literal(code);
    at_ = end_line;
  }

  void take_unread(BlockKind kind, std::size_t begin, std::size_t end_line, Piece::Role role = Piece::Role::Content) {
    const Span block{begin, lines_.span(end_line - 1).end};
    out_.leaf(kind, block, role);
    markup().skim(block, out_);
    at_ = end_line;
  }

  void enter(std::size_t margin, std::optional<std::size_t> text_indent) {
    scopes_.push_back({margin, text_indent, is_unread()});
  }
  [[nodiscard]] bool is_unread() const { return !scopes_.empty() && scopes_.back().unread; }

  std::string_view text_;
  BareLines lines_;
  Surveyor out_;
  std::size_t at_ = 0;
  std::vector<Scope> scopes_;
  std::optional<std::size_t> literal_margin_;
  Ranks ranks_;
  std::size_t level_ = 0;
};

Reading scan(std::string_view text) { return RstScanner(text).run(); }

std::optional<Title> whole_title(std::string_view text) {
  const BareLines lines(text);
  const auto title = title_at(lines, 0);
  return title && title->line_count() == lines.size() ? title : std::nullopt;
}

std::optional<Header> read_heading(std::string_view text, const Ranks& ranks) {
  const auto title = whole_title(text);
  if (!title) return std::nullopt;
  auto rank = std::ranges::find(ranks, title->style());
  // A request often leaves out the overline.
  if (rank == ranks.end()) rank = std::ranges::find(ranks, title->style() + title->style());
  return Header{static_cast<std::size_t>(rank - ranks.begin()) + 1, std::string(trim(title->text)), std::string(text)};
}

/// A level that the document lacks gets the style that was asked for, or else the first usual one that is free.
std::string style_for(const Header& header, Ranks ranks) {
  const auto spelled = whole_title(header.spelling);
  for (const char sign : std::string(spelled ? spelled->underline.substr(0, 1) : "") + "=-~^\"'+*#`:._") {
    if (std::ranges::find(ranks, std::string(1, sign)) == ranks.end()) ranks.emplace_back(1, sign);
  }
  return ranks[std::min(header.level, ranks.size()) - 1];
}

std::string write_heading(const Header& header, const Ranks& ranks, std::string_view old) {
  const std::string style = style_for(header, ranks);
  auto was = whole_title(old);
  if (was && was->style() != style) was.reset();
  const std::string_view inset = was ? indent_of(was->text) : "";
  std::size_t size = columns_in(header.title) + 2 * inset.size();
  // Some writers rule every title to one width.
  if (was && was->underline.size() > columns_in(was->text) + inset.size()) size = std::max(size, was->underline.size());
  const std::string rule(std::max<std::size_t>(size, 1), style.front());
  return (style.size() > 1 ? rule + "\n" : "") + std::string(inset) + header.title + "\n" + rule;
}

std::string visible_title(std::string_view title) {
  static const Regex kMarkup(R"(:[\w.+:-]{1,60}:(?=`)|\h*+<[^<>`]*+>(`)__?|(`)__?(?!\w))");
  return unmarked(title, kMarkup);
}

}  // namespace
}  // namespace rst

constinit const DocumentFormat kRestructuredText = surveyed<rst::scan>({.read_heading = rst::read_heading,
                                                                        .write_heading = rst::write_heading,
                                                                        .visible_title = rst::visible_title,
                                                                        .deepest_level = kDeepestSection,
                                                                        .has_ranks = true});

}  // namespace stet::outline
