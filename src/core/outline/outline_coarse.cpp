// An outline without the insides of small blocks, for the cost of parsing only the rest.
#include <algorithm>

#include "core/outline/outline.h"
#include "core/outline/skimming.h"
#include "core/outline/syntax_tree.h"
#include "core/text/lines.h"

namespace stet::outline {

Outline Outline::coarse(const Language& language, std::string_view text, std::size_t small_size) {
  const Skim skimmed = skim(language, text, small_size);
  if (skimmed.omissions.empty() || text.size() > kLargestParsed) return {language, text};
  Outline outline(language, skimmed.omissions.apply(text));
  // A computed key may hold a body.
  const auto has_cut_name = [](const Block& block) { return block.name.ends_with('{'); };
  if (outline.parsed_cleanly_as_ == nullptr || std::ranges::any_of(outline.blocks_, has_cut_name))
    return {language, text};
  // The omitted lines have not been parsed.
  outline.parsed_cleanly_as_ = nullptr;
  const ChangeSet back = skimmed.omissions.invert(text);
  const LineIndex index(text);
  for (Block& block : outline.blocks_) {
    block.span = back.map(block.span);
    block.head = back.map(block.head);
    block.own_begin = back.map(block.own_begin, Side::After);
    block.lines = index.lines_of(block.span);
    block.head_line = index.line_of(block.head.begin);
  }
  const auto is_in_small_block = [&](Span body) {
    const Block* block = outline.innermost_around(body);
    return block != nullptr && block->span.size() <= small_size;
  };
  if (!std::ranges::all_of(skimmed.bodies, is_in_small_block)) return {language, text};
  return outline;
}

}  // namespace stet::outline
