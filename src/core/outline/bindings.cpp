#include "core/outline/bindings.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <vector>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/syntax_tree.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

using BindingCounts = std::map<std::string, int>;

/// What is bound inside one of these is its own.
bool opens_a_scope(const NodeTypes& nodes, std::string_view type) {
  return is_among(type, nodes.functions) || is_among(type, nodes.methods) || is_among(type, nodes.classes) ||
         type.contains("function") || is_among(type, "lambda func_literal closure_expression class");
}

bool is_an_item(TSNode node) { return type_of(node).contains("subscript") || type_of(node) == "element_reference"; }

/// The names in a target such as `a`, `(a, *b)`, `{ key: a = 1 }`, `Cart.total` or `other::{a, b as c}`. `a[1]` does
/// not bind `a`, and counts as `a[]`.
void count_targets(TSNode target, std::string_view text, const std::string& scope, BindingCounts& counts) {
  for (std::vector<TSNode> waiting{target}; !waiting.empty();) {
    const TSNode node = waiting.back();
    waiting.pop_back();
    if (is_an_item(node)) {
      TSNode holder = node;
      while (is_an_item(holder) && ts_node_named_child_count(holder) > 0) holder = ts_node_named_child(holder, 0);
      ++counts[scope + std::string(source_in(holder, text)) + "[]"];
      continue;
    }
    if (ts_node_named_child_count(node) == 0 || !ts_node_is_null(field_of(node, "object"))) {
      ++counts[scope + replace_all(source_in(node, text), ".prototype.", ".")];
      continue;
    }
    TSNode bound{};
    for (const std::string_view field : {"alias", "list", "name", "left", "value"}) {
      if (ts_node_is_null(bound)) bound = field_of(node, field);
    }
    std::ranges::copy(ts_node_is_null(bound) ? named_children(node) : std::vector{bound}, std::back_inserter(waiting));
  }
}

bool binds_here(TSNode node) {
  // The loop of `for (const a of b)` has a variable of its own, and `export { a }` only passes on what is there.
  if (type_of(node) == "for_in_statement") return !is_among(type_of(field_of(node, "kind")), "const let");
  return type_of(node) != "export_specifier" || !ts_node_is_null(field_of(node, "alias")) ||
         !ts_node_is_null(field_of(ts_node_parent(ts_node_parent(node)), "source"));
}

void count_in_statement(const Language& language, std::string_view text, const std::string& scope,
                        BindingCounts& counts) {
  const auto tree = SyntaxTree::parse(language, text);
  if (!tree) return;
  const NodeTypes& nodes = language.traits.grammar->nodes;
  const std::vector<std::string_view> binders = split(nodes.binders, ' ');
  walk(tree->root(), [&](TSNode node) {
    const std::string_view type = type_of(node);
    // Statements that share a line are one block, so a definition among them has none of its own.
    const bool is_definition = is_among(type, nodes.functions) || is_among(type, nodes.classes);
    if (is_definition && !ts_node_is_null(ts_node_prev_named_sibling(node)) &&
        !begins_line(text, extent_of(node).begin))
      ++counts[scope + std::string(source_in(field_of(node, "name"), text))];
    if (!ts_node_is_named(node) || opens_a_scope(nodes, type)) return false;
    // `let` and `const` reach no further than their braces.
    if (type == "lexical_declaration" && type_of(ts_node_parent(node)) != "program" &&
        type_of(ts_node_parent(node)) != "export_statement") {
      return false;
    }
    const auto binder = std::ranges::find(binders, type, [](std::string_view b) { return b.substr(0, b.find('.')); });
    if (binder == binders.end() || !binds_here(node)) return true;
    if (type == "export_specifier") {
      count_targets(node, text, scope, counts);
      return false;
    }
    const std::string_view field = binder->substr(std::min(type.size() + 1, binder->size()));
    for (std::uint32_t i = 0; i < ts_node_child_count(node); ++i) {
      const char* name = ts_node_field_name_for_child(node, i);
      const TSNode child = ts_node_child(node, i);
      if (ts_node_is_named(child) && (field.empty() || (name != nullptr && field == name))) {
        count_targets(child, text, scope, counts);
      }
    }
    return true;
  });
}

/// Keys that their object has already. The outline misses one that shares its line with another.
BindingCounts repeated_keys(const OutlinedText& file) {
  BindingCounts counts;
  const auto tree = SyntaxTree::parse(file.language(), file.text());
  if (!tree) return counts;
  const auto key_of = [&](TSNode pair) { return replace_all(source_in(field_of(pair, "key"), file.text()), "\"", ""); };
  walk(tree->root(), [&](TSNode node) {
    Names seen;
    for (const TSNode pair : type_of(node) == "object" ? named_children(node) : std::vector<TSNode>()) {
      if (type_of(pair) != "pair" || seen.insert(key_of(pair)).second) continue;
      std::string path = key_of(pair);
      for (TSNode above = node; !ts_node_is_null(above); above = ts_node_parent(above)) {
        if (type_of(above) == "pair") path.insert(0, key_of(above) + '.');
      }
      ++counts[path];
    }
    return true;
  });
  return counts;
}

/// `touched` is sorted.
BindingCounts bindings_around(const OutlinedText& file, std::span<const Span> touched) {
  if (file.language().traits.is_json) return repeated_keys(file);
  BindingCounts counts;
  std::size_t done = 0;
  for (const Block& block : file.blocks()) {
    if (block.span.end <= done || block.kind == BlockKind::Class || block.kind == BlockKind::Module) continue;
    done = block.span.end;
    const auto near = std::ranges::partition_point(touched, [&](Span span) { return span.end < block.span.begin; });
    if (near == touched.end() || !near->touches(block.span)) continue;
    if (block.kind == BlockKind::Function || block.kind == BlockKind::Method || block.kind == BlockKind::Comment)
      continue;
    const Block* scope = file.parent_of(block);
    count_in_statement(file.language(), block.own_span().in(file.text()), scope == nullptr ? "" : scope->name + '.',
                       counts);
  }
  return counts;
}

}  // namespace

Names newly_bound(const OutlinedText& before, const ChangeSet& change, const OutlinedText& after) {
  const Grammar* grammar = before.language().traits.grammar;
  const auto adds_keys_on_a_line = [](const Splice& splice) {
    static const Regex kKeyAfterOthers(R"([,{]\h*"[^"\n]*"\h*:)");
    return kKeyAfterOthers.search(splice.text).has_value();
  };
  const bool may_repeat_a_key =
      before.language().traits.is_json && std::ranges::any_of(change.splices(), adds_keys_on_a_line);
  if (grammar == nullptr || (grammar->nodes.binders.empty() && !may_repeat_a_key)) return {};
  std::vector<Span> removed;
  std::vector<Span> added;
  for (std::size_t i = 0; i < change.splices().size(); ++i) {
    removed.push_back(change.splices()[i].span);
    added.push_back(change.span_after(i));
  }
  const BindingCounts now = bindings_around(after, added);
  BindingCounts old = now.empty() ? now : bindings_around(before, removed);
  // When a class is renamed, its variables get new names, but are bound no more often.
  const auto title_of = [](const std::string& name) { return name.substr(name.rfind('.') + 1); };
  BindingCounts growth;
  for (const auto& [name, count] : now) growth[title_of(name)] += count;
  for (const auto& [name, count] : old) growth[title_of(name)] -= count;
  Names names;
  for (const auto& [name, count] : now) {
    if (count > old[name] && growth[title_of(name)] > 0 && name != "_") names.insert(name);
  }
  return names;
}

}  // namespace stet::outline
