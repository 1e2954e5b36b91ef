#include "jobs/gadfly/excerpt.h"

#include <algorithm>
#include <utility>

#include "core/anchor/locator.h"

namespace stet::gadfly {
namespace {

std::string_view marker_for(const outline::ProseBlock& block) {
  using Kind = outline::ProseBlock::Kind;
  if (block.quoted) return "> ";
  if (block.kind == Kind::Heading) return "# ";
  if (block.kind == Kind::ListItem) return "- ";
  return block.kind == Kind::TableCell ? "| " : "";
}

}  // namespace

void Excerpt::add(std::size_t block) {
  const outline::ProseBlock& added = (*all_)[block];
  if (!blocks_.empty()) {
    const outline::ProseBlock& last = (*all_)[blocks_.back()];
    const bool on_its_line =
        Span{last.span.end, added.span.begin}.in(draft_).find_first_of("\r\n") == std::string::npos;
    text_ += blocks_.back() + 1 != block ? "\n\n[…]\n\n" : on_its_line ? " " : "\n\n";
  }
  text_ += marker_for(added);
  blocks_.push_back(block);
  spans_.push_back({text_.size(), text_.size() + added.span.size()});
  text_ += added.span.in(draft_);
}

Result<Excerpt::Place> Excerpt::locate(std::string quote) const {
  const anchor::Location found = anchor::locate(text_, {std::move(quote), {}, {}, {}});
  if (!found.found()) {
    return fail(ErrorKind::Reply, anchor::explain(found) + "; copy enough of the draft's words to fit one place");
  }
  const auto holder = std::ranges::find_if(spans_, [&](Span span) { return span.overlaps(found.span); });
  if (holder == spans_.end() || found.span.end > holder->end) {
    return fail(ErrorKind::Reply, "the quote must lie within one paragraph");
  }
  const std::size_t block = blocks_[static_cast<std::size_t>(holder - spans_.begin())];
  const std::size_t base = (*all_)[block].span.begin;
  // It may have been copied with the block's marker.
  const std::size_t begin = std::max(found.span.begin, holder->begin);
  return Place{block, {base + begin - holder->begin, base + found.span.end - holder->begin}};
}

}  // namespace stet::gadfly
