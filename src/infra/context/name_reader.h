// What each line of one file does with a name.
#pragma once
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/outline/outline.h"
#include "core/text/lines.h"
#include "core/text/snapshot.h"
#include "infra/context/references.h"

namespace stet::context {

/// The same language, outlined by its indentation alone: several times quicker, and less sure.
[[nodiscard]] outline::Language without_grammar(outline::Language language);

/// Belongs to one thread.
class NameReader {
 public:
  explicit NameReader(Snapshot file, bool uses_grammar = true);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const outline::Language& language() const { return *language_; }
  [[nodiscard]] const outline::Outline& outline() const { return outline_; }
  [[nodiscard]] const LineIndex& lines() const { return lines_; }

  /// One for each line that has the word, in order. None is an Override yet.
  [[nodiscard]] std::vector<Reference> references_to(std::string_view word);

 private:
  [[nodiscard]] Reference reference_at(Span word);
  [[nodiscard]] const outline::Block* defined_at(Span word) const;
  [[nodiscard]] bool is_in_comment(Span word) const;
  [[nodiscard]] bool is_in_string(Span word);

  std::string name_;
  std::string text_;
  std::string starred_;  ///< The text without its secrets.
  const outline::Language* language_;
  outline::Outline outline_;
  LineIndex lines_;
  outline::Literals likely_strings_;
  std::optional<outline::Literals> strings_;  ///< By the grammar, which takes a second parse.
};

/// What a file's lines tell without a parse.
struct Glance {
  std::string file;
  std::size_t lines = 0;
  /// Lowest where a definition is likeliest: in code, not after a dot, on a line that opens a block, little indented.
  std::tuple<bool, bool, bool, std::size_t> rank{true, true, true, -1UZ};
};

[[nodiscard]] Glance glance_at(const Snapshot& file, std::string_view word);

struct Declared {
  std::string_view word;  ///< In the text. Empty if the line declares nothing.
  std::string name;       ///< With its type in front, if it has one.
};
/// What a line declares without being a block: a member of an enum or of Go's `const (`, a field that a constructor
/// sets, or what is assigned under an `if` at the top level.
[[nodiscard]] Declared declared_on(const outline::Outline& outline, std::string_view text, Span line);

[[nodiscard]] bool is_constructor_name(std::string_view word);

/// "Cache" for "store.Cache.get". Empty for a name without a scope.
[[nodiscard]] std::string_view owner_in(std::string_view qualified);

/// Which type inherits from which, by name, as far as some files show.
class Ancestry {
 public:
  void add_types_of(const NameReader& file);
  [[nodiscard]] bool inherits(std::string_view type, std::string_view ancestor) const;
  /// They are the same, or one inherits from the other.
  [[nodiscard]] bool are_kin(std::string_view one, std::string_view other) const {
    return one == other || inherits(one, other) || inherits(other, one);
  }
  /// Turns each of `found` that overrides another of them, or says that it overrides, into an Override.
  void mark_overrides(std::vector<Reference>& found) const;

 private:
  std::set<std::string, std::less<>> implicit_;  ///< Interfaces that a type has just by having their methods.
  std::multimap<std::string, std::string, std::less<>> supertypes_;
};

}  // namespace stet::context
