// The block structure of CommonMark, with front matter and GitHub's tables. md4c reports no positions for blocks, so
// this is one pass of our own over the lines; the tests compare it with md4c.
#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/builder.h"
#include "core/outline/front_matter.h"
#include "core/outline/markdown_lines.h"
#include "core/text/code_fence.h"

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
  explicit MarkdownScanner(Builder& builder) : builder_(builder) {}

  void run() {
    const std::size_t front_end = front_matter_end(builder_.text());
    const std::size_t front = front_end == 0 ? 0 : builder_.index().line_of(front_end - 1);
    if (front > 0) builder_.add({.kind = BlockKind::FrontMatter, .lines = {1, front}}, {});
    for (number_ = front + 1; number_ <= builder_.index().count(); ++number_) {
      const std::string_view line = builder_.line(number_);
      scan(LineCursor(line));
      // A section grows only as its blocks close, since a paragraph may yet turn out to be the next heading.
      if (!open_.empty() && !is_blank(line)) builder_.extend(parent(), number_);
    }
    close_leaf();
  }

 private:
  struct Container {
    BlockKind kind;
    Place place;
    char marker = 0;         ///< Of a List.
    std::size_t indent = 0;  ///< Of an Item's content.
    bool empty = true;
  };
  struct Leaf {
    BlockKind kind;
    LineRange lines;
    std::string_view last_text;  ///< Of a Paragraph: its last line. Of a Fence: what opened it.
    HtmlStart html = HtmlStart::None;
    bool opens_item = false;
  };

  void scan(LineCursor line) {
    matched_ = 0;
    while (matched_ < open_.size() && continues(open_[matched_], line)) ++matched_;
    if (all_matched() && continues_verbatim(line)) return;
    while (!line.blank()) {
      if (line.indent() >= kCodeIndent) return in_text() ? add_text(line) : open_leaf(BlockKind::Code);
      if (starts_leaf(line.rest())) return;
      if (!starts_container(line)) return add_text(line);
    }
    close_leaf();
    open_.resize(matched_);
  }

  static bool continues(const Container& container, LineCursor& line) {
    if (container.kind == BlockKind::List) return true;
    if (container.kind == BlockKind::Quote) {
      if (line.indent() >= kCodeIndent || !line.rest().starts_with('>')) return false;
      line.take_marker(1);
      line.take_columns(1);
      return true;
    }
    if (line.blank()) return !container.empty;
    if (line.indent() < container.indent) return false;
    line.take_columns(container.indent);
    return true;
  }

  bool continues_verbatim(const LineCursor& line) {
    if (!leaf_ || in_text() || leaf_->kind == BlockKind::Table) return false;
    const bool ends_at_blank = leaf_->html == HtmlStart::BlockTag || leaf_->html == HtmlStart::LoneTag;
    if (line.blank()) return !ends_at_blank;
    if (leaf_->kind == BlockKind::Code && line.indent() < kCodeIndent) return false;
    leaf_->lines.last = number_;
    const auto fence = line.indent() < kCodeIndent ? fence_line(line.rest()) : std::nullopt;
    const bool ends = leaf_->kind == BlockKind::Fence ? fence && fence->closes({.run = leaf_->last_text})
                                                      : ends_html(leaf_->html, line.rest());
    if (ends) close_leaf();
    return true;
  }

  bool starts_leaf(std::string_view rest) {
    const bool under_paragraph = all_matched() && leaf_ && leaf_->kind == BlockKind::Paragraph;
    if (const auto heading = read_atx_heading(rest)) {
      open_leaf(BlockKind::Paragraph);
      close_as_heading(heading->level, std::string(heading->title));
    } else if (const auto fence = fence_line(rest)) {
      open_leaf(BlockKind::Fence, fence->run);
    } else if (const auto html = html_start(rest);
               html != HtmlStart::None && !(html == HtmlStart::LoneTag && in_text())) {
      open_leaf(html == HtmlStart::Comment ? BlockKind::Comment : BlockKind::Html);
      leaf_->html = html;
      if (ends_html(html, rest)) close_leaf();
    } else if (under_paragraph && setext_level(rest) > 0) {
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
    if (line.rest().starts_with('>')) {
      make_room();
      open_container({.kind = BlockKind::Quote});
      line.take_marker(1);
      line.take_columns(1);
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
    const bool is_definition = !in_paragraph && is_link_definition(rest);
    if (in_paragraph || (in_definition && (is_definition || rest.starts_with('"'))) ||
        (leaf_ && leaf_->kind == BlockKind::Table && all_matched())) {
      leaf_->lines.last = number_;
      leaf_->last_text = rest;
      return;
    }
    if (in_definition) matched_ = open_.size();
    open_leaf(is_definition ? BlockKind::Definition : BlockKind::Paragraph, rest);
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
    close_leaf();
    open_.resize(matched_);
    if (!open_.empty() && open_.back().kind == BlockKind::List && open_.back().marker != marker) open_.pop_back();
    matched_ = open_.size();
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
    leaf_->opens_item = open_.back().kind == BlockKind::Item && open_.back().empty;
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

  /// Inside a quote or a list, a heading opens no section.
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
  [[nodiscard]] bool in_text() const {
    return leaf_ && (leaf_->kind == BlockKind::Paragraph || leaf_->kind == BlockKind::Definition);
  }

  Builder& builder_;
  std::size_t number_ = 0;
  std::vector<Container> open_;
  std::size_t matched_ = 0;  ///< How many of them this line continues.
  std::optional<Leaf> leaf_;
  Place section_;
};

}  // namespace

void outline_markdown(Builder& builder) { MarkdownScanner(builder).run(); }

}  // namespace stet::outline
