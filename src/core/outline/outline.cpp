#include "core/outline/outline.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/outline/builder.h"
#include "core/outline/conditions.h"
#include "core/outline/documents/format.h"
#include "core/outline/yaml.h"

namespace stet::outline {

Outline::Outline(const Language& language, std::string_view text) : format_(language.traits.document) {
  Builder builder(text, false);
  if (format_ != nullptr) {
    format_->outline(builder);
    ranks_ = std::move(builder.ranks);
  } else if (outline_code(builder, language, {{0, text.size()}}) == Parse::Clean) {
    parsed_cleanly_as_ = &language;
  }
  blocks_ = std::move(builder).finish();
  if (language.traits.has_conditions) count_conditions(blocks_, text);
  if (language.traits.is_yaml) count_documents(blocks_);
}

Outline Outline::of_sections(std::string_view text, const DocumentFormat* format) {
  Builder builder(text, true);
  Outline outline;
  outline.format_ = format != nullptr ? format : &kMarkdown;
  outline.format_->outline(builder);
  outline.ranks_ = std::move(builder.ranks);
  outline.blocks_ = std::move(builder).finish();
  return outline;
}

const Block* Outline::parent_of(const Block& block) const { return block.parent ? &blocks_[*block.parent] : nullptr; }

std::vector<const Block*> Outline::children_of(const Block* parent) const {
  std::vector<const Block*> children;
  auto next = blocks_.begin();
  if (parent != nullptr) {
    next = std::ranges::lower_bound(blocks_, parent->lines.first, {},
                                    [](const Block& block) { return block.lines.first; });
  }
  for (; next != blocks_.end() && (parent == nullptr || next->lines.first <= parent->lines.last); ++next) {
    const Block* above = parent_of(*next);
    const bool is_child = parent == nullptr ? above == nullptr : above != nullptr && above->id == parent->id;
    if (is_child) children.push_back(&*next);
  }
  return children;
}

std::string Outline::path_of(const Block& block) const {
  if (block.kind != BlockKind::Section && !block.name.empty()) return block.name;
  std::string path = block.label();
  for (const Block* above = parent_of(block); above != nullptr; above = parent_of(*above)) {
    if (above->name.empty()) continue;
    path = above->name + " > " + path;
    if (above->kind != BlockKind::Section) break;
  }
  return path;
}

const Block* Outline::innermost_around(Span span) const {
  const auto after = std::ranges::upper_bound(blocks_, span.begin, {}, [](const Block& b) { return b.span.begin; });
  const Block* block = after == blocks_.begin() ? nullptr : &*std::prev(after);
  while (block != nullptr && block->span.end < std::max(span.end, span.begin + 1)) block = parent_of(*block);
  return block;
}

const Block* Outline::named_around(Span span) const {
  const Block* block = innermost_around(span);
  while (block != nullptr && block->name.empty()) block = parent_of(*block);
  return block;
}

const Block* Outline::starting_from(std::size_t line) const {
  auto next = std::ranges::lower_bound(blocks_, line, {}, [](const Block& block) { return block.lines.first; });
  while (next != blocks_.begin() && std::prev(next)->head_line >= line) --next;
  while (next != blocks_.end() && next->kind == BlockKind::Comment) ++next;
  return next == blocks_.end() ? nullptr : &*next;
}

}  // namespace stet::outline
