#include "core/patch/sketch/line_tree.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/outline.h"
#include "core/outline/words.h"
#include "core/patch/placing/likeness.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

/// Headings lie left of the margin, the highest furthest.
constexpr int kDepthOfHeadings = -16;

/// `public:` and `case 1:` are often in line with the head that they lie under.
bool is_jump_label(std::string_view code) {
  if (code.starts_with('p') && is_among(code, "private protected public")) return true;
  return code.ends_with(':') && is_among(outline::leading_identifier(code), "public private protected case default");
}

bool declares_type(std::string_view code) {
  return std::ranges::any_of(split(code.substr(0, code.find_first_of("(=<:")), ' '), [](std::string_view word) {
    return is_among(word, "class struct interface trait enum impl namespace module object");
  });
}

/// After `def`, a name may be `self.load`, `empty?` or `[]`.
std::string_view name_defined_by(std::string_view code) {
  if (!code.starts_with("def ")) return declared_name(code);
  code = trim_start(code.substr(4));
  return code.substr(0, code.find_first_of("([: ", 1));
}

/// `it("adds"` or `app.get('/users'`, from a call that is given a function.
std::string_view call_label(std::string_view code) {
  const std::size_t open = code.find('(');
  if (open == std::string_view::npos || code.find_first_of("\"'`") != open + 1) return {};
  const std::size_t close = code.find(code[open + 1], open + 2);
  const bool takes_function = code.contains("=>") || code.contains("func");
  return close != std::string_view::npos && takes_function ? code.substr(0, close + 1) : std::string_view();
}

}  // namespace

std::uint64_t row_key(std::string_view line, const outline::Language& language) {
  line = trim(line);
  if (language.traits.is_json && line.ends_with(',')) line.remove_suffix(1);
  unsigned char is_odd = 0;
  for (const char c : line) is_odd |= static_cast<unsigned char>(static_cast<signed char>(c) < ' ');
  const std::hash<std::string_view> hash;
  return is_odd != 0 || line.contains("  ") ? hash(fold(line)) : hash(line);
}

LineTree::LineTree(std::string_view text, const outline::Language& language) : text_(text), language_(&language) {
  const auto lines = split_lines(text);
  rows_.reserve(lines.size());
  for (const std::string_view line : lines) {
    const std::string_view code = trim_start(line);
    if (code.empty()) continue;
    const int indent = static_cast<int>(code.size() == line.size() ? 0 : depth_of(line));
    rows_.push_back({without_ending(line), row_key(code, language), indent, indent});
  }
  find_depths();
  find_heads();
}

void LineTree::find_depths() {
  if (language_->is_prose()) {
    const auto outline = outline::Outline::of_sections(text_, language_->traits.document);
    for (const outline::Block& block : outline.blocks()) {
      const auto start = [&](const Row& row) { return span_of(row.text, text_).begin; };
      const auto row = std::ranges::lower_bound(rows_, block.head.begin, {}, start);
      if (block.kind != outline::BlockKind::Section || row == rows_.end()) continue;
      row->depth = kDepthOfHeadings + static_cast<int>(block.level);
    }
    return;
  }
  for (std::size_t at = size(); at-- > 0;) {
    Row& row = rows_[at];
    const std::string_view code = trim(row.text);
    if (language_->traits.has_tables && is_table_head(row.text)) row.depth = kDepthOfHeadings;
    if (is_jump_label(code) || (language_->traits.is_yaml && code.starts_with("- "))) ++row.depth;
    const bool is_aside = code.starts_with('#') || code.starts_with("//");
    if (is_aside && at > 0 && at + 1 < size()) row.depth = std::max(row.depth, rows_[at + 1].depth);
  }
}

void LineTree::find_heads() {
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < size(); ++at) {
    Row& row = rows_[at];
    const auto end_top = [&] {
      rows_[open.back()].end = at;
      open.pop_back();
    };
    while (!open.empty() && rows_[open.back()].depth > row.depth) end_top();
    if (!open.empty() && rows_[open.back()].depth == row.depth) {
      const std::string_view code = trim(row.text);
      const bool may_close = rows_[at - 1].depth > row.depth || !is_alpha(code.front()) || code.size() <= 4;
      const bool is_open = rows_[at - 1].depth > row.depth || open.back() == at - 1 || is_opener(rows_[at - 1].text);
      row.closes = code == "{"
                       ? !rows_[at - 1].closes || is_wordy(rows_[at - 1].text) || rows_[at - 1].text.ends_with(')')
                       : may_close && is_open && is_closer(code);
      if (!row.closes) end_top();
    }
    row.head = open.empty() ? kNoRow : open.back();
    row.end = row.closes ? at + 1 : size();
    if (!row.closes) open.push_back(at);
  }
}

