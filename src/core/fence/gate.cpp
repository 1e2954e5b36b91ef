#include "core/fence/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/fence/fence.h"
#include "core/fence/markdown_reach.h"
#include "core/outline/bindings.h"
#include "core/outline/documents/format.h"
#include "core/text/lines.h"

namespace stet::fence {

using outline::Block;
using outline::BlockKind;

struct Gate::Comparison {
  const outline::OutlinedText& before;
  const outline::Definitions& old_names;
  const ChangeSet& change;
  const outline::OutlinedText& after;
  outline::Definitions new_names{after};
  outline::Names rebound = outline::newly_bound(before, change, after);

  /// What the change does to a closed block, if anything.
  [[nodiscard]] std::string_view harm_to(const Closed& closed) const {
    const Block* old = closed.block;
    const Block* now = same_block(*old);
    if (now == nullptr) return "alters it";
    if (is_redefined(*old, *now)) return "defines it again";
    const bool guards_its_parts = closed.lock != nullptr || after.language().traits.has_nested_tables;
    if (guards_its_parts && parts_added_from_outside(after, *now) > parts_added_from_outside(before, *old)) {
      return "adds to it from outside";
    }
    if (closed.lock != nullptr && has_an_item_set(*now)) return "sets one of its items";
    while (old != nullptr && now != nullptr && old->conditions == now->conditions) {
      const bool has_left_its_branch = closed.lock != nullptr && !is_in_same_branch(*old, *now);
      old = before.parent_of(*old);
      now = after.parent_of(*now);
      if (old == nullptr && now == nullptr) return {};
      if (old == nullptr || now == nullptr || !is_same_parent(*old, *now)) break;
      if (has_left_its_branch) return "puts it in another branch";
      const bool is_replaceable = old->kind == BlockKind::Key || after.language().traits.rebinds_names;
      if (is_replaceable && is_redefined(*old, *now)) return "defines its parent again";
    }
    return "gives it another parent";
  }

  [[nodiscard]] const Block* same_block(const Block& old) const {
    const auto bytes = [&](const Block& block, std::string_view text) {
      const std::string_view own = block.own_span().in(text);
      return old.is_listed ? without_separator(own) : without_ending(own);
    };
    const Span place = change.map(old.own_span());
    const auto& blocks = after.blocks();
    auto now = std::ranges::partition_point(blocks, [&](const Block& block) { return block.own_begin < place.begin; });
    for (; now != blocks.end() && now->own_begin < place.end; ++now) {
      if (now->kind == old.kind && bytes(*now, after.text()) == bytes(old, before.text())) return &*now;
    }
    return nullptr;
  }

  [[nodiscard]] bool is_redefined(const Block& old, const Block& now) const {
    if (now.name.empty()) return false;
    // A new `exports` has no `exports.check`.
    const auto replaces_it = [&](const std::string& name) { return (now.name + '.').starts_with(name + '.'); };
    return std::ranges::any_of(rebound, replaces_it) ||
           new_names.count_of(now) > std::max<std::size_t>(old_names.count_of(old), 1);
  }

  [[nodiscard]] bool has_an_item_set(const Block& now) const {
    return !now.name.empty() && std::ranges::any_of(rebound, [&](const std::string& name) {
      return name.starts_with(now.name + '.') || name.starts_with(now.name + '[');
    });
  }

  /// `Cart.total = ...` after a class, or `[tool.ruff.lint]` after the table `[tool.ruff]`.
  [[nodiscard]] static std::ptrdiff_t parts_added_from_outside(const outline::OutlinedText& text, const Block& block) {
    const outline::Traits& traits = text.language().traits;
    if (!block.is_scope() || !(traits.rebinds_names || traits.has_nested_tables)) return 0;
    const std::string prefix = block.name + '.';
    return std::ranges::count_if(text.blocks(), [&](const Block& other) {
      // A style sheet's `.tab.active` is no part of `.tab`.
      const bool may_be_part = other.kind != BlockKind::Key || traits.has_nested_tables;
      return may_be_part && other.name.starts_with(prefix) && !block.span.contains(other.span);
    });
  }

  /// The nearest line that it is indented under, and that is no part of a neighbour: the head, an `else:`, a
  /// `private:`.
  [[nodiscard]] static Span branch_line(const outline::OutlinedText& text, const Block& block) {
    const Block* parent = text.parent_of(block);
    if (parent == nullptr || text.outline().format() != nullptr) return {};
    const std::size_t depth = indent_of(block.head.in(text.text())).size();
    for (Span line = block.span; line.begin > parent->head.begin;) {
      line = line_around(text.text(), line.begin - 1);
      const std::string_view words = line.in(text.text());
      const bool is_outer = !is_blank(words) && indent_of(words).size() < depth && !trim(words).starts_with('#');
      const Block* around = is_outer ? text.outline().innermost_around(line) : nullptr;
      if (around == parent || (around != nullptr && around->own_span() == line)) return line;
    }
    return {};
  }

  /// A branch whose line was rewritten is still the same, as a renamed parent is.
  [[nodiscard]] bool is_in_same_branch(const Block& old, const Block& now) const {
    const Span was = branch_line(before, old);
    const Span is = branch_line(after, now);
    return was.empty() || is.empty() || trim(was.in(before.text())) == trim(is.in(after.text())) ||
           (change.alters(was) && change.map(was).overlaps(is));
  }

