// Which names a text defines, and how often.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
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
  [[nodiscard]] std::size_t count_of(const Block& block) const { return count_of(key_of(block)); }
  /// For a name at the top level.
  [[nodiscard]] std::size_t count_of(const std::string& name) const;

 private:
  [[nodiscard]] std::string key_of(const Block& block) const;

  const OutlinedText& text_;
  std::unordered_map<std::string, std::size_t> counts_;
  std::vector<std::size_t> document_starts_;  ///< Of YAML, where each document has keys of its own.
};

}  // namespace stet::outline
