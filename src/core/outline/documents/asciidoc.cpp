// AsciiDoc as Asciidoctor reads it, two-line titles included. Both branches of a conditional count.
#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/outline/documents/line_scanner.h"
#include "core/outline/headers.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace asciidoc {
namespace {

constexpr std::size_t kDeepestLevel = 6;
constexpr std::size_t kShortestDelimiter = 4;
/// By level.
constexpr std::string_view kUnderlines = "=-~^+";

const InlineMarkup& markup() {
  using enum InlineRule::Is;
  static const InlineMarkup kMarkup(
      {{Opaque, R"((\\[^\s\w]++))"},
       {Literal, R"((\+\+\+.{1,500}?\+\+\+|``[^`]++``|(?<![\w"'])`[^`\s][^`]*+`|(?<!\w)\+[^+\s][^+]*+\+(?!\w)))"},
       {Reference, R"(<<#?([^<>,]++)(?:,[^<>]*+)?>>)"},
       {Reference, R"(\bxref:#?([^\s\[]{1,300}+)\[[^\[\]]*+\])"},
       {Label, R"(\[\[\[?([\w:][\w:.-]*+)(?:,[^\[\]]*+)?\]\]\]?)"},
       {Label, R"(\banchor:([\w:.-]{1,300}+)\[[^\[\]]*+\])"},
       {Label, R"(\[#([\w:-]++)[^\[\]]*+\])"},
       {Link, R"(\b(?:https?|link|mailto):[^\s\[]{1,500}+\[([^\[\]]++)\])"},
       {Opaque, R"(\b(footnote:[\w-]*+\[))"},
       {Opaque, R"(\b([a-z]{2,20}+:[^\s\[]{0,300}+\[[^\[\]]*+\]))"},
       {Opaque, R"((\{[\w-]++\}|\[\.[\w.-]++\]|&#?\w++;))"},
       {Unseen, R"((\(\(\([^()]++\)\)\)|(?<=\s)\+(?=\R|$)))"},
       {Strong, R"((?<!\w)\*\*?([^\s*][^*]*+)\*\*?(?!\w))"},
       {Emphasis, R"((?<!\w)__?([^\s_][^_]*+)__?(?!\w))"}},
      [](std::string_view name) { return std::string(trim(name)); });
  return kMarkup;
}

struct Title {
  std::size_t level = 0;
  std::string_view text;
  std::size_t line_count = 1;
};

std::string_view without_anchor(std::string_view title) {
  const std::size_t anchor = title.ends_with("]]") ? title.rfind(" [[") : std::string_view::npos;
  return trim_end(title.substr(0, anchor));
}

std::size_t characters_in(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation_byte));
}

std::optional<Title> one_line_title(std::string_view line) {
  const std::size_t level = line.starts_with('=') || line.starts_with('#') ? run_of(line[0], line) : 0;
  if (level == 0 || level > kDeepestLevel || level == line.size() || !is_space(line[level])) return std::nullopt;
  std::string_view text = trim(line.substr(level));
  if (text.ends_with(" " + std::string(line.substr(0, level)))) text = trim_end(text.substr(0, text.size() - level));
  return Title{level, without_anchor(text)};
}

/// However long its underline is.
std::optional<Title> two_line_title(std::string_view line, std::string_view under) {
  if (line.empty() || under.empty() || !kUnderlines.contains(under[0]) || run_of(under[0], under) < under.size() ||
      line.starts_with('.') || std::ranges::none_of(line, [](char c) { return is_alnum(c) || !is_ascii(c); })) {
    return std::nullopt;
  }
  return Title{kUnderlines.find(under[0]) + 1, without_anchor(trim_start(line)), 2};
}

bool is_attribute_list(std::string_view line) {
  return line.starts_with('[') && line.ends_with(']') && !is_space(line[1]) &&
         (line.starts_with("[[") ? line.find("]]") == line.size() - 2
                                 : line.find_first_of("[]", 1) + 1 == line.size() || line.contains('='));
}

bool is_attribute_entry(std::string_view line) {
  static const Regex kEntry(R"(^:!?\w[^:]*+:(?:\h|$))");
  return line.starts_with(':') && kEntry.search(line);
}