  /// A parent whose head was rewritten is still the same, unless the old one lives on beside it.
  [[nodiscard]] bool is_same_parent(const Block& old, const Block& now) const {
    if (old.kind != now.kind) return false;
    if (old.kind == BlockKind::List) return true;
    const Span head{change.map(old.head.begin, Side::Before), change.map(old.head.end, Side::Before)};
    if (!change.alters(old.head)) return now.head.begin == change.map(old.head.begin, Side::After);
    const Span rewritten{head.begin, std::max(head.end, change.map(old.head).end)};
    const auto is_the_old_one = [&](const Block& other) {
      return &other != &now && other.parent == now.parent && other.header == old.header &&
             other.head.overlaps(rewritten);
    };
    return now.head.overlaps(rewritten) &&
           (now.header == old.header || std::ranges::none_of(after.blocks(), is_the_old_one));
  }

  [[nodiscard]] const Mark* lock_turned_aside(const LockedName& locked) const {
    const std::vector<Mark> now = marks_named(after, locked.name);
    if (now.empty() && locked.may_vanish) return nullptr;
    const auto lost = std::ranges::find_if(locked.marks, [&](const Mark& old) {
      const Span place = change.map(old.span);
      return std::ranges::none_of(now, [&](const Mark& mark) {
        return mark.span.begin <= place.begin &&
               (mark.span.end >= place.end || (change.alters(old.span) && mark.span.overlaps(place)));
      });
    });
    return lost == locked.marks.end() ? nullptr : &*lost;
  }
};

Gate::Gate(const Snapshot& file, const outline::OutlinedText& outlined, std::span<const Mark> marks,
           const FileLocks& locks)
    : before_(outlined), locks_(locks) {
  std::vector<const Mark*> keeps;
  for (const Mark& mark : marks) {
    if (mark.directive == Directive::Keep && mark.file == file.name) keeps.push_back(&mark);
  }
  const Fence fence(file, marks);
  if (keeps.empty() && !fence.is_drawn() && locks.add_only.empty()) return;
  // What is inside a closed block stands with it, but a lock there has the better message.
  std::size_t kept_up_to = 0;
  std::size_t closed_up_to = 0;
  for (const Block& block : outlined.blocks()) {
    if (block.kind == BlockKind::Comment || block.own_begin < kept_up_to) continue;
    const auto lock =
        std::ranges::find_if(keeps, [&](const Mark* keep) { return keep->span.contains(block.own_span()); });
    if (lock != keeps.end()) {
      closed_.push_back({&block, *lock});
      kept_up_to = block.span.end;
    } else if (block.own_begin >= closed_up_to && fence.closes(block)) {
      closed_.push_back({&block});
      closed_up_to = block.span.end;
    }
  }
  std::ranges::stable_partition(closed_, [](const Closed& closed) { return closed.lock != nullptr; });
  if (!closed_.empty() || !locks.add_only.empty() || !locks.names.empty()) definitions_.emplace(outlined);
}

/// A section is compared byte for byte, and in Markdown only sections hold sections or have names. The other blocks
/// then decide nothing, and they are most of the cost of an outline.
bool Gate::guards_only_sections() const {
  const auto is_section = [](const Block* block) { return block != nullptr && block->kind == BlockKind::Section; };
  const auto names_sections = [&](const LockedName& locked) {
    return std::ranges::all_of(
        locked.marks, [&](const Mark& mark) { return is_section(before_.outline().innermost_around(mark.span)); });
  };
  return before_.outline().format() == &outline::kMarkdown && locks_.add_only.empty() &&
         std::ranges::all_of(closed_, is_section, &Closed::block) && std::ranges::all_of(locks_.names, names_sections);
}

std::optional<std::string> Gate::breach_by(const ChangeSet& change) const {
  if (is_idle() || change.empty()) return std::nullopt;
  const std::string changed = change.apply(before_.text());
  const auto after = guards_only_sections()
                         ? outline::OutlinedText(before_.name(), changed, outline::Outline::of_sections(changed))
                         : outline::OutlinedText(before_, change, changed);
  const Comparison comparison{before_, *definitions_, change, after};
  for (const Closed& closed : closed_) {
    const std::string_view harm = comparison.harm_to(closed);
    if (harm.empty()) continue;
    const std::string why =
        closed.lock != nullptr ? why_kept(*closed.lock) : closed.block->label() + " is outside the fence";
    return fmt::format("{}, and this change {}", why, harm);
  }
  for (const LockedName& locked : locks_.names) {
    if (const Mark* lock = comparison.lock_turned_aside(locked)) {
      return fmt::format("{}, and after this change \"{}\" would no longer name it", why_kept(*lock), locked.name);
    }
  }
  for (const AddOnly& lock : locks_.add_only) {
    if (const auto breach = add_only_breach(lock, before_, after, comparison.rebound)) {
      const Block* block = lock.within ? before_.outline().innermost_around(*lock.within) : nullptr;
      return fmt::format("{} is add-only by {}, and this {}", block != nullptr ? block->label() : before_.name(),
                         lock.origin, *breach);
    }
  }
  return before_.outline().format() == &outline::kMarkdown ? breach_beside_outline(change, changed) : std::nullopt;
}

std::optional<std::string> Gate::breach_beside_outline(const ChangeSet& change, std::string_view changed) const {
  MarkdownReach reach(before_.text(), change, changed);
  for (const auto& [block, lock] : closed_) {
    const std::string_view harm = lock != nullptr ? reach.harm_to(block->own_span()) : "";
    if (!harm.empty()) return fmt::format("{}, and this change {}", why_kept(*lock), harm);
  }
  for (const AddOnly& lock : locks_.add_only) {
    for (const Block& block : before_.blocks()) {
      // What the change alters was free to change, or the lock would have objected.
      if ((lock.within && !lock.within->contains(block.span)) || change.alters(block.span)) continue;
      if (const std::string_view harm = reach.harm_to(block.span); !harm.empty()) {
        return fmt::format("{} is add-only by {}, and this change {}", block.label(), lock.origin, harm);
      }
    }
  }
  return std::nullopt;
}

}  // namespace stet::fence
