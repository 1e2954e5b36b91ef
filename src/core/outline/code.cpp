// The outline of a language with a grammar: each child of a body is a block.
#include <algorithm>
#include <functional>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/annotations.h"
#include "core/outline/builder.h"
#include "core/outline/named_blocks.h"
#include "core/outline/piecewise_parse.h"
#include "core/outline/respelling.h"
#include "core/outline/symbols.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

/// The walk recurses, so it stops at this depth of nodes.
constexpr std::size_t kDeepestNode = 150;

/// These hold blocks without being a body: what they hold counts as written in their place.
constexpr std::string_view kTransparentTypes =
    "ERROR statement_list preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef";
constexpr std::string_view kStrudelSetUp = "setcps setcpm setCps setCpm samples hush initHydra register await console";

enum class Wanted { Blocks, Names };

class CodeOutliner {
 public:
  CodeOutliner(Builder& builder, const Language& language, const Part& part, Wanted wanted)
      : builder_(builder), language_(language), nodes_(language.traits.grammar->nodes), part_(part), wanted_(wanted) {}

  void run(TSNode root) {
    Scope top{.parent = part_.parent, .taken = part_.taken};
    for (const TSNode child : named_children(root)) add_top(child, top);
    flush_leading(top);
  }

  /// Gives whether the text was clean.
  bool run(PiecewiseParse& pieces) {
    pieces_ = &pieces;
    Scope top;
    const bool is_clean = pieces.run([&](TSNode child) { add_top(child, top); });
    flush_leading(top);
    return is_clean;
  }

 private:
  enum class Listing { None, Commas, Stack };

  struct Scope {
    Place parent;
    bool is_local = false;  ///< Inside a function or a statement, where variables are no symbols.
    Place previous;
    std::size_t taken = 0;      ///< The last line that `previous` holds.
    LineRange leading;          ///< Comments and decorators that wait for their block.
    std::size_t decorated = 0;  ///< The line of the first of those decorators, if there is one.
    std::size_t conditions = 0;
  };

  /// Up to the end of the part.
  [[nodiscard]] std::string_view text() const { return builder_.text().substr(0, part_.span.end); }
  [[nodiscard]] LineRange lines_of(TSNode node) const {
    const Span extent = extent_of(node);
    return builder_.index().lines_of({extent.begin, extent.begin + trim_end(source_of(node)).size()});
  }
  [[nodiscard]] std::string_view source_of(TSNode node) const { return source_in(node, text()); }
  [[nodiscard]] bool begins_its_line(TSNode node) const { return begins_line(text(), extent_of(node).begin); }
  [[nodiscard]] bool is_body(TSNode node) const {
    return is_among(type_of(node), nodes_.bodies) || is_among(type_of(node), nodes_.lists);
  }
  /// Kotlin's grammar takes some annotations for statements.
  [[nodiscard]] bool is_prefix(TSNode node, Listing listing) const {
    if (is_among(type_of(node), nodes_.prefixes)) return true;
    if (listing == Listing::None && is_among(trim(source_of(node)), language_.traits.grammar->modifiers)) return true;
    if (type_of(node) == "annotated_expression") return without_annotations(language_, source_of(node)).empty();
    return listing == Listing::None && is_preamble(language_, source_of(node));
  }

  template <class Visit>
  void each_child(TSNode node, const Visit& visit) {
    if (pieces_ != nullptr) return pieces_->each_child(node, std::cref(visit));
    for (const TSNode child : named_children(node)) visit(child);
  }

  void add_top(TSNode node, Scope& top) {
    if (language_.traits.is_json && is_body(node)) return add_children(node, top, 0);
    add_item(node, top, 0);
  }

  void add_children(TSNode body, Scope& scope, std::size_t depth) {
    if (depth > kDeepestNode) return;
    const std::size_t conditions = scope.conditions;
    if (type_of(body).starts_with("preproc_")) ++scope.conditions;
    scope.is_local |= is_among(type_of(body), nodes_.locals);
    const Listing listing = is_among(type_of(body), nodes_.lists) ? Listing::Commas : Listing::None;
    each_child(body, [&](TSNode child) { add_item(child, scope, depth + 1, listing); });
    scope.conditions = conditions;
  }

