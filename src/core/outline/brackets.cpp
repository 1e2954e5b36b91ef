#include "core/outline/brackets.h"

#include <array>
#include <cstddef>
#include <optional>

#include "core/outline/respelling.h"
#include "core/outline/syntax_tree.h"

namespace stet::outline {
namespace {

/// For each kind of bracket, how many more open than close.
struct Surplus {
  std::array<std::ptrdiff_t, 3> counts{};

  void add(std::string_view text, std::ptrdiff_t times = 1) {
    constexpr std::string_view kBrackets = "()[]{}";
    for (const char c : text) {
      if (const std::size_t at = kBrackets.find(c); at < kBrackets.size()) counts[at / 2] += at % 2 ? -times : times;
    }
  }
  [[nodiscard]] bool is_none() const { return counts == Surplus().counts; }
};

/// A broken parse may misread a string, so the count that knows none has a say too.
bool brackets_pair(const Language& language, std::string_view text) {
  // The branches of an `#if` may each open the same bracket.
  const auto one_branch = language.traits.has_conditions ? respelled(language, text) : std::nullopt;
  if (one_branch) text = *one_branch;
  Surplus surplus;
  surplus.add(text);
  if (surplus.is_none()) return true;
  const auto tree = SyntaxTree::parse(language, text);
  if (!tree) return tree.error() != NoTree::Garbled;
  if (!ts_node_has_error(tree->root())) return true;
  walk(tree->root(), [&](TSNode node) {
    const bool is_text = is_comment_node(node) || is_string_node(*language.traits.grammar, node);
    if (is_text) surplus.add(source_in(node, text), -1);
    return !is_text;
  });
  return surplus.is_none();
}

}  // namespace

bool unpairs_a_bracket(const Language& language, std::string_view before, const ChangeSet& change) {
  Surplus brought;
  for (const Splice& splice : change.splices()) {
    brought.add(splice.text);
    brought.add(splice.span.in(before), -1);
  }
  return !brought.is_none() && !brackets_pair(language, change.apply(before)) && brackets_pair(language, before);
}

}  // namespace stet::outline
