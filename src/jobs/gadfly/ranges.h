// Which blocks are worth analysing, and which rules the text itself silences.
#pragma once
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/prose.h"
#include "jobs/gadfly/annotation.h"

namespace stet::gadfly {

using Blocks = std::vector<outline::ProseBlock>;

/// For each block, whether a change touches it or a neighbour; without `changed`, true. A block quote never is, since
/// its words are someone else's.
[[nodiscard]] std::vector<bool> analyze_candidate_ranges(const Blocks& blocks,
                                                         const std::optional<std::vector<Span>>& changed);
[[nodiscard]] std::optional<std::size_t> block_holding(const Blocks& blocks, Span span);
/// Whether `span` has any of the block's prose, rather than only its code, math or URLs.
[[nodiscard]] bool covers_prose(const outline::ProseBlock& block, Span span);

/// The sentence that holds `span`, or as much of it as is near, for showing.
[[nodiscard]] Span sentence_around(std::string_view text, const Blocks& blocks, Span span);

/// Whether `names` has the rule or its category.
[[nodiscard]] bool is_named(std::string_view rule_id, Category category, const std::vector<std::string>& names);

/// `<!-- gadfly-ignore RULE... -->` for the block that it stands in or before, `<!-- gadfly-ignore-file RULE... -->`
/// for all. With no rule named, each silences every rule.
class Silences {
 public:
  Silences(std::string_view text, const outline::Prose& prose);

  [[nodiscard]] bool covers(std::size_t block, const Annotation& annotation) const;
  [[nodiscard]] bool covers_all_rules(std::size_t block) const;
  /// Every rule that a comment names, once.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  struct Silence {
    bool all = false;
    std::vector<std::string> names;
  };
  Silence file_;
  std::map<std::size_t, Silence> blocks_;
};

}  // namespace stet::gadfly