const Nature& LineTree::nature(std::size_t row) const {
  const auto known = natures_.find(row);
  return known != natures_.end() ? known->second : natures_.emplace(row, nature_from_looks(row)).first->second;
}

Nature LineTree::nature_from_looks(std::size_t row) const {
  using enum Nature::Kind;
  const outline::Traits& traits = language_->traits;
  const std::string_view code = trim(rows_[row].text);
  if (rows_[row].depth < 0) return {language_->is_prose() ? Section : Keyed, code};
  if (language_->is_prose() || rows_[row].closes) return {};
  if (outline::is_import_line(*language_, code)) return {Import, subject_of(code)};
  const bool is_annotation = code.starts_with('@') || code.starts_with("#[") ||
                             (!traits.annotation.empty() && code.starts_with(traits.annotation));
  if (is_annotation && !traits.is_style_sheet && !code.ends_with('{')) return {Decorator};
  if (code.starts_with("#define "))
    return {Plain, code.substr(0, code.find_first_of(" \t(", code.find_first_not_of(' ', 7)))};
  const bool is_directive = code.starts_with('#') && language_->line_comment != "#";
  if (is_comment_line(code) && !is_directive && !code.ends_with('{')) return {Comment};
  const bool is_block = opens(row) || rows_[row].end > row + 1;
  if (is_block && traits.is_style_sheet) return {Function, trim(code.substr(0, code.find('{')))};
  if (const std::string_view label = call_label(code); is_block && !label.empty()) return {Function, label};
  const std::string_view name = traits.declares_nothing ? "" : name_defined_by(code);
  if (is_block && declares_type(code)) return {Class, name.empty() ? trim(code.substr(0, code.find('{'))) : name};
  if (!name.empty() && (is_block || code.ends_with('}') || code.ends_with(';'))) {
    // `@size.setter` sets a function apart from its namesake.
    const std::string_view above = row > 0 ? trim(rows_[row - 1].text) : "";
    return {Function, above.starts_with("@" + std::string(name) + ".") ? above : name};
  }
  const std::size_t key_end = code.starts_with('"') ? code.find("\":") : std::string_view::npos;
  const std::string_view subject = key_end != std::string_view::npos ? code.substr(0, key_end + 1) : subject_of(code);
  const bool is_keyword = is_among(outline::leading_identifier(code), "return else try finally except case with");
  const bool is_keyed = subject.empty() ? code == "{" || code.starts_with("export default {") : !is_keyword;
  return {is_block && is_keyed ? Keyed : Plain, is_keyword && subject != "return" ? "" : subject};
}

bool LineTree::has(std::string_view line) const {
  return std::ranges::find(rows_, row_key(line, *language_), &Row::key) != rows_.end();
}

bool LineTree::opens(std::size_t row) const {
  return (row + 1 < size() && rows_[row + 1].head == row) || rows_[row].depth < 0 ||
         (!language_->is_prose() && is_opener(rows_[row].text));
}

std::size_t LineTree::lead_of(std::size_t row) const {
  while (row > 0 && blanks_above(row).empty()) {
    std::size_t above = row - 1;
    while (rows_[above].head != rows_[row].head && rows_[above].head != kNoRow) above = rows_[above].head;
    if (rows_[above].head != rows_[row].head || !nature(above).leads()) break;
    row = above;
  }
  return row;
}

std::size_t LineTree::function_around(std::size_t row) const {
  for (row = rows_[row].head; row != kNoRow && nature(row).kind != Nature::Kind::Function;) row = rows_[row].head;
  return row;
}

std::size_t LineTree::start_of(std::size_t row) const {
  return row < size() ? span_of(rows_[row].text, text_).begin : text_.size();
}

Span LineTree::blanks_above(std::size_t row) const {
  if (row == 0) return {0, start_of(0)};
  const std::size_t end = span_of(rows_[row - 1].text, text_).end;
  return {std::min(text_.size(), end + (text_.substr(end).starts_with("\r\n") ? 2 : 1)), start_of(row)};
}

int LineTree::usual_step() const {
  constexpr int kWidestStep = 8;
  std::array<int, kWidestStep + 1> tally{};
  for (std::size_t at = 1; at < size(); ++at) {
    const int step = rows_[at].indent - rows_[at - 1].indent;
    if (step > 1 && step <= kWidestStep) ++tally[static_cast<std::size_t>(step)];
  }
  return static_cast<int>(std::ranges::max_element(tally) - tally.begin());
}

int LineTree::count_steps(int columns) const {
  int count = 0;
  for (std::size_t at = 1; at < size(); ++at) count += rows_[at].indent - rows_[at - 1].indent == columns ? 1 : 0;
  return count;
}

void LineTree::rescale(int from, int to) {
  for (Row& row : rows_) {
    const int gained = row.indent / from * (to - from);
    row.indent += gained;
    row.depth += gained;
  }
}

}  // namespace stet::patch
