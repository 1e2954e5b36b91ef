#include "core/outline/builder.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/headers.h"

namespace stet::outline {
namespace {

constexpr std::size_t kDeepestBlock = 32;
constexpr std::size_t kManyBlocks = 4096;
constexpr std::size_t kMostReserved = 500'000;
constexpr std::size_t kLongestHeader = 120;
constexpr std::size_t kLongestFirstWords = 60;
/// Children repeat their scope in names and ids, so a long one is cut.
constexpr std::size_t kLongestScope = 160;

std::string key_of(const Block& block) {
  if (block.kind == BlockKind::Section) return shortened(slug_of(block.title), kLongestScope);
  return shortened(replace_all(block.name, " ", "-"), kLongestScope);
}

}  // namespace

Place Builder::add(Draft draft, Place parent) {
  const bool is_section = draft.kind == BlockKind::Section;
  const std::size_t depth = parent ? depths_[*parent] + 1 : 1;
  if (depth > kDeepestBlock || (sections_only_ && !is_section)) {
    extend(parent, draft.lines.last);
    return parent;
  }
  if (draft.head.first == 0) draft.head = {draft.lines.first, draft.lines.first};
  const Place scope = !parent || at(*parent).is_scope() ? parent : scopes_[*parent];

  Block block{.kind = draft.kind, .level = is_section ? draft.level : depth, .parent = parent, .lines = draft.lines};
  block.head = index_.span_of(draft.head);
  if (draft.head_end > 0) block.head.end = draft.head_end;
  block.head_line = draft.head.first;
  block.own_begin = draft.first_own_line == 0 ? block.head.begin : index_.start_of(draft.first_own_line);
  block.conditions = draft.conditions;
  block.is_listed = draft.is_listed;
  block.title = draft.title.empty() ? draft.name : std::move(draft.title);
  if (is_section) {
    block.name = block.title;
    block.header = std::string(draft.level, '#') + (block.title.empty() ? "" : " ") + block.title;
  } else {
    block.header = shortened(trim(line(block.head_line)), kLongestHeader);
    if (draft.name.empty()) {
      block.title = shortened(block.header, kLongestFirstWords);
    } else {
      block.name = scope ? shortened(at(*scope).name, kLongestScope) + "." + draft.name : std::move(draft.name);
    }
  }
  // A vector that doubles holds its blocks twice for a moment, while room that is never used takes no memory.
  if (blocks_.size() == kManyBlocks) blocks_.reserve(std::min(index_.count(), kMostReserved));
  blocks_.push_back(std::move(block));
  depths_.push_back(depth);
  scopes_.push_back(scope);
  return blocks_.size() - 1;
}

bool Builder::drop_if_last(std::size_t place) {
  if (place + 1 != blocks_.size()) return false;
  blocks_.pop_back();
  depths_.pop_back();
  scopes_.pop_back();
  return true;
}

void Builder::extend(Place place, std::size_t line) {
  if (place) blocks_[*place].lines.last = std::max(blocks_[*place].lines.last, line);
}

void assign_ids(std::vector<Block>& blocks) {
  std::unordered_map<std::string, std::size_t> uses;
  for (Block& block : blocks) {
    const std::string kind(name_of(block.kind));
    if (!block.is_scope()) {
      Place scope = block.parent;
      while (scope && !blocks[*scope].is_scope()) scope = blocks[*scope].parent;
      block.id = kind;
      if (scope) block.id.append(blocks[*scope].id, blocks[*scope].id.find(':'));
      block.id += ':';
      // An item with a name is counted too, so that the numbers of the others are their places.
      block.id += std::to_string(++uses[block.id]);
      if (block.name.empty()) continue;
    }
    block.id = kind + ":" + key_of(block);
    for (std::size_t count = ++uses[block.id]; count > 1; count = ++uses[block.id]) {
      block.id += "~" + std::to_string(count);
    }
  }
}

std::vector<Block> Builder::finish() && {
  for (std::size_t i = blocks_.size(); i-- > 0;) {
    extend(blocks_[i].parent, blocks_[i].lines.last);
    blocks_[i].span = index_.span_of(blocks_[i].lines);
  }
  assign_ids(blocks_);
  return std::move(blocks_);
}

}  // namespace stet::outline
