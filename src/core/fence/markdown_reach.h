// How a change can reach locked Markdown in ways that no outline shows.
#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "core/outline/markdown_elements.h"
#include "core/text/change_set.h"
#include "core/text/span.h"

namespace stet::fence {

/// Everything that it is given must outlive it.
class MarkdownReach {
 public:
  MarkdownReach(std::string_view before, const ChangeSet& change, std::string_view after);

  /// What the change does to the text at `locked`, if anything.
  [[nodiscard]] std::string_view harm_to(Span locked);

 private:
  [[nodiscard]] bool changes_elements_around(Span locked);
  [[nodiscard]] bool shadows_a_link_in(Span locked);

  std::string_view before_;
  std::string_view after_;
  const ChangeSet& change_;
  bool may_change_tags_ = false;
  // Each of these costs an outline, so it is found when it is first needed.
  std::optional<outline::MarkdownElements> old_elements_;
  std::optional<outline::MarkdownElements> new_elements_;
  std::optional<std::vector<Span>> old_shadowed_;
  std::optional<std::vector<Span>> new_shadowed_;
};

}  // namespace stet::fence