  void add_item(TSNode node, Scope& scope, std::size_t depth, Listing listing = Listing::None) {
    const bool is_member = listing == Listing::Stack;
    const bool is_listed = listing != Listing::None;
    const std::string_view type = type_of(node);
    if (is_blank(source_of(node))) return;
    if (is_among(type, kTransparentTypes) && ts_node_named_child_count(node) > 0) {
      return add_children(node, scope, depth);
    }
    LineRange lines = lines_of(node);
    if (lines.first <= scope.taken) return join_previous(scope, lines);
    if (is_comment_node(node) || is_prefix(node, listing)) return add_leading(node, scope, lines);

    Symbol symbol =
        is_member ? Symbol{.kind = BlockKind::Member, .head = extent_of(node).begin} : describe(node, scope);
    if (scope.decorated == 0 && scope.leading.last + 1 < lines.first) flush_leading(scope);
    const std::size_t head = builder_.index().line_of(symbol.head);
    const bool is_one_line = lines.first == lines.last;
    const std::size_t first_own = scope.decorated > 0 ? std::exchange(scope.decorated, 0) : lines.first;
    if (scope.leading.first > 0) lines.first = std::exchange(scope.leading, {}).first;
    scope.taken = lines.last;
    const bool is_wanted = wanted_ == Wanted::Blocks || !symbol.name.empty();
    if (!is_wanted && is_one_line) return;
    scope.previous = builder_.add({symbol.kind,
                                   lines,
                                   {head, head},
                                   std::move(symbol.name),
                                   0,
                                   std::move(symbol.title),
                                   first_own,
                                   scope.conditions,
                                   is_listed},
                                  scope.parent);
    if (is_one_line || scope.previous == scope.parent) return;

    // In a component, `export default {` holds its definitions.
    const bool is_component = part_.parent && scope.parent == part_.parent && type == "export_statement";
    const bool runs = symbol.kind == BlockKind::Function || symbol.kind == BlockKind::Method ||
                      (symbol.kind == BlockKind::Statement && !is_component);
    Scope inside{.parent = scope.previous, .is_local = runs || (scope.is_local && symbol.kind != BlockKind::Class)};
    find_bodies(node, inside, depth);
    flush_leading(inside);
    if (!is_wanted && builder_.drop_if_last(*scope.previous)) scope.previous = {};
  }

  /// Siblings never share a line, so one that would becomes part of the block before.
  void join_previous(Scope& scope, LineRange lines) {
    builder_.extend(scope.previous, lines.last);
    scope.taken = std::max(scope.taken, lines.last);
  }

  void add_leading(TSNode node, Scope& scope, LineRange lines) {
    if (scope.parent && lines.first <= builder_.at(*scope.parent).head_line) return;
    if (!begins_its_line(node) && lines.first != scope.leading.last) return;
    if (scope.decorated == 0 && scope.leading.last + 1 < lines.first) flush_leading(scope);
    scope.leading = {scope.leading.first > 0 ? scope.leading.first : lines.first, lines.last};
    if (scope.decorated == 0 && !is_comment_node(node)) scope.decorated = lines.first;
    const bool is_about_the_file = source_of(node).starts_with("#!") || source_of(node).starts_with("//!");
    if (is_about_the_file) flush_leading(scope);
  }

  void flush_leading(Scope& scope) {
    if (scope.leading.first == 0) return;
    scope.taken = scope.leading.last;
    const BlockKind kind = std::exchange(scope.decorated, 0) > 0 ? BlockKind::Statement : BlockKind::Comment;
    scope.previous = builder_.add({.kind = kind, .lines = std::exchange(scope.leading, {})}, scope.parent);
  }

  void find_bodies(TSNode node, Scope& scope, std::size_t depth) {
    if (depth > kDeepestNode) return;
    if (is_string_node(*language_.traits.grammar, node)) {
      // A here-document's text may come after the body that holds its statement.
      if (lines_of(node).first <= scope.taken) join_previous(scope, lines_of(node));
      return;
    }
    if (is_body(node)) return add_children(node, scope, depth);
    const bool is_stack = is_stack_call(node);
    const bool holds_statements = is_among(type_of(node), nodes_.branches);
    each_child(node, [&](TSNode child) {
      const LineRange lines = lines_of(child);
      if (is_stack && type_of(child) == "arguments") {
        for (const TSNode member : named_children(child)) add_item(member, scope, depth + 1, Listing::Stack);
      } else if (is_comment_node(child) || (holds_statements && begins_its_line(child))) {
        add_item(child, scope, depth + 1);
      } else if (lines.first < lines.last || (is_body(child) && begins_its_line(child))) {
        find_bodies(child, scope, depth + 1);
      }
    });
  }

