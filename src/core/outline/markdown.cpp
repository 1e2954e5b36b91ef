// The block structure of CommonMark, with front matter, GitHub's tables, footnotes, admonitions and the islands of
// other dialects. No library tells exactly where each block lies, so this is one pass of our own over the lines; the
// tests compare it with md4c.
#include "core/outline/markdown.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/builder.h"
#include "core/outline/front_matter.h"
#include "core/outline/markdown_islands.h"
#include "core/outline/markdown_lines.h"
#include "core/text/code_fence.h"
#include "core/text/dialects.h"

namespace stet::outline {
namespace {

constexpr std::size_t kCodeIndent = 4;
/// Every line is matched against each open container, so their number is bounded. Deeper markers are text.
constexpr std::size_t kMostContainers = 96;

/// A position in a line that counts columns, so that a part of a tab can be consumed.
class LineCursor {
 public:
  explicit LineCursor(std::string_view line) : rest_(line) { pass_spaces(); }
  /// From the next character that is no space.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] std::size_t indent() const { return rest_column_ - column_; }
  [[nodiscard]] bool blank() const { return rest_.empty(); }
  void take_columns(std::size_t count) { column_ += std::min(count, indent()); }
  void take_marker(std::size_t size) {
    rest_.remove_prefix(size);
    column_ = rest_column_ += size;
    pass_spaces();
  }

 private:
  void pass_spaces() {
    for (; rest_.starts_with(' ') || rest_.starts_with('\t'); rest_.remove_prefix(1)) {
      rest_column_ += rest_.front() == ' ' ? 1 : kCodeIndent - rest_column_ % kCodeIndent;
    }
  }

  std::string_view rest_;
  std::size_t column_ = 0;
  std::size_t rest_column_ = 0;
};

class MarkdownScanner {
 public:
  /// `bare`, if given, holds a copy of the text.
  explicit MarkdownScanner(Builder& builder, BareMarkdown* bare = nullptr)
      : builder_(builder), bare_(bare), found_(find_islands(builder.text(), builder.index())) {}

  void run() {
    const std::size_t front_end = front_matter_end(builder_.text());
    const std::size_t front = front_end == 0 ? 0 : builder_.index().line_of(front_end - 1);
    if (front > 0) builder_.add({.kind = BlockKind::FrontMatter, .lines = {1, front}}, {});
    for (number_ = front + 1; number_ <= builder_.index().count(); ++number_) {
      const std::string_view line = builder_.line(number_);
      while (next_island_ < found_.islands.size() && found_.islands[next_island_].lines.first < number_) ++next_island_;
      if (!takes_closing_tags()) scan(LineCursor(line));
      // A section grows only as its blocks close, since a paragraph may yet turn out to be the next heading.
      if (!open_.empty() && !is_blank(line)) builder_.extend(parent(), number_);
      const auto ended = std::ranges::find_if(open_, [&](const Container& c) { return c.ends_by(number_); });
      if (ended != open_.end()) close_from(static_cast<std::size_t>(ended - open_.begin()));
    }
    close_leaf();
  }

 private:
  struct Container {
    BlockKind kind;
    Place place;
    char marker = 0;         ///< Of a List.
    std::size_t indent = 0;  ///< Of the content of an Item, a footnote or an admonition.
    bool empty = true;
    bool is_callout = false;
    std::size_t last = 0;  ///< The line of its closing tag, if it has one.

    [[nodiscard]] bool ends_by(std::size_t line) const { return last != 0 && last <= line; }
  };
  struct Leaf {
    BlockKind kind;
    LineRange lines;
    std::string_view last_text;  ///< Of a Paragraph: its last line. Of a Fence: what opened it.
    HtmlStart html = HtmlStart::None;
    bool opens_item = false;
    std::size_t indent = 0;  ///< Of a Fence in JSX.
  };

  void scan(LineCursor line) {
    matched_ = 0;
    while (matched_ < open_.size() && continues(open_[matched_], line)) ++matched_;
    if (all_matched() && continues_verbatim(line)) return;
    while (!line.blank()) {
      if (starts_island(line)) return;
      if (is_code_indent(line)) return in_text() ? add_text(line) : open_code(BlockKind::Code, line.rest());
      if (starts_leaf(line)) return;
      if (!starts_container(line)) return add_text(line);
    }
    close_from(matched_);
  }

