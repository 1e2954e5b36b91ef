// The outline of a language with a grammar: each child of a body is a block.
#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/builder.h"
#include "core/outline/symbols.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

/// The walk recurses, so it stops at this depth of nodes.
constexpr std::size_t kDeepestNode = 150;

constexpr std::string_view kBodyTypes =
    "block statement_block compound_statement class_body interface_body enum_body_declarations constructor_body "
    "annotation_type_body declaration_list field_declaration_list interface_type statement_list switch_body "
    "switch_block match_block do_group object object_type var_spec_list";
/// These hold blocks without being a body: what they hold counts as written in their place.
constexpr std::string_view kTransparentTypes =
    "ERROR statement_list preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef";
constexpr std::string_view kPrefixTypes = "decorator attribute_item";
constexpr std::string_view kStrudelSetUp = "setcps setcpm setCps setCpm samples hush initHydra register await console";

class CodeOutliner {
 public:
  CodeOutliner(Builder& builder, const Language& language) : builder_(builder), language_(language) {}

  void run(TSNode root) {
    Scope top;
    for (const TSNode child : named_children(root)) {
      if (language_.traits.is_json && is_body(child)) {
        add_children(child, top, 0);
      } else {
        add_item(child, top, 0);
      }
    }
    flush_leading(top);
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

  [[nodiscard]] LineRange lines_of(TSNode node) const {
    const Span extent = extent_of(node);
    return builder_.index().lines_of({extent.begin, extent.begin + trim_end(extent.in(builder_.text())).size()});
  }
  [[nodiscard]] std::string_view source_of(TSNode node) const {
    return ts_node_is_null(node) ? "" : extent_of(node).in(builder_.text());
  }
  [[nodiscard]] bool begins_its_line(TSNode node) const {
    const std::string_view before = builder_.text().substr(0, extent_of(node).begin);
    const std::size_t last = before.find_last_not_of(" \t");
    return last == std::string_view::npos || before[last] == '\n' || before[last] == '\r';
  }
  [[nodiscard]] bool is_body(TSNode node) const {
    return is_among(type_of(node), kBodyTypes) || (language_.traits.is_json && type_of(node) == "array");
  }

  void add_children(TSNode body, Scope& scope, std::size_t depth) {
    if (depth > kDeepestNode) return;
    const std::size_t conditions = scope.conditions;
    if (type_of(body).starts_with("preproc_")) ++scope.conditions;
    const Listing listing = is_among(type_of(body), "object array object_type") ? Listing::Commas : Listing::None;
    for (const TSNode child : named_children(body)) add_item(child, scope, depth + 1, listing);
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
    if (is_comment_node(node) || is_among(type, kPrefixTypes)) return add_leading(node, scope, lines);

    Symbol symbol =
        is_member ? Symbol{.kind = BlockKind::Member, .head = extent_of(node).begin} : describe(node, scope);
    if (scope.decorated == 0 && scope.leading.last + 1 < lines.first) flush_leading(scope);
    const std::size_t head = builder_.index().line_of(symbol.head);
    const bool is_one_line = lines.first == lines.last;
    const std::size_t first_own = scope.decorated > 0 ? std::exchange(scope.decorated, 0) : lines.first;
    if (scope.leading.first > 0) lines.first = std::exchange(scope.leading, {}).first;
    scope.taken = lines.last;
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

    const bool runs =
        symbol.kind == BlockKind::Function || symbol.kind == BlockKind::Method || symbol.kind == BlockKind::Statement;
    Scope inside{.parent = scope.previous, .is_local = runs || (scope.is_local && symbol.kind != BlockKind::Class)};
    find_bodies(node, inside, depth);
    flush_leading(inside);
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
    scope.previous =
        builder_.add({.kind = BlockKind::Comment, .lines = std::exchange(scope.leading, {})}, scope.parent);
    scope.decorated = 0;
  }

  void find_bodies(TSNode node, Scope& scope, std::size_t depth) {
    if (depth > kDeepestNode || is_string_node(node)) return;
    if (is_body(node)) return add_children(node, scope, depth);
    const bool is_stack = is_stack_call(node);
    // Shell branches and the cases of a switch hold their statements directly.
    const bool holds_statements =
        is_among(type_of(node), "switch_case switch_default case_statement case_item") ||
        (language_.traits.grammar == Grammar::Bash && is_among(type_of(node), "if_statement else_clause"));
    for (const TSNode child : named_children(node)) {
      const LineRange lines = lines_of(child);
      if (is_stack && type_of(child) == "arguments") {
        for (const TSNode member : named_children(child)) add_item(member, scope, depth + 1, Listing::Stack);
      } else if (is_comment_node(child) || (holds_statements && begins_its_line(child))) {
        add_item(child, scope, depth + 1);
      } else if (lines.first < lines.last || (is_body(child) && begins_its_line(child))) {
        find_bodies(child, scope, depth + 1);
      }
    }
  }

  [[nodiscard]] bool is_stack_call(TSNode node) const {
    if (!language_.traits.has_patterns || type_of(node) != "call_expression") return false;
    const std::string_view called = source_of(field_of(node, "function"));
    return called == "stack" || called.ends_with(".stack");
  }

  [[nodiscard]] Symbol describe(TSNode node, const Scope& scope) const {
    Symbol symbol = symbol_of(node, builder_.text());
    const bool is_value = symbol.kind == BlockKind::Variable || symbol.kind == BlockKind::Key;
    if (is_value && (symbol.name.empty() || (scope.is_local && !language_.traits.is_json)))
      return {.head = symbol.head};
    if (symbol.kind == BlockKind::Function && scope.parent && builder_.at(*scope.parent).kind == BlockKind::Class) {
      symbol.kind = BlockKind::Method;
    }
    if (symbol.kind != BlockKind::Statement || scope.parent) return symbol;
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
};

}  // namespace

Parse outline_by_grammar(Builder& builder, const Language& language) {
  const auto tree = SyntaxTree::parse(language, builder.text());
  if (!tree) return Parse::GaveUp;
  CodeOutliner(builder, language).run(tree->root());
  return ts_node_has_error(tree->root()) ? Parse::WithErrors : Parse::Clean;
}

}  // namespace stet::outline