  [[nodiscard]] bool is_stack_call(TSNode node) const {
    if (!language_.traits.has_patterns || type_of(node) != "call_expression") return false;
    const std::string_view called = source_of(field_of(node, "function"));
    return called == "stack" || called.ends_with(".stack");
  }

  [[nodiscard]] Symbol describe(TSNode node, const Scope& scope) const {
    Symbol symbol = symbol_of(language_, node, text());
    const bool is_value = symbol.kind == BlockKind::Variable || symbol.kind == BlockKind::Key;
    if (is_value && (symbol.name.empty() || (scope.is_local && !language_.traits.is_json)))
      return {.head = symbol.head};
    if (symbol.kind == BlockKind::Function && scope.parent && builder_.at(*scope.parent).kind == BlockKind::Class) {
      symbol.kind = BlockKind::Method;
    }
    if (symbol.kind != BlockKind::Statement || scope.parent != part_.parent) return symbol;
    if (is_import_line(language_, builder_.line(lines_of(node).first))) symbol.kind = BlockKind::Import;
    if (language_.traits.has_patterns) describe_pattern(node, symbol);
    return symbol;
  }

  void describe_pattern(TSNode node, Symbol& symbol) const {
    const std::string_view word = leading_identifier(source_of(node));
    if (type_of(node) == "labeled_statement") {
      symbol.kind = BlockKind::Pattern;
      if (word != "$" && word != "_$") symbol.name = word;
    } else if (type_of(node) == "expression_statement" && !is_among(word, kStrudelSetUp)) {
      symbol.kind = BlockKind::Pattern;
    }
  }

  Builder& builder_;
  const Language& language_;
  const NodeTypes& nodes_;
  const Part& part_;
  Wanted wanted_;
  PiecewiseParse* pieces_ = nullptr;
};

bool has_foreign_text(const Grammar& grammar, TSNode root, std::string_view text) {
  if (grammar.nodes.foreign.empty()) return false;
  bool found = false;
  walk(root, [&](TSNode node) {
    const std::string_view source = source_in(node, text);
    if (type_of(node) == grammar.nodes.foreign) {
      found |= !is_blank(source.starts_with("#!") ? source.substr(line_around(source, 0).end) : source);
    }
    return !found && (node.id == root.id || source.contains("?>"));
  });
  return found;
}

/// Adds nothing if it gives up.
Parse outline_by_grammar(Builder& builder, const Language& language, const Part& part, Wanted wanted) {
  const Grammar& grammar = *language.traits.grammar;
  const std::string_view text = part.span.in(builder.text());
  if (text.size() == builder.text().size() && PiecewiseParse::suits(language, text)) {
    PiecewiseParse pieces(language, text);
    if (CodeOutliner(builder, language, part, wanted).run(pieces)) return Parse::Clean;
    builder = Builder(text, false);
  }
  auto tree = SyntaxTree::parse(language, text);
  const Parse parse = tree && !ts_node_has_error(tree->root()) ? Parse::Clean : Parse::WithErrors;
  const auto is_usable = [&] { return tree && !(grammar.recovers_badly && is_badly_damaged(tree->root(), text)); };
  if (grammar.recovers_badly && tree && !is_usable()) {
    if (const auto other_spelling = respelled(language, text)) tree = SyntaxTree::parse(language, *other_spelling);
  }
  if (!is_usable() || has_foreign_text(grammar, tree->root(), text)) return Parse::GaveUp;
  CodeOutliner(builder, language, part, wanted).run(tree->root(part.span.begin));
  return parse;
}

}  // namespace

Parse outline_code(Builder& builder, const Language& language, const Part& part) {
  const Parse parse = language.structure == Structure::Grammar
                          ? outline_by_grammar(builder, language, part, Wanted::Blocks)
                          : Parse::GaveUp;
  if (parse == Parse::GaveUp) outline_by_indentation(builder, language, part);
  return parse;
}

std::vector<Block> named_blocks(const Language& language, std::string_view text) {
  if (language.structure != Structure::Grammar) return Outline(language, text).blocks();
  Builder builder(text, false);
  const Part all{{0, text.size()}};
  if (outline_by_grammar(builder, language, all, Wanted::Names) == Parse::GaveUp) {
    outline_by_indentation(builder, language, all);
  }
  return std::move(builder).finish();
}

}  // namespace stet::outline