  bool continues(const Container& container, LineCursor& line) {
    if (container.kind == BlockKind::List) return true;
    if (container.kind == BlockKind::Quote) {
      if (is_code_indent(line) || !line.rest().starts_with('>')) return false;
      if (container.is_callout) hide(line.rest().substr(0, 1));
      line.take_marker(1);
      line.take_columns(1);
      return true;
    }
    if (line.blank()) return !container.empty || container.kind != BlockKind::Item;
    if (line.indent() < container.indent) return false;
    line.take_columns(container.indent);
    return true;
  }

  bool continues_verbatim(const LineCursor& line) {
    if (!leaf_ || in_text() || leaf_->kind == BlockKind::Table) return false;
    const bool ends_at_blank = leaf_->html == HtmlStart::BlockTag || leaf_->html == HtmlStart::LoneTag;
    if (line.blank()) return !ends_at_blank;
    if (leaf_->kind == BlockKind::Code && !is_code_indent(line)) return false;
    if ((ends_at_blank || leaf_->kind == BlockKind::Code) && island_at(line, true) != nullptr) return false;
    leaf_->lines.last = number_;
    if (leaf_->html == HtmlStart::None) hide(line.rest());
    const auto fence = line.indent() < leaf_->indent + kCodeIndent ? fence_line(line.rest()) : std::nullopt;
    const bool ends = leaf_->kind == BlockKind::Fence ? fence && fence->closes({.run = leaf_->last_text})
                                                      : ends_html(leaf_->html, line.rest());
    if (ends) close_leaf();
    return true;
  }

  [[nodiscard]] const Island* island_on_line() const {
    const bool is_here = next_island_ < found_.islands.size() && found_.islands[next_island_].lines.first == number_;
    return is_here ? &found_.islands[next_island_] : nullptr;
  }

  /// A generator takes its code blocks out before Markdown sees their indent.
  [[nodiscard]] const Island* island_at(const LineCursor& line, bool in_block) const {
    const Island* island = island_on_line();
    if (island == nullptr || span_of(line.rest(), builder_.text()).begin < island->span.begin) return nullptr;
    if (in_block && !island->interrupts) return nullptr;
    return island->kind == BlockKind::Fence || !is_code_indent(line) ? island : nullptr;
  }

  bool starts_island(const LineCursor& line) {
    const Island* island = island_at(line, leaf_ && leaf_->kind == BlockKind::Paragraph);
    if (island == nullptr) return false;
    make_room();
    if (island->encloses > 0 && open_.size() < kMostContainers) {
      open_container({.kind = BlockKind::Environment, .last = island->encloses});
    } else {
      open_leaf(island->kind);
      leaf_->lines = island->lines;
      close_leaf();
    }
    pass(*island);
    return true;
  }

  /// They close their block, or the sections that they wrap, whatever is open inside.
  bool takes_closing_tags() {
    const Island* island = island_on_line();
    if (island == nullptr) return false;
    const auto closed = std::ranges::find_if(open_, [&](const Container& c) { return c.ends_by(island->lines.last); });
    const auto is_wrapped = [&] {
      return island->ends > 0 && section_ && builder_.at(*section_).head_line > island->ends;
    };
    if (closed != open_.end()) {
      close_from(static_cast<std::size_t>(closed - open_.begin()) + 1);
    } else if (is_wrapped() && !(leaf_ && leaf_->kind == BlockKind::Fence)) {
      close_from(0);
      while (is_wrapped()) section_ = builder_.at(*section_).parent;
      builder_.add({.kind = island->kind, .lines = island->lines}, section_);
    } else {
      return false;
    }
    pass(*island);
    return true;
  }

  void pass(const Island& island) {
    number_ = island.lines.last;
    jsx_end_ = std::max(jsx_end_, island.indents);
    if (bare_ == nullptr) return;
    hide(island.span.in(builder_.text()));
    auto comment = std::ranges::lower_bound(found_.comments, island.span.begin, {}, &Span::begin);
    while (comment != found_.comments.end() && island.span.contains(*comment)) bare_->comments.push_back(*comment++);
  }

