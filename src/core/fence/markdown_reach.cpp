#include "core/fence/markdown_reach.h"

#include <algorithm>

#include "core/outline/markdown_shared.h"
#include "core/text/lines.h"

namespace stet::fence {

MarkdownReach::MarkdownReach(std::string_view before, const ChangeSet& change, std::string_view after)
    : before_(before), after_(after), change_(change) {
  // The signs of a tag, and of the comments and code that can hide one.
  const auto has_signs = [](std::string_view text, Span span) {
    const Span lines{line_around(text, span.begin).begin, line_around(text, span.end).end};
    return lines.in(text).find_first_of("<>`~") != std::string_view::npos;
  };
  for (std::size_t i = 0; i < change.splices().size() && !may_change_tags_; ++i) {
    may_change_tags_ = has_signs(before, change.splices()[i].span) || has_signs(after, change.span_after(i));
  }
}

std::string_view MarkdownReach::harm_to(Span locked) {
  if (changes_elements_around(locked)) return "alters the HTML elements around it";
  return shadows_a_link_in(locked) ? "defines one of its links again" : "";
}

bool MarkdownReach::changes_elements_around(Span locked) {
  if (!may_change_tags_) return false;
  if (!old_elements_) old_elements_.emplace(before_);
  if (!new_elements_) new_elements_.emplace(after_);
  return old_elements_->around(locked.begin) != new_elements_->around(change_.map(locked).begin);
}

bool MarkdownReach::shadows_a_link_in(Span locked) {
  if (!locked.in(before_).contains("]:")) return false;
  if (!old_shadowed_) old_shadowed_ = outline::shadowed_markdown_links(before_);
  if (!new_shadowed_) new_shadowed_ = outline::shadowed_markdown_links(after_);
  const auto count_in = [](const std::vector<Span>& lines, Span span) {
    return std::ranges::count_if(lines, [&](Span line) { return span.overlaps(line); });
  };
  return count_in(*new_shadowed_, change_.map(locked)) > count_in(*old_shadowed_, locked);
}

}  // namespace stet::fence
