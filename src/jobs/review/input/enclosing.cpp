#include "jobs/review/input/enclosing.h"

#include <algorithm>
#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "infra/context/name_reader.h"
#include "infra/git/file_diff.h"

namespace stet::review {
namespace {

using outline::Block;
using outline::BlockKind;

constexpr std::size_t kLinesEachWay = 75;

/// From the first to the last line of the new file that the hunk changes, or that borders a removal.
LineRange changed_lines_of(const Hunk& hunk) {
  const auto is_context = [](const HunkLine& line) { return line.kind == HunkLine::Kind::Context; };
  const auto before = static_cast<std::size_t>(std::ranges::find_if_not(hunk.lines, is_context) - hunk.lines.begin());
  const auto after = static_cast<std::size_t>(std::find_if_not(hunk.lines.rbegin(), hunk.lines.rend(), is_context) -
                                              hunk.lines.rbegin());
  const std::size_t last = std::max<std::size_t>(hunk.new_start + hunk.new_count - after, 2) - 1;
  return {std::clamp<std::size_t>(hunk.new_start + before, 1, last), last};
}

}  // namespace

EnclosingBlocks::EnclosingBlocks(std::string_view path, std::string_view text)
    : lines_(git::lines_of(text)), language_(outline::language_of(path, text)) {}

std::string_view EnclosingBlocks::text_in(LineRange lines) const {
  return {lines_[lines.first - 1].begin(), lines_[lines.last - 1].end()};
}

bool EnclosingBlocks::opens_top_level(std::size_t line) const {
  const char first = lines_[line - 1].front();
  return !language_.is_prose() && is_blank(lines_[line - 2]) && (is_alpha(first) || first == '@' || first == '/');
}

void EnclosingBlocks::move_stretch_to(LineRange changed) {
  stretch_ = changed;
  while (stretch_.first > 1 && !opens_top_level(stretch_.first)) --stretch_.first;
  while (stretch_.last < lines_.size() && !opens_top_level(stretch_.last + 1)) ++stretch_.last;
  by_indentation_.reset();
  parsed_.reset();
}

/// One that a keyword declares. It must have a gap on both sides, or a decorator or an outdented line could be missed.
const Block* EnclosingBlocks::plain_function_around(Span span) {
  if (language_.structure != outline::Structure::Grammar) return nullptr;
  if (!by_indentation_) by_indentation_.emplace(context::without_grammar(language_), text_in(stretch_));
  const Block* block = by_indentation_->named_around(span);
  static const Regex declaration(
      R"(^(?:(?:export|default|async|pub|pub\(crate\)|unsafe) )*(?:def|fn|func|function) \w+[(<\[])");
  if (block == nullptr || !declaration.search(block->header)) return nullptr;
  const auto is_gap = [&](std::size_t line) { return line == 0 || line > lines_.size() || is_blank(lines_[line - 1]); };
  const bool stands_apart =
      is_gap(stretch_.first + block->lines.first - 2) && is_gap(stretch_.first + block->lines.last);
  return stands_apart ? block : nullptr;
}

const Block* EnclosingBlocks::parsed_block_around(Span span) {
  if (!parsed_) parsed_.emplace(language_, text_in(stretch_));
  return parsed_->named_around(span);
}

std::optional<EnclosingBlock> EnclosingBlocks::around(const Hunk& hunk) {
  const LineRange changed = changed_lines_of(hunk);
  if (changed.last > lines_.size()) return std::nullopt;
  if (changed.first < stretch_.first || changed.last > stretch_.last) move_stretch_to(changed);
  const Span start = span_of(trim(lines_[changed.first - 1]), text_in(stretch_));
  const Block* block = plain_function_around(start);
  if (block == nullptr) block = parsed_block_around(start);
  while (block != nullptr && block->kind == BlockKind::Variable && block->parent) block = parsed_->parent_of(*block);
  if (block == nullptr) return std::nullopt;
  const LineRange shown{
      std::max(stretch_.first + block->lines.first - 1, changed.first - std::min(changed.first, kLinesEachWay)),
      std::min({stretch_.first + block->lines.last - 1, changed.first + kLinesEachWay, lines_.size()})};
  const bool within_hunk = shown.first >= hunk.new_start && shown.last < hunk.new_start + hunk.new_count;
  if (shown.first > shown.last || within_hunk) return std::nullopt;
  return EnclosingBlock{block->label(), shown, text_in(shown)};
}

std::optional<Definition> EnclosingBlocks::definition_at(std::size_t line) {
  if (line > lines_.size()) return std::nullopt;
  if (line < stretch_.first || line > stretch_.last) move_stretch_to({line, line});
  const std::string_view text = text_in(stretch_);
  const Span span = span_of(trim(lines_[line - 1]), text);
  const Block* block = plain_function_around(span);
  const std::optional<outline::Outline>& source = block != nullptr ? by_indentation_ : parsed_;
  if (block == nullptr) block = parsed_block_around(span);
  if (auto [word, name] = context::declared_on(*source, text, span_of(lines_[line - 1], text)); !word.empty()) {
    return Definition{std::move(name), BlockKind::Variable, {line, line}, line, line};
  }
  const Block* inner = source->innermost_around(span);
  if (inner != nullptr && inner->kind == BlockKind::Import) return Definition{.kind = BlockKind::Import};
  for (const Block* outer = block; outer != nullptr; outer = source->parent_of(*outer)) {
    if ((outer->kind == BlockKind::Function || outer->kind == BlockKind::Method) && outer->is_scope()) block = outer;
  }
  if (block == nullptr || span.begin < block->own_begin) return std::nullopt;

  const std::size_t above = stretch_.first - 1;
  const LineRange lines{above + block->lines.first, std::min(above + block->lines.last, lines_.size())};
  const std::size_t name_line = std::min(above + block->head_line, lines.last);
  std::size_t head_end = name_line;
  for (std::ptrdiff_t open = 0; head_end < lines.last; ++head_end) {
    open += std::ranges::count(lines_[head_end - 1], '(') - std::ranges::count(lines_[head_end - 1], ')');
    if (open <= 0) break;
  }
  return Definition{block->name, block->kind, lines, name_line, head_end, indent_of(lines_[name_line - 1]).size()};
}

}  // namespace stet::review