  bool starts_leaf(const LineCursor& line) {
    const std::string_view rest = line.rest();
    const bool under_paragraph = all_matched() && leaf_ && leaf_->kind == BlockKind::Paragraph;
    if (const auto heading = read_atx_heading(rest)) {
      open_leaf(BlockKind::Paragraph);
      // Read apart from its JSX, as the section tools read new text, a heading this deep would be code.
      if (line.indent() >= kCodeIndent) close_leaf();
      if (leaf_) close_as_heading(heading->level, std::string(heading->title));
    } else if (const auto fence = fence_line(rest)) {
      open_code(BlockKind::Fence, rest);
      leaf_->last_text = fence->run;
      leaf_->indent = number_ < jsx_end_ ? line.indent() : 0;
    } else if (const auto html = html_start(rest);
               html != HtmlStart::None && !(html == HtmlStart::LoneTag && in_text())) {
      open_leaf(html == HtmlStart::Comment ? BlockKind::Comment : BlockKind::Html);
      leaf_->html = html;
      if (ends_html(html, rest)) close_leaf();
    } else if (under_paragraph && line.indent() < kCodeIndent && setext_level(rest) > 0) {
      std::string title = paragraph_text();
      leaf_->lines.last = number_;
      close_as_heading(setext_level(rest), std::move(title));
    } else if (is_thematic_break(rest)) {
      open_leaf(BlockKind::Rule);
      close_leaf();
    } else if (under_paragraph && is_table_delimiter(rest, leaf_->last_text)) {
      start_table();
    } else {
      return false;
    }
    return true;
  }

  bool starts_container(LineCursor& line) {
    if (matched_ >= kMostContainers) return false;
    const std::string_view rest = line.rest();
    if (rest.starts_with('>')) {
      line.take_marker(1);
      line.take_columns(1);
      make_room();
      open_container({.kind = BlockKind::Quote, .is_callout = callout_mark_size(line.rest()) > 0});
      if (open_.back().is_callout) hide(rest);
      return true;
    }
    if (opens_admonition(rest)) {
      make_room();
      open_container({.kind = BlockKind::Environment, .indent = line.indent() + kCodeIndent});
      hide(rest);
      line.take_marker(rest.size());
      return true;
    }
    if (const std::size_t mark = footnote_mark_size(rest); mark > 0 && rest.substr(mark).starts_with(':')) {
      make_room();
      open_container({.kind = BlockKind::Definition, .indent = kCodeIndent});
      hide(rest.substr(0, mark + 1));
      // As an item, it stays apart from the footnote on the line above.
      if (bare_ != nullptr) bare_->text[span_of(rest, builder_.text()).begin] = '-';
      line.take_marker(mark + 1);
      line.take_columns(line.indent());
      return true;
    }
    const std::string_view marker = list_marker(line.rest());
    if (marker.empty()) return false;
    const bool is_empty = is_blank(line.rest().substr(marker.size()));
    const bool starts_at_one = marker.size() == 1 || parse_count(marker.substr(0, marker.size() - 1)) == 1U;
    if (in_text() && all_matched() && (is_empty || !starts_at_one)) return false;

    const std::size_t marker_end = line.indent() + marker.size();
    line.take_marker(marker.size());
    const std::size_t gap = is_empty || line.indent() > kCodeIndent ? 1 : line.indent();
    line.take_columns(gap);
    make_room(marker.back());
    if (open_.empty() || open_.back().kind != BlockKind::List) {
      open_container({.kind = BlockKind::List, .marker = marker.back()});
    }
    open_container({.kind = BlockKind::Item, .indent = marker_end + gap});
    return true;
  }

  void add_text(const LineCursor& line) {
    const std::string_view rest = line.rest();
    const bool in_paragraph = leaf_ && leaf_->kind == BlockKind::Paragraph;
    const bool in_definition = leaf_ && leaf_->kind == BlockKind::Definition;
    const bool is_definition = !in_paragraph && starts_link_definition(rest);
    if (in_paragraph || (in_definition && (is_definition || rest.starts_with('"') || lacks_target(leaf_->last_text))) ||
        (leaf_ && leaf_->kind == BlockKind::Table && all_matched())) {
      leaf_->lines.last = number_;
      leaf_->last_text = rest;
      return;
    }
    if (in_definition) matched_ = open_.size();
    open_leaf(is_definition ? BlockKind::Definition : BlockKind::Paragraph, rest);
  }

  static bool lacks_target(std::string_view line) { return trim_end(line).ends_with("]:"); }

