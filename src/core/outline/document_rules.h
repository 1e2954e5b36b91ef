// Optional rules for the structure of Markdown documents.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/syntax.h"
#include "core/text/change_set.h"

namespace stet::outline {

struct DocumentRules {
  std::vector<std::string> required_sections;  ///< Headers, matched as the section tools match them.
  bool no_skipped_levels = false;
  bool no_broken_links = false;  ///< Of links to the document's own headings: `[text](#heading)`.

  [[nodiscard]] bool any() const { return !required_sections.empty() || no_skipped_levels || no_broken_links; }
  bool operator==(const DocumentRules&) const = default;
};

/// The breaches that `change` adds. Costs nothing without rules, or when the language is not Markdown.
[[nodiscard]] std::vector<Problem> check_document(const DocumentRules& rules, const Language& language,
                                                  std::string_view before, const ChangeSet& change);

}  // namespace stet::outline