bool is_line_comment(std::string_view line) { return line.starts_with("//") && !line.starts_with("///"); }

/// What must stand on the line that closes the block that this line opens. Empty if it opens none.
std::string_view delimiter_of(std::string_view line) {
  if (line == "--") return line;
  if (line.starts_with("```") && !line.starts_with("````")) return line.substr(0, 3);
  if (line.size() < kShortestDelimiter) return {};
  const bool is_table = std::string_view("|,:!").contains(line[0]) && run_of('=', line.substr(1)) + 1 == line.size();
  return is_table || (std::string_view("-.=*_+/").contains(line[0]) && run_of(line[0], line) == line.size()) ? line
                                                                                                             : "";
}

/// The marker of a list's item. For a description, also its term.
std::optional<RegexMatch> item_at(std::string_view line) {
  static const Regex kItem(
      R"(^\h*+(?:(-|\*{1,5}|\.{1,5}|•|\d++\.|<(?:\d++|\.)>)\h++|(?!//)(\S.{0,300}?)(:{2,4}|;;)(?:\h++|$)))");
  return kItem.search(line);
}

class AsciiDocScanner {
 public:
  explicit AsciiDocScanner(std::string_view text) : text_(text), lines_(text), out_(text) {}

  Reading run() && {
    while (at_ < lines_.size()) read_line();
    for (const Delimited& block : open_) out_.unclosed(block.opener);
    for (const Condition& condition : conditions_) out_.unclosed(condition.opener);
    Reading reading = std::move(out_).finish();
    for (Piece& piece : reading.pieces) {
      if (edges_.contains(piece.head.begin)) piece.role = Piece::Role::Edge;
    }
    return reading;
  }

 private:
  struct Delimited {
    Span opener;
    std::size_t container;
    std::vector<std::string> markers;  ///< Of the lists around it.
  };
  struct Condition {
    Span opener;
    std::size_t sections_above;
  };

  void read_line() {
    const std::string_view line = lines_[at_];
    if (line.empty()) {
      after_blank_ = true;
      return void(++at_);
    }
    if (read_condition(line)) return;
    if (open_counts_[line] > 0) return close_delimited(line);
    if (line == "+" && !markers_.empty()) {
      continues_item_ = true;
      return void(++at_);
    }
    if (read_lead(line) || (open_.empty() && (markers_.empty() || after_blank_) && read_title())) return;
    const auto item = delimiter_of(line).empty() ? item_at(line) : std::nullopt;
    if (!item && !continues_item_ && !is_space(line[0]) && (after_blank_ || !delimiter_of(line).empty())) end_lists();
    read_block(line, item);
    after_blank_ = continues_item_ = false;
    style_ = {};
  }

  /// What may stand between a block and its attributes: comments, attribute lists, a block's title, attribute entries.
  bool read_lead(std::string_view line) {
    const Span span = lines_.span(at_);
    const bool is_title = line.size() > 1 && line[0] == '.' && !is_space(line[1]) && line[1] != '.';
    const bool is_comment = is_line_comment(line) || delimiter_of(line).starts_with('/');
    if (!is_comment && !is_attribute_list(line) && !is_title && !is_attribute_entry(line)) return false;
    if (after_blank_ && !continues_item_) end_lists();
    if (is_line_comment(line)) {
      out_.comment_block(span);
      out_.comment_text({span.begin + 2, span.end});
    } else if (is_comment) {
      read_verbatim(line, BlockKind::Comment);
      return true;
    } else if (line[0] == ':') {
      const std::size_t first = at_;
      while (lines_[at_].ends_with(" \\") && !lines_[at_ + 1].empty()) ++at_;
      out_.leaf(BlockKind::Definition, lines_.span(first, at_ + 1));
    } else {
      out_.leaf(BlockKind::Definition, span, Piece::Role::Lead);
      is_title ? markup().read({span.begin + 1, span.end}, out_) : read_attributes(line);
      out_.end_prose();
    }
    ++at_;
    return true;
  }

