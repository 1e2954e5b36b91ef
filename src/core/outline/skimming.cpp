#include "core/outline/skimming.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/grammars.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

class Skimmer {
 public:
  Skimmer(const Language& language, std::string_view text, std::size_t small_size)
      : language_(language), by_indent_(language.traits.indents_blocks), text_(text), small_size_(small_size) {
    std::string_view closer;
    std::ptrdiff_t brackets = 0;
    for (const std::string_view line : split_lines(text)) {
      if (is_blank(line)) continue;
      const bool is_inside = !closer.empty();
      const std::string_view code = read_line(trim(line), closer, brackets);
      rows_.push_back({span_of(line, text), code, is_inside ? kInside : indent_of(line).size(), closer, brackets});
    }
  }

  Skim run() && {
    read_items(0, rows_.size(), 0);
    return std::move(skim_);
  }

 private:
  static constexpr std::size_t kInside = std::string_view::npos;
  static constexpr std::size_t kDeepest = 32;

  /// A line that is not blank.
  struct Row {
    Span span;
    std::string_view code;        ///< Trimmed, and without a line comment.
    std::size_t indent = 0;       ///< Or kInside, if it begins in a comment or a string.
    std::string_view closer;      ///< Of the comment or the string that it leaves open.
    std::ptrdiff_t brackets = 0;  ///< How many are open after it.
  };

  /// Gives the line without its line comment. `closer` is that of what is open, before it and then after it.
  std::string_view read_line(std::string_view line, std::string_view& closer, std::ptrdiff_t& brackets) const {
    for (std::size_t at = 0; at < line.size();) {
      const std::string_view rest = line.substr(at);
      const char c = rest.front();
      if (closer == "*/") {
        if (!rest.contains(closer)) break;
        at += rest.find(std::exchange(closer, {})) + 2;
      } else if (!closer.empty()) {
        const bool closes = c == closer.front() && rest.starts_with(closer);
        at += closes ? std::exchange(closer, {}).size() : (c == '\\' ? 2 : 1);
      } else if (c == '"' || c == '\'' || (c == '`' && !by_indent_)) {
        closer = rest.substr(0, by_indent_ && run_of(c, rest) >= 3 ? 3 : 1);
        at += closer.size();
      } else if (c == language_.line_comment.front() && rest.starts_with(language_.line_comment)) {
        return trim_end(line.substr(0, at));
      } else if (c == '/' && !by_indent_ && rest.starts_with("/*")) {
        closer = "*/";
        at += 2;
      } else {
        brackets += (c == '(' || c == '[' || c == '{' ? 1 : 0) - (c == ')' || c == ']' || c == '}' ? 1 : 0);
        at += c == '\\' ? 2 : 1;
      }
    }
    if (closer == "\"" || closer == "'") closer = {};
    return line;
  }

  [[nodiscard]] static bool is_remark(const Row& row) { return row.code.empty() || row.code.starts_with("/*"); }

  [[nodiscard]] static bool goes_on(const Row& row) {
    return !row.code.empty() && (std::string_view("})]>.?:{|&").contains(row.code.front()) ||
                                 is_among(leading_identifier(row.code), "else elif except catch finally"));
  }

  /// An item is a statement or a member, with the comments and decorators above it.
  void read_items(std::size_t first, std::size_t end, std::size_t depth) {
    const std::size_t indent = first < end ? rows_[first].indent : 0;
    for (std::size_t lead = first, row = first + 1; first < end; ++row) {
      if (row < end) {
        if (rows_[row].indent > indent) continue;
        const Row& above = rows_[std::exchange(lead, row)];
        const bool is_led =
            above.code.starts_with('@') || (is_remark(above) && rows_[row - 1].span.end == rows_[row].span.begin);
        if (is_led || goes_on(rows_[row])) continue;
      }
      read_item(std::exchange(first, row), row, depth);
    }
  }

  void read_item(std::size_t first, std::size_t end, std::size_t depth) {
    const bool is_small = rows_[end - 1].span.end - rows_[first].span.begin <= small_size_;
    for (std::size_t row = first; row < end;) {
      const std::size_t body_end = end_of_body(row, end);
      if (body_end == row + 1) {
        row = omit_middle(row, end);
        continue;
      }
      if (is_small) {
        omit_body(row, body_end);
      } else if (depth < kDeepest) {
        read_items(row + 1, body_end, depth + 1);
      }
      row = body_end;
    }
  }

  /// The row after `opener`, if that opens no body.
  [[nodiscard]] std::size_t end_of_body(std::size_t opener, std::size_t end) const {
    const Row& row = rows_[opener];
    const bool opens =
        by_indent_ ? row.code.ends_with(':') && !row.code.starts_with("match ") : row.code.ends_with('{');
    if (!opens || !row.closer.empty() || opener + 1 == end) return opener + 1;
    // Parameters may be indented further than the body that follows them.
    const std::size_t indent = rows_[opener + 1].indent;
    if (indent == row.indent || indent == 0) return opener + 1;
    std::size_t below = opener + 1;
    while (below < end && rows_[below].indent >= indent) ++below;
    return by_indent_ || (below < end && rows_[below].code.starts_with('}')) ? below : opener + 1;
  }

  /// If not, the indentation misleads.
  [[nodiscard]] bool has_paired_brackets(std::size_t opener, std::size_t end) const {
    const std::ptrdiff_t outside = rows_[opener].brackets;
    for (std::size_t row = opener + 1; row < end; ++row) {
      if (rows_[row].brackets < outside) return false;
    }
    return rows_[end - 1].brackets == outside;
  }

  void omit_body(std::size_t opener, std::size_t end) {
    // Whose a last comment is, only the parser can tell.
    while (by_indent_ && end > opener + 1 && rows_[end - 1].code.empty()) --end;
    if (end == opener + 1 || !has_paired_brackets(opener, end)) return;
    const Span body{rows_[opener].span.end, rows_[end - 1].span.end};
    const std::string_view indent = indent_of(rows_[opener + 1].span.in(text_));
    skim_.omissions.append({body, by_indent_ ? std::string(indent) + "pass\n" : ""});
    skim_.bodies.push_back({rows_[opener].span.begin, body.end});
  }

  /// Of a comment or a docstring that opens at `first`. Gives the row to go on with.
  std::size_t omit_middle(std::size_t first, std::size_t end) {
    const Row& row = rows_[first];
    if (row.indent == kInside || row.closer.size() < 2 || !row.code.starts_with(by_indent_ ? row.closer : "/*")) {
      return first + 1;
    }
    std::size_t last = first + 1;
    while (last + 1 < end && !rows_[last].code.contains(row.closer) && !rows_[last].closer.empty()) ++last;
    if (last < end) skim_.omissions.append({{row.span.end, rows_[last].span.begin}, ""});
    return last;
  }

  const Language& language_;
  bool by_indent_;
  std::string_view text_;
  std::size_t small_size_;
  std::vector<Row> rows_;
  Skim skim_;
};

}  // namespace

Skim skim(const Language& language, std::string_view text, std::size_t small_size) {
  const Grammar* grammar = language.traits.grammar;
  if (grammar == nullptr || !grammar->can_be_skimmed) return {};
  return Skimmer(language, text, small_size).run();
}

}  // namespace stet::outline
