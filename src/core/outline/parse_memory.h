// The memory of one parse. Tree-sitter asks for a small block for each node, and a tree is given back all at once.
#pragma once
#include <array>
#include <cstddef>
#include <memory_resource>
#include <unordered_set>

namespace stet::outline {

class ParseMemory {
 public:
  /// While one lives, all that tree-sitter asks for on this thread comes from `memory`. What it made may outlive the
  /// Use, to be read, but is never handed back to tree-sitter to be changed or deleted.
  class Use {
   public:
    explicit Use(ParseMemory& memory);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();
  };

  ParseMemory() = default;
  ParseMemory(const ParseMemory&) = delete;
  ParseMemory& operator=(const ParseMemory&) = delete;
  ~ParseMemory();

  /// The sum of all requests, freed or not.
  [[nodiscard]] std::size_t bytes_asked() const { return bytes_asked_; }

  [[nodiscard]] void* allocate(std::size_t size);
  [[nodiscard]] void* reallocate(void* block, std::size_t size);
  void release(void* block);

 private:
  static constexpr std::size_t kWord = sizeof(std::size_t);
  static constexpr std::size_t kMostWords = 64;
  static constexpr std::size_t kFirstBytes = std::size_t{32} * 1024;

  std::pmr::monotonic_buffer_resource small_{kFirstBytes};
  std::array<void*, kMostWords + 1> free_lists_{};  ///< By size in words.
  std::unordered_set<void*> large_;
  std::size_t bytes_asked_ = 0;
};

}  // namespace stet::outline