  void read_attributes(std::string_view line) {
    static const Regex kId(R"(^\[\[([^,\]]++)|^\[[\w.%-]*+#([\w:-]++)|\bid=["']?([\w:.-]++))");
    if (const auto id = kId.search(line)) {
      out_.label(span_of(line, text_), std::string((*id)[1]).append((*id)[2]).append((*id)[3]));
    }
    const std::string_view style = leading_identifier(line.substr(1));
    if (!style.empty() || line.starts_with("[,")) style_ = style.empty() ? "source" : style;
  }

  bool read_condition(std::string_view line) {
    const std::string_view word = line.substr(0, line.substr(0, 8).find("::"));
    if (!line.ends_with(']') || !is_among(word, "ifdef ifndef ifeval endif")) return false;
    const Span span = lines_.span(at_++);
    if (after_blank_ && !continues_item_ && !item_at(lines_[at_])) end_lists();
    out_.leaf(BlockKind::Statement, span);
    if (word != "endif") {
      if (word == "ifeval" || line.ends_with("[]")) conditions_.push_back({span, sections_});
    } else if (conditions_.empty()) {
      out_.unopened(span);
    } else {
      if (conditions_.back().sections_above < sections_) {
        edges_.insert(conditions_.back().opener.begin);
        edges_.insert(span.begin);
      }
      conditions_.pop_back();
    }
    return true;
  }

  bool read_title() {
    auto title = one_line_title(lines_[at_]);
    const std::size_t length = title ? 0 : characters_in(lines_[at_]);
    if (!title && std::max(length, lines_[at_ + 1].size()) - std::min(length, lines_[at_ + 1].size()) < 2) {
      title = two_line_title(lines_[at_], lines_[at_ + 1]);
    }
    if (!title) return false;
    end_lists();
    const Span head = lines_.span(at_, at_ + title->line_count);
    if (is_among(style_, "discrete float")) {
      out_.leaf(BlockKind::Paragraph, head);
    } else {
      out_.heading(head, title->level, std::string(title->text));
      ++sections_;
    }
    out_.label(head, std::string(title->text));
    out_.label(head, "_" + replace_all(replace_all(slug_of(replace_all(title->text, ".", " ")), "-", "_"), "__", "_"));
    markup().read(span_of(title->text, text_), out_);
    markup().skim({span_of(title->text, text_).end, head.end}, out_);
    out_.end_prose();
    at_ += title->line_count;
    if (title->level == 1 && sections_ == 1) read_document_header();
    style_ = {};
    return true;
  }

  /// The authors, the revision and the attributes below a document's title.
  void read_document_header() {
    const std::size_t first = at_;
    while (!lines_[at_].empty() && !one_line_title(lines_[at_]) && delimiter_of(lines_[at_]).empty() &&
           !is_line_comment(lines_[at_]) && !lines_[at_].ends_with(']')) {
      ++at_;
    }
    if (at_ > first) out_.leaf(BlockKind::FrontMatter, lines_.span(first, at_));
  }

  void read_block(std::string_view line, const std::optional<RegexMatch>& item) {
    static const Regex kMacro(R"(^\w[\w-]*+::(?:\S.*)?\[.*\]$)");
    const bool is_code = is_among(style_, "source listing literal pass stem latexmath asciimath comment");
    if (const std::string_view delimiter = delimiter_of(line); !delimiter.empty()) {
      if (delimiter.ends_with('=') && !delimiter.starts_with('=')) return read_verbatim(delimiter, BlockKind::Table);
      if (style_ == "comment") return read_verbatim(delimiter, BlockKind::Comment);
      const bool is_verbatim = delimiter == "--" ? is_code : std::string_view("-.+`").contains(delimiter[0]);
      return is_verbatim ? read_verbatim(delimiter, BlockKind::Fence) : open_delimited(delimiter);
    }
    if (line == "'''" || line == "<<<" || line == "---" || line == "***")
      return out_.leaf(BlockKind::Rule, lines_.span(at_++));
    if (line.ends_with(']') && line.contains("::") && kMacro.search(line)) {
      return out_.leaf(line.starts_with("bibliography::") ? BlockKind::BackMatter : BlockKind::Statement,
                       lines_.span(at_++));
    }
    if (item && !is_code) return read_item(*item);
    const Span first = lines_.span(at_);
    const bool is_description = std::exchange(awaits_description_, false);
    if (!is_code && (!is_space(line[0]) || is_description)) return read_paragraph(first.begin);
    const std::size_t end = end_of_paragraph();
    out_.leaf(BlockKind::Code, lines_.span(at_, end));
    out_.literal(lines_.span(std::exchange(at_, end), end));
  }

  void read_item(const RegexMatch& item) {
    const bool is_term = item[1].empty();
    const std::string_view sign = is_term ? item[3] : item[1];
    const std::string marker = is_digit(sign[0]) ? "1." : sign[0] == '<' ? "<>" : std::string(sign);
    const auto depth = static_cast<std::size_t>(std::ranges::find(markers_, marker) - markers_.begin());
    markers_.resize(depth);
    markers_.push_back(marker);
    const Span opener = span_of(trim(item[0]), text_);
    out_.item(opener, depth);
    if (is_term) {
      markup().read(span_of(item[2], text_), out_);
      out_.end_prose();
    }
    awaits_description_ = opener.end == lines_.span(at_).end;
    awaits_description_ ? void(++at_) : read_paragraph(span_of(item[0], text_).end);
  }

  /// A comment inside a paragraph is skipped, and the paragraph goes on.
  void read_paragraph(std::size_t begin) {
    const std::size_t end = end_of_paragraph();
    const auto quote =
        is_among(style_, "quote verse") ? std::optional(out_.open(BlockKind::Quote, {begin, begin + 1})) : std::nullopt;
    while (at_ < end) {
      const std::size_t first = at_++;
      if (begin == lines_.span(first).begin && is_line_comment(lines_[first])) {
        out_.comment_block(lines_.span(first));
        out_.comment_text({begin + 2, lines_.span(first).end});
      } else {
        while (at_ < end && !is_line_comment(lines_[at_])) ++at_;
        out_.paragraph({begin, lines_.span(at_ - 1).end});
        markup().read({begin, lines_.span(at_ - 1).end}, out_);
      }
      begin = lines_.span(at_).begin;
    }
    out_.end_paragraph();
    if (quote) out_.close(*quote);
  }

  [[nodiscard]] std::size_t end_of_paragraph() const {
    const auto interrupts = [&](std::string_view line) {
      return line.empty() || !delimiter_of(line).empty() || is_attribute_list(line) || line.starts_with("endif::") ||
             line.starts_with("ifdef::") || line.starts_with("ifndef::") || line.starts_with("ifeval::") ||
             (!markers_.empty() && (line == "+" || item_at(line)));
    };
    std::size_t end = at_ + 1;
    while (!interrupts(lines_[end])) ++end;
    return end;
  }

  /// It ends with the block around it, if not before.
  void read_verbatim(std::string_view delimiter, BlockKind kind) {
    const std::size_t first = at_++;
    const auto ends_outer = [&] { return !open_.empty() && lines_[at_] == open_.back().opener.in(text_); };
    while (at_ < lines_.size() && lines_[at_] != delimiter && !ends_outer()) ++at_;
    lines_[at_] == delimiter ? void(++at_) : out_.unclosed(span_of(delimiter, text_));
    const Span block = span_of(trim_end(lines_.span(first, at_).in(text_)), text_);
    if (kind == BlockKind::Comment) return out_.comment_block(block);
    out_.leaf(kind, block);
    kind == BlockKind::Table ? markup().skim(block, out_) : out_.literal(block);
  }

  void open_delimited(std::string_view delimiter) {
    const bool quotes = delimiter[0] == '_' || is_among(style_, "quote verse");
    const Span opener = lines_.span(at_++);
    open_.push_back(
        {opener, out_.open(quotes ? BlockKind::Quote : BlockKind::Environment, opener), std::exchange(markers_, {})});
    ++open_counts_[delimiter];
  }

  void close_delimited(std::string_view delimiter) {
    for (bool found = false; !found; open_.pop_back()) {
      Delimited& block = open_.back();
      found = block.opener.in(text_) == delimiter;
      if (!found) out_.unclosed(block.opener);
      out_.close(block.container, found ? lines_.span(at_) : Span{});
      --open_counts_[block.opener.in(text_)];
      markers_ = std::move(block.markers);
    }
    ++at_;
    after_blank_ = continues_item_ = false;
    style_ = {};
  }

  void end_lists() {
    out_.dedent(0);
    markers_.clear();
    awaits_description_ = false;
  }

  std::string_view text_;
  BareLines lines_;
  Surveyor out_;
  std::size_t at_ = 0;
  std::vector<Delimited> open_;
  std::unordered_map<std::string_view, std::size_t> open_counts_;
  std::vector<std::string> markers_;  ///< Of the open lists, outermost first.
  std::vector<Condition> conditions_;
  std::set<std::size_t> edges_;  ///< Where the lines of the conditionals around headings begin.
  std::size_t sections_ = 0;
  std::string_view style_;  ///< Of the next block.
  bool after_blank_ = false;
  bool continues_item_ = false;
  bool awaits_description_ = false;
};

Reading scan(std::string_view text) { return AsciiDocScanner(text).run(); }

std::optional<Title> whole_title(std::string_view text) {
  const BareLines lines(text);
  if (lines.size() == 1) return one_line_title(lines[0]);
  return lines.size() == 2 ? two_line_title(lines[0], lines[1]) : std::nullopt;
}

/// An anchor or attributes may stand above the title.
std::string_view below_attributes(std::string_view text) {
  for (const std::string_view line : split_lines(text)) {
    if (!is_attribute_list(trim(line))) break;
    text.remove_prefix(line.size());
  }
  return text;
}

std::optional<Header> read_heading(std::string_view text, const Ranks& /*ranks*/) {
  const auto title = whole_title(below_attributes(text));
  if (!title || text.starts_with('#')) return std::nullopt;
  return Header{title->level, std::string(title->text), std::string(text)};
}

std::string write_heading(const Header& header, const Ranks& ranks, std::string_view old) {
  if (old.empty() && !header.spelling.empty()) {
    const std::string_view title = below_attributes(header.spelling);
    return header.spelling.substr(0, header.spelling.size() - title.size()) + write_heading(header, ranks, title);
  }
  const auto was = whole_title(old);
  if (!was || (was->line_count == 2 && header.level > kUnderlines.size())) {
    return std::string(header.level, '=') + " " + header.title;
  }
  if (was->line_count == 1) {
    const std::string signs = " " + std::string(was->level, old.front());
    if (!old.ends_with(signs) || span_of(was->text, old).end == old.size())
      return remarked(old, was->text, header.level, header.title);
    old.remove_suffix(was->level);
    return remarked(old, was->text, header.level, header.title) + std::string(header.level, old.front());
  }
  const std::string line = header.title + std::string(BareLines(old)[0].substr(span_of(was->text, old).end));
  return line + "\n" + std::string(characters_in(line), kUnderlines[header.level - 1]);
}

/// A document's header.
std::size_t attached_size(std::size_t level, std::string_view below) {
  std::size_t size = 0;
  static const Regex kAuthors(
      R"(^\p{Lu}[\w.'-]*+(?: \p{Lu}[\w.'-]*+){1,3}+(?<!\.)\h*+(?:[<;]|\R|$)|^[^<>]*+<[^<>@]++@[^<>]++>\s*+$)");
  bool has_entries = false;
  for (const std::string_view line : split_lines(below)) {
    if (level > 1 || is_blank(line) || one_line_title(trim_end(line))) break;
    has_entries = has_entries || is_attribute_entry(trim_end(line)) || kAuthors.search(line);
    size += line.size();
  }
  return has_entries ? size : 0;
}

std::string visible_title(std::string_view title) {
  static const Regex kMarkup(
      R"(\b(?:https?|link|xref):[^\s\[]{0,500}+\[([^\[\]]++)\]|\[[.#][\w.-]++\]#([^#]++)#|(?<!\S)\+([^+\s][^+]*+)\+)");
  return unmarked(title, kMarkup);
}

}  // namespace
}  // namespace asciidoc

constinit const DocumentFormat kAsciiDoc = surveyed<asciidoc::scan>({.read_heading = asciidoc::read_heading,
                                                                     .write_heading = asciidoc::write_heading,
                                                                     .attached_size = asciidoc::attached_size,
                                                                     .visible_title = asciidoc::visible_title,
                                                                     .deepest_level = asciidoc::kDeepestLevel});

}  // namespace stet::outline
