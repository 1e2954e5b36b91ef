#include "core/outline/parse_memory.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace stet::outline {
namespace {

/// Tree-sitter's allocator takes no payload. Outside a parse, only its cursors ask for memory.
thread_local ParseMemory* memory_in_use = nullptr;

/// As tree-sitter's own allocator does: it cannot take a null.
void* or_abort(void* block, std::size_t size) {
  if (block == nullptr && size > 0) std::abort();
  return block;
}

void* allocate_for_parser(std::size_t size) {
  return memory_in_use != nullptr ? memory_in_use->allocate(size) : or_abort(std::malloc(size), size);
}

/// The word before a block holds its size in words.
std::size_t* header_of_block(void* block) { return static_cast<std::size_t*>(block) - 1; }

}  // namespace

ParseMemory::Use::Use(ParseMemory& memory) {
  [[maybe_unused]] static const bool once = [] {
    ts_set_allocator(
        allocate_for_parser,
        [](std::size_t count, std::size_t size) {
          return std::memset(allocate_for_parser(count * size), 0, count * size);
        },
        [](void* block, std::size_t size) {
          return memory_in_use != nullptr ? memory_in_use->reallocate(block, size)
                                          : or_abort(std::realloc(block, size), size);
        },
        [](void* block) { memory_in_use != nullptr ? memory_in_use->release(block) : std::free(block); });
    return true;
  }();
  memory_in_use = &memory;
}

ParseMemory::Use::~Use() { memory_in_use = nullptr; }

ParseMemory::~ParseMemory() {
  for (void* start : large_) std::free(start);
}

void* ParseMemory::allocate(std::size_t size) {
  bytes_asked_ += size;
  const std::size_t words = std::max<std::size_t>((size + kWord - 1) / kWord, 1);
  void* start = nullptr;
  if (words > kMostWords) {
    start = or_abort(std::malloc((words + 1) * kWord), size);
    large_.insert(start);
  } else if (void* reused = free_lists_[words]) {
    std::memcpy(static_cast<void*>(&free_lists_[words]), reused, sizeof(void*));
    return reused;
  } else {
    start = small_.allocate((words + 1) * kWord, kWord);
  }
  auto* header = static_cast<std::size_t*>(start);
  *header = words;
  return header + 1;
}

void* ParseMemory::reallocate(void* block, std::size_t size) {
  if (block == nullptr) return allocate(size);
  const std::size_t old_size = *header_of_block(block) * kWord;
  if (size <= old_size) {
    bytes_asked_ += size;
    return block;
  }
  void* larger = std::memcpy(allocate(size), block, old_size);
  release(block);
  return larger;
}

void ParseMemory::release(void* block) {
  if (block == nullptr) return;
  std::size_t* header = header_of_block(block);
  if (*header > kMostWords) {
    large_.erase(header);
    std::free(header);
  } else {
    std::memcpy(block, static_cast<const void*>(&free_lists_[*header]), sizeof(void*));
    free_lists_[*header] = block;
  }
}

}  // namespace stet::outline
