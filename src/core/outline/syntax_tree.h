// A tree-sitter parse, with bounds on its size and its work.
#pragma once
#include <tree_sitter/api.h>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/limits.h"
#include "core/outline/grammars.h"
#include "core/outline/language.h"
#include "core/outline/parse_memory.h"
#include "core/text/span.h"

namespace stet::outline {

/// A tree takes some thirty times the memory of its text.
inline constexpr std::size_t kLargestParsed = 8 * limits::kMiB;

enum class NoTree {
  NoGrammar,
  TooCostly,  ///< It is too large, or takes far more work than code of its size does. It may yet be valid.
  Garbled,    ///< The parser met an error and never found its way back.
};

/// The grammars end lines at LF only. Offsets stay the same: the CR of a CRLF is left for them to skip.
/// Empty if the text has no lone CR.
[[nodiscard]] std::string with_lone_cr_as_lf(std::string_view text);
/// Also with the final line break that several grammars want. Empty if the text is right as it is.
[[nodiscard]] std::string as_parsed(std::string_view text);

/// Whether the text is within the limits of size, Stet's and the grammar's.
[[nodiscard]] bool can_parse(const Grammar& grammar, std::string_view text);

class SyntaxTree {
 public:
  /// The work is counted and not timed, so a text always gets the same answer. A text that lacks a final line
  /// break is given one, so a node may end one byte past it.
  [[nodiscard]] static std::expected<SyntaxTree, NoTree> parse(const Language& language, std::string_view text);
  /// Reads only `ranges`, which are in order, of a text that is as_parsed().
  [[nodiscard]] static std::expected<SyntaxTree, NoTree> parse(const Grammar& grammar, std::string_view text,
                                                               std::span<const Span> ranges);
  /// Its nodes' offsets count from `start`.
  [[nodiscard]] TSNode root(std::size_t start = 0) const {
    return ts_tree_root_node_with_offset(tree_, static_cast<std::uint32_t>(start), {});
  }

 private:
  SyntaxTree(std::unique_ptr<ParseMemory> memory, const TSTree* tree) : memory_(std::move(memory)), tree_(tree) {}
  std::unique_ptr<ParseMemory> memory_;  ///< It holds the tree.
  const TSTree* tree_;
};

[[nodiscard]] inline std::string_view type_of(TSNode node) { return ts_node_is_null(node) ? "" : ts_node_type(node); }
[[nodiscard]] inline Span extent_of(TSNode node) { return {ts_node_start_byte(node), ts_node_end_byte(node)}; }
/// Empty for a null node.
[[nodiscard]] inline std::string_view source_in(TSNode node, std::string_view text) {
  return ts_node_is_null(node) || extent_of(node).begin > text.size() ? "" : extent_of(node).in(text);
}
/// Null if `node` is null or has no such field.
[[nodiscard]] TSNode field_of(TSNode node, std::string_view name);
[[nodiscard]] std::vector<TSNode> named_children(TSNode node);
[[nodiscard]] bool is_comment_node(TSNode node);
[[nodiscard]] bool is_string_node(const Grammar& grammar, TSNode node);
/// Whether a fault reaches over lines or takes in a brace, so that the blocks around it cannot be trusted.
[[nodiscard]] bool is_badly_damaged(TSNode root, std::string_view text);

/// Calls `enter` on each node in document order, and passes over the children of one for which it gives false.
template <class Enter>
void walk(TSNode root, Enter enter) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  const std::unique_ptr<TSTreeCursor, void (*)(TSTreeCursor*)> owner(&cursor, ts_tree_cursor_delete);
  while (true) {
    if (enter(ts_tree_cursor_current_node(&cursor)) && ts_tree_cursor_goto_first_child(&cursor)) continue;
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return;
    }
  }
}

}  // namespace stet::outline
