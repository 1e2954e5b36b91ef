#include "jobs/landing/coherence.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/base/strings.h"
#include "core/fence/directives.h"
#include "core/fence/fence.h"
#include "core/text/lines.h"

namespace stet::landing {
namespace {

using Tally = std::map<std::string_view, std::size_t>;

std::string_view own_text(const outline::OutlinedText& file, const outline::Block& block) {
  return fence::without_separator(block.own_span().in(file.text()));
}

/// What a text has, to hold against two others.
struct Census {
  Tally lines;
  Tally names;
  Tally locked_texts;
  std::set<std::string_view> block_texts;
  std::size_t keep_comments = 0;
  std::size_t uneven_siblings = 0;

  Census(const outline::OutlinedText& file, const FencedFile& locked) : keep_comments(fence::typed_locks(file).size()) {
    const std::string_view text = file.text();
    for (const std::string_view line : split_lines(text)) ++lines[trim(line)];
    std::map<const outline::Block*, std::string_view> indents;
    for (const outline::Block& block : file.blocks()) {
      if (block.kind == outline::BlockKind::Comment) continue;
      if (!block.name.empty()) ++names[block.name];
      block_texts.insert(own_text(file, block));
      const std::string_view indent = indent_of(block.head.in(text));
      uneven_siblings += indents.try_emplace(file.parent_of(block), indent).first->second != indent ? 1 : 0;
    }
    for (const fence::Mark& mark : locked.locks.marks) {
      const auto& blocks = locked.outlined.blocks();
      const auto block = std::ranges::find(blocks, mark.span, &outline::Block::span);
      const std::string_view kept = (block != blocks.end() ? block->own_span() : mark.span).in(locked.outlined.text());
      for (std::size_t at = text.find(kept); at != std::string_view::npos; at = text.find(kept, at + 1))
        ++locked_texts[kept];
    }
  }
};

std::size_t count_in(const Tally& tally, std::string_view key) { return tally.contains(key) ? tally.at(key) : 0; }

bool has_mixed_block(const FencedFile& before, const outline::OutlinedText& result, const ChangeSet& taken,
                     const Census& old, const Census& written) {
  for (const outline::Block& block : result.blocks()) {
    const bool is_function = block.kind == outline::BlockKind::Function || block.kind == outline::BlockKind::Method;
    const auto is_in_it = [&](const fence::Mark& mark) { return taken.map(mark.span).overlaps(block.span); };
    // Under add-only, a paragraph may keep its new lines and get its old ones back.
    if ((!is_function && (block.kind == outline::BlockKind::Comment || !before.locks.add_only.empty())) ||
        std::ranges::any_of(before.locks.marks, is_in_it))
      continue;
    if (!old.block_texts.contains(own_text(result, block)) && !written.block_texts.contains(own_text(result, block)))
      return true;
  }
  return false;
}

}  // namespace

bool is_coherent(const FencedFile& before, const outline::OutlinedText& after, const ChangeSet& taken) {
  const std::string_view old_text = before.outlined.text();
  const std::string text = taken.apply(old_text);
  const outline::OutlinedText result(after.name(), text);
  const Census old(before.outlined, before);
  const Census written(after, before);
  const Census left(result, before);
  const auto is_lost = [&](const auto& line) {
    return std::ranges::any_of(line.first, is_alnum) &&
           count_in(left.lines, line.first) < std::min(line.second, count_in(written.lines, line.first));
  };
  const auto doubles = [&](Tally Census::* kind) {
    return std::ranges::any_of(left.*kind, [&](const auto& each) {
      return each.second > std::max(count_in(old.*kind, each.first), count_in(written.*kind, each.first));
    });
  };
  return std::ranges::none_of(old.lines, is_lost) && !doubles(&Census::names) && !doubles(&Census::locked_texts) &&
         left.keep_comments <= std::max(old.keep_comments, written.keep_comments) &&
         left.uneven_siblings <= std::max(old.uneven_siblings, written.uneven_siblings) &&
         !has_mixed_block(before, result, taken, old, written);
}

}  // namespace stet::landing
