// Which names a text defines, and how often.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/outline/outlined_text.h"

namespace stet::outline {

/// An import statement cut into its modules and names: `from a import b as c, d` has "a", "b as c" and "d".
[[nodiscard]] std::vector<std::string_view> import_entries(std::string_view statement);
/// The names that an Import block defines, in a language where an import can replace a definition.
[[nodiscard]] std::vector<std::string_view> imported_names(const OutlinedText& text, const Block& block);
/// What tells a block from others of its name, where the language lets them stand side by side: an overload's
/// parameters, or the head of a Rust `impl`. Otherwise empty.
[[nodiscard]] std::string signature_of(const OutlinedText& text, const Block& block);

class Definitions {
 public:
  explicit Definitions(const OutlinedText& text);
  /// How many blocks and imports define what this named block of the text does, itself included.
  [[nodiscard]] std::size_t count_of(const Block& block) const { return count_of(block.name, key_of(block)); }
  /// For a name at the top level.
  [[nodiscard]] std::size_t count_of(const std::string& name) const { return count_of(name, name); }

 private:
  [[nodiscard]] std::string key_of(const Block& block) const;
  [[nodiscard]] std::size_t count_of(std::string_view name, const std::string& key) const;

  const OutlinedText& text_;
  /// Sorted by a hash of the name. Few names are ever asked for, so keys are made only for their namesakes.
  std::vector<std::pair<std::size_t, const Block*>> by_name_;
  mutable std::unordered_map<std::string, std::size_t> counts_;  ///< By key: imports, and the names counted so far.
  mutable std::unordered_set<std::size_t> counted_;
  std::vector<std::size_t> document_starts_;  ///< Of YAML, where each document has keys of its own.
};

}  // namespace stet::outline
