#include "core/outline/symbols.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

constexpr std::size_t kMostWrappers = 16;
constexpr std::size_t kLongestName = 200;

BlockKind kind_of_type(const NodeTypes& nodes, std::string_view type) {
  for (const auto& [kind, types] : {std::pair{BlockKind::Function, nodes.functions},
                                    {BlockKind::Method, nodes.methods},
                                    {BlockKind::Class, nodes.classes},
                                    {BlockKind::Type, nodes.types},
                                    {BlockKind::Module, nodes.modules},
                                    {BlockKind::Import, nodes.imports},
                                    {BlockKind::Variable, nodes.variables},
                                    {BlockKind::Key, nodes.keys}}) {
    if (is_among(type, types)) return kind;
  }
  return BlockKind::Statement;
}

TSNode first_field(TSNode node, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const TSNode found = field_of(node, name); !ts_node_is_null(found)) return found;
  }
  return {};
}

/// The declaration inside an `export`, a `template<>`, a `const` and the like, or a null node.
TSNode wrapped_by(const NodeTypes& nodes, TSNode node) {
  const std::string_view type = type_of(node);
  if (is_among(type, "export_statement decorated_definition")) return first_field(node, {"declaration", "definition"});
  if (is_among(type, "if_modifier unless_modifier")) return field_of(node, "body");
  const std::uint32_t count = ts_node_named_child_count(node);
  if (count == 0) return {};
  if (is_among(type, "template_declaration linkage_specification")) return ts_node_named_child(node, count - 1);
  if (count == 1 && is_among(type, nodes.wrappers)) return ts_node_named_child(node, 0);
  // Ruby's `private def name`.
  if (const TSNode arguments = type == "call" ? field_of(node, "arguments") : TSNode{}; !ts_node_is_null(arguments)) {
    const TSNode only = ts_node_named_child(arguments, 0);
    if (is_among(type_of(only), nodes.functions)) return only;
  }
  if (is_among(type, "declaration field_declaration") && ts_node_is_null(field_of(node, "declarator"))) {
    const TSNode declared = field_of(node, "type");
    if (type_of(declared).ends_with("_specifier")) return declared;
  }
  return {};
}

TSNode name_node_of(TSNode node) {
  if (type_of(node) == "impl_item") return field_of(node, "type");
  for (std::size_t depth = 0; depth < kMostWrappers; ++depth) {
    const TSNode name = first_field(node, {"name", "declarator", "left", "key", "property"});
    if (const TSNode bound = field_of(name, "bound_identifier"); !ts_node_is_null(bound)) return bound;
    if (!ts_node_is_null(name)) return name;
    // Else it is in the first of the things that are declared together.
    const auto children = named_children(node);
    const bool holds_its_name = is_among(type_of(node), "variable_declaration const_element enum_entry type_alias");
    const auto is_the_type = [&](TSNode child) {
      return type_of(node) == "variable_declaration" && field_of(node, "type").id == child.id;
    };
    const auto inner = std::ranges::find_if(children, [&](TSNode child) {
      return is_among(type_of(child), "variable_declaration variable_declarator property_element const_element") ||
             (holds_its_name && is_among(type_of(child), "identifier name") && !is_the_type(child));
    });
    if (inner == children.end()) break;
    if (is_among(type_of(*inner), "identifier name")) return *inner;
    node = *inner;
  }
  return {};
}

/// A member that is called what it is: `init`, `this[...]`, `operator +`, `~Cache`. Empty for others.
std::string_view name_by_keyword(TSNode node, std::string_view text) {
  for (std::uint32_t i = 0; i < ts_node_child_count(node); ++i) {
    const TSNode child = ts_node_child(node, i);
    if (ts_node_is_named(child) || !is_among(type_of(child), "init deinit subscript constructor this operator ~"))
      continue;
    const std::string_view rest = text.substr(extent_of(child).begin, kLongestName);
    return is_among(type_of(child), "operator ~") ? trim_end(rest.substr(0, rest.find_first_of("(\r\n")))
                                                  : source_in(child, text);
  }
  return {};
}

/// All that comes before a rule's braces, on one line.
std::string selector_of(TSNode rule, std::string_view text) {
  const TSNode body = ts_node_child(rule, ts_node_child_count(rule) - 1);
  if (!source_in(body, text).starts_with('{')) return {};
  std::string name;
  for (const char c : trim(Span{extent_of(rule).begin, extent_of(body).begin}.in(text))) {
    if (!is_space(c) || !name.ends_with(' ')) name += is_space(c) ? ' ' : c;
  }
  return shortened(name, kLongestName);
}

struct Declarator {
  TSNode name;
  bool is_function = false;
};

/// C hides a name inside pointers, arrays and parameter lists.
Declarator unwrap_declarator(TSNode node) {
  Declarator found{node};
  for (std::size_t depth = 0; depth < kMostWrappers && type_of(found.name).ends_with("declarator"); ++depth) {
    const std::string_view type = type_of(found.name);
    if (type != "attributed_declarator") found.is_function = type == "function_declarator";
    const TSNode inner = first_field(found.name, {"declarator", "name"});
    found.name = ts_node_is_null(inner) ? ts_node_named_child(found.name, 0) : inner;
  }
  return found;
}

