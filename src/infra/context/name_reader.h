// What each line of one file does with a name.
#pragma once
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/outline.h"
#include "core/text/lines.h"
#include "core/text/snapshot.h"
#include "infra/context/references.h"

namespace stet::context {

/// Belongs to one thread.
class NameReader {
 public:
  explicit NameReader(Snapshot file);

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
  const outline::Language* language_;
  outline::Outline outline_;
  LineIndex lines_;
  outline::Literals likely_strings_;
  std::optional<outline::Literals> strings_;  ///< By the grammar, which takes a second parse.
};

/// "Cache" for "store.Cache.get". Empty for a name without a scope.
[[nodiscard]] std::string_view owner_in(std::string_view qualified);

/// Which type inherits from which, by name, as far as some files show.
class Ancestry {
 public:
  void add_types_of(const NameReader& file);
  [[nodiscard]] bool inherits(std::string_view type, std::string_view ancestor) const;
  /// Turns each of `found` that overrides another of them, or says that it overrides, into an Override.
  void mark_overrides(std::vector<Reference>& found) const;

 private:
  std::set<std::string, std::less<>> implicit_;  ///< Interfaces that a type has just by having their methods.
  std::multimap<std::string, std::string, std::less<>> supertypes_;
};

}  // namespace stet::context
