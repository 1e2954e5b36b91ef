#include "core/outline/yaml.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

class YamlScanner {
 public:
  explicit YamlScanner(std::string_view text) : text_(text) {}

  Survey run() && {
    while (at_ < text_.size()) {
      start_line(at_);
      scan_nodes();
      at_ = std::max(at_, line_.end);
    }
    return std::move(found_);
  }

 private:
  void start_line(std::size_t at) { line_ = line_around(text_, at); }
  [[nodiscard]] bool ends_token(std::size_t at) const { return at >= text_.size() || is_space(text_[at]); }
  [[nodiscard]] bool is_comment(std::size_t at) const { return text_[at] == '#' && (at == 0 || ends_token(at - 1)); }

  /// A quote or a bracket means something only where a node begins.
  void scan_nodes() {
    std::size_t key = std::string_view::npos;
    has_owner_ = false;
    while (at_ < line_.end && !is_comment(at_)) {
      const char c = text_[at_];
      if (is_space(c)) {
        ++at_;
      } else if (std::string_view("-?:").contains(c) && ends_token(at_ + 1)) {
        owner_column_ = std::max(std::min(key, at_), line_.begin) - line_.begin;
        key = std::string_view::npos;
        has_owner_ = true;
        ++at_;
      } else if (c == '&' || c == '!' || (at_ == line_.begin && text_.substr(at_).starts_with("---"))) {
        if (c == '-') owner_column_ = 0;
        if (c != '-') key = std::min(key, at_);
        while (!ends_token(at_)) ++at_;
      } else {
        key = std::min(key, at_);
        if (!skip_node(c)) return;
      }
    }
  }

  /// False if it was a value, which nothing follows.
  bool skip_node(char c) {
    if (c == '|' || c == '>') {
      // From the line end on, so that the first line is seen to be inside.
      if (const std::size_t end = end_of_deeper_lines(); end > line_.end) {
        found_.literals.push_back({line_.end - 1, end});
        at_ = end;
      }
      return false;
    }
    if (((c == '"' || c == '\'') && skip_string()) || ((c == '[' || c == '{') && skip_flow())) {
      if (at_ > line_.end) start_line(at_ - 1);
      return true;
    }
    for (++at_; at_ < line_.end && !is_comment(at_); ++at_) {
      if (text_[at_] == ':' && ends_token(at_ + 1)) return true;
    }
    // A line with no key and no dash may be a template's, and then owns nothing.
    if (has_owner_) at_ = end_of_deeper_lines();
    return false;
  }

  /// Of those below that are deeper than the key or the dash that owns the value.
  [[nodiscard]] std::size_t end_of_deeper_lines() const {
    std::size_t end = line_.end;
    for (Span line = line_; line.end < text_.size();) {
      line = line_around(text_, line.end);
      if (is_blank(line.in(text_))) continue;
      if (indent_of(line.in(text_)).size() <= owner_column_) break;
      end = line.end;
    }
    return end;
  }

  /// False, and nothing is skipped, unless it closes where a node can end.
  bool skip_string() {
    const char quote = text_[at_];
    if (unclosed_.contains(quote)) return false;
    std::size_t end = at_ + 1;
    for (; end < text_.size(); ++end) {
      const bool escapes = quote == '"' ? text_[end] == '\\' : text_.substr(end).starts_with("''");
      if (!escapes && text_[end] == quote) break;
      if (escapes) ++end;
    }
    if (end >= text_.size()) unclosed_ += quote;
    const std::size_t next = text_.find_first_not_of(" \t", end + 1);
    if (end >= text_.size() || (next < text_.size() && !std::string_view("\r\n#:,]}").contains(text_[next]))) {
      return false;
    }
    found_.literals.push_back({std::exchange(at_, end + 1), end + 1});
    return true;
  }

  bool skip_flow() {
    if (unclosed_.contains('[')) return false;
    const std::size_t begin = at_;
    const std::size_t literals = found_.literals.size();
    char last = ',';
    for (std::size_t depth = 0; at_ < text_.size();) {
      const char c = text_[at_];
      if (is_comment(at_)) {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
        continue;
      }
      const bool may_open_string = (c == '"' || c == '\'') && std::string_view("[{,:?").contains(last);
      if (!may_open_string || !skip_string()) ++at_;
      if (!is_space(c)) last = c;
      if (c == '[' || c == '{') ++depth;
      if ((c != ']' && c != '}') || --depth > 0) continue;
      if (at_ > line_.end && has_shallow_line({line_.end, at_})) found_.extents.push_back({{begin, at_}});
      return true;
    }
    unclosed_ += '[';
    at_ = begin;
    found_.literals.resize(literals);
    return false;
  }

  [[nodiscard]] bool has_shallow_line(Span span) const {
    return std::ranges::any_of(split_lines(span.in(text_)), [&](std::string_view line) {
      return !is_blank(line) && indent_of(line).size() <= owner_column_ &&
             !std::string_view("]}#").contains(trim_start(line).front());
    });
  }

  std::string_view text_;
  std::size_t at_ = 0;
  Span line_;
  std::size_t owner_column_ = 0;  ///< Of the latest key or dash.
  bool has_owner_ = false;        ///< It is on this line.
  std::string unclosed_;          ///< Openers that are not looked for again: each search would read to the end.
  Survey found_;
};

}  // namespace

Survey survey_yaml(std::string_view text) { return YamlScanner(text).run(); }

std::string_view without_properties(std::string_view node) {
  while (node.starts_with('&') || node.starts_with('!')) {
    node = trim_start(node.substr(std::min(node.find(' '), node.size())));
  }
  return node;
}

void count_documents(std::vector<Block>& blocks) {
  std::size_t count = 0;
  bool has_content = false;
  for (Block& block : blocks) {
    const std::string_view first = std::string_view(block.header).substr(0, block.header.find(' '));
    if (!block.parent && (first == "---" || first == "...")) {
      count += std::exchange(has_content, false) ? 1 : 0;
    } else {
      has_content |= block.kind != BlockKind::Comment && !first.starts_with('%');
    }
    block.conditions = count;
  }
}

}  // namespace stet::outline