  [[nodiscard]] bool starts_link_definition(std::string_view line) const {
    if (!lacks_target(line) || number_ == builder_.index().count()) return is_link_definition(line);
    return is_link_definition(std::string(line) + ' ' + std::string(builder_.line(number_ + 1)));
  }

  void start_table() {
    if (leaf_->lines.first < leaf_->lines.last) {
      --leaf_->lines.last;
      close_leaf();
    }
    leaf_ = Leaf{BlockKind::Table, {number_ - 1, number_}};
  }

  /// Closes what this line does not continue. A list stays open only for an item with its own marker.
  void make_room(char marker = 0) {
    close_from(matched_);
    if (!open_.empty() && open_.back().kind == BlockKind::List && open_.back().marker != marker) open_.pop_back();
    matched_ = open_.size();
  }

  void close_from(std::size_t depth) {
    close_leaf();
    open_.resize(depth);
  }

  void open_code(BlockKind kind, std::string_view first_line) {
    open_leaf(kind);
    hide(first_line);
  }

  void hide(std::string_view part) {
    if (bare_ == nullptr) return;
    const auto begin = bare_->text.begin() + static_cast<std::ptrdiff_t>(span_of(part, builder_.text()).begin);
    std::ranges::transform(part, begin, [](char c) { return is_space(c) ? c : ' '; });
  }

  void open_container(Container container) {
    if (!open_.empty()) open_.back().empty = false;
    container.place = builder_.add({.kind = container.kind, .lines = {number_, number_}}, parent());
    open_.push_back(container);
    matched_ = open_.size();
  }

  void open_leaf(BlockKind kind, std::string_view text = {}) {
    make_room();
    leaf_ = Leaf{kind, {number_, number_}, text};
    if (open_.empty()) return;
    const BlockKind around = open_.back().kind;
    leaf_->opens_item = (around == BlockKind::Item || around == BlockKind::Definition) && open_.back().empty;
    open_.back().empty = false;
  }

  void close_leaf() {
    if (!leaf_) return;
    const bool is_the_item_itself = leaf_->opens_item && leaf_->kind == BlockKind::Paragraph;
    if (is_the_item_itself) {
      builder_.extend(parent(), leaf_->lines.last);
    } else {
      builder_.add({.kind = leaf_->kind, .lines = leaf_->lines}, parent());
    }
    leaf_.reset();
  }

  /// Inside a quote, a list or another container, a heading opens no section.
  void close_as_heading(std::size_t level, std::string title) {
    if (!open_.empty()) return close_leaf();
    while (section_ && builder_.at(*section_).level >= level) section_ = builder_.at(*section_).parent;
    section_ = builder_.add({BlockKind::Section, leaf_->lines, leaf_->lines, std::move(title), level}, section_);
    leaf_.reset();
  }

  [[nodiscard]] std::string paragraph_text() const {
    std::vector<std::string_view> lines;
    for (std::size_t n = leaf_->lines.first; n <= leaf_->lines.last; ++n) lines.push_back(trim(builder_.line(n)));
    return join(lines, " ");
  }

  [[nodiscard]] Place parent() const { return open_.empty() ? section_ : open_.back().place; }
  [[nodiscard]] bool all_matched() const { return matched_ == open_.size(); }
  [[nodiscard]] bool is_code_indent(const LineCursor& line) const {
    return line.indent() >= kCodeIndent && number_ > jsx_end_;
  }
  [[nodiscard]] bool in_text() const {
    return leaf_ && (leaf_->kind == BlockKind::Paragraph || leaf_->kind == BlockKind::Definition);
  }

  Builder& builder_;
  BareMarkdown* bare_;
  Islands found_;
  std::size_t next_island_ = 0;
  std::size_t jsx_end_ = 0;
  std::size_t number_ = 0;
  std::vector<Container> open_;
  std::size_t matched_ = 0;  ///< How many of them this line continues.
  std::optional<Leaf> leaf_;
  Place section_;
};

}  // namespace

void outline_markdown(Builder& builder) { MarkdownScanner(builder).run(); }

BareMarkdown bare_markdown(std::string_view text) {
  BareMarkdown bare{std::string(text)};
  Builder builder(text, true);
  MarkdownScanner(builder, &bare).run();
  return bare;
}

}  // namespace stet::outline