/// "Cache<T>::get", "Cache.prototype.get" and "*Cache[K]" as "Cache.get" and "Cache". Nothing for a pattern.
std::string spelled_name(std::string_view source) {
  if (source.starts_with('{') || source.starts_with('(') || source.size() > kLongestName) return {};
  const std::size_t operator_at = std::min(source.find("operator"), source.starts_with('[') ? 0 : source.size());
  std::string name;
  int depth = 0;
  for (const char c : source.substr(0, operator_at)) {
    if (c == '<' || c == '[') ++depth;
    if (depth == 0 && c != '*' && c != '&' && !is_space(c)) name += c;
    if (c == '>' || c == ']') --depth;
  }
  const std::string_view verbatim = source.substr(operator_at);
  name += trim_end(verbatim.substr(0, verbatim.starts_with("operator ") ? verbatim.find('(') : verbatim.find('\n')));
  return replace_all(replace_all(name, "::", "."), ".prototype.", ".");
}

BlockKind kind_by_value(TSNode node, BlockKind kind, std::string_view text) {
  const TSNode value = first_field(node, {"value", "right"});
  const std::string_view type = type_of(value);
  if (is_among(type, "arrow_function function_expression generator_function lambda anonymous_function"))
    return BlockKind::Function;
  if (type == "class") return BlockKind::Class;
  return !type.empty() && extent_of(value).in(text).starts_with("require(") ? BlockKind::Import : kind;
}

/// Go declares a method apart from its type, and so may Kotlin and Ruby: `fun Cache.get`.
std::string receiver_of(TSNode node, TSNode name, std::string_view text) {
  if (const std::size_t at = extent_of(name).begin; text.substr(0, at).ends_with('.')) {
    const auto children = named_children(node);
    const auto type = std::ranges::find(children, at - 1, [](TSNode child) { return extent_of(child).end; });
    return type == children.end() || type_of(*type) == "self" ? "" : spelled_name(source_in(*type, text)) + ".";
  }
  const TSNode receiver = field_of(node, "receiver");
  const TSNode type = ts_node_is_null(receiver) ? receiver : field_of(ts_node_named_child(receiver, 0), "type");
  return ts_node_is_null(type) ? "" : spelled_name(extent_of(type).in(text)) + ".";
}

void give_name(Symbol& symbol, const Grammar& grammar, TSNode node, TSNode name, std::string_view text) {
  const std::string_view source = source_in(name, text);
  const bool is_quoted = is_string_node(grammar, name) || source.starts_with('`');
  const bool is_sign = std::ranges::none_of(source, is_identifier_byte) && !type_of(name).contains("pattern");
  if (is_quoted || is_sign || symbol.kind == BlockKind::Key) {
    const bool quoted = is_quoted && source.size() >= 2;
    symbol.name = shortened(quoted ? source.substr(1, source.size() - 2) : source, kLongestName);
    return;
  }
  if (type_of(name).contains("pattern") ||
      is_among(type_of(name), "subscript subscript_expression element_reference left_assignment_list"))
    return;
  symbol.name = receiver_of(node, name, text) + spelled_name(source);
  const std::size_t dot = symbol.name.starts_with('[') ? std::string::npos : symbol.name.rfind('.');
  symbol.title = symbol.name.substr(dot + 1);
  const bool is_member = source.contains("::") || source.contains(".prototype.");
  if (symbol.kind == BlockKind::Function && is_member) symbol.kind = BlockKind::Method;
}

}  // namespace

Symbol symbol_of(const Language& language, TSNode node, std::string_view text) {
  const Grammar& grammar = *language.traits.grammar;
  Symbol symbol{.head = extent_of(node).begin};
  const std::string_view source = source_in(node, text);
  const std::string_view opener = language.traits.annotation;
  const bool decorated = !opener.empty() && source.starts_with(opener);
  for (std::size_t depth = 0; depth < kMostWrappers; ++depth) {
    const TSNode inner = wrapped_by(grammar.nodes, node);
    if (ts_node_is_null(inner)) break;
    node = inner;
  }
  symbol.kind = kind_of_type(grammar.nodes, type_of(node));
  if (symbol.kind == BlockKind::Key && language.traits.is_style_sheet) {
    symbol.name = selector_of(node, text);
    return symbol;
  }
  if (symbol.kind == BlockKind::Variable || symbol.kind == BlockKind::Key) {
    symbol.kind = kind_by_value(node, symbol.kind, text);
  }
  if (symbol.kind == BlockKind::Statement || symbol.kind == BlockKind::Import) return symbol;
  if (type_of(node) == "type_spec" && is_among(type_of(field_of(node, "type")), "struct_type interface_type")) {
    symbol.kind = BlockKind::Class;
  }

  if (const auto keyword = symbol.kind == BlockKind::Method ? name_by_keyword(node, text) : ""; !keyword.empty()) {
    symbol.name = keyword;
    if (decorated) symbol.head = span_of(keyword, text).begin;
    return symbol;
  }

  const auto [name, is_function] = unwrap_declarator(name_node_of(node));
  if (is_function && symbol.kind == BlockKind::Variable) symbol.kind = BlockKind::Function;
  if (ts_node_is_null(name)) return symbol;
  if (decorated) symbol.head = extent_of(name).begin;
  give_name(symbol, grammar, node, name, text);
  return symbol;
}

}  // namespace stet::outline
