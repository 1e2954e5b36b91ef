#include "core/outline/symbols.h"

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/base/word_list.h"

namespace stet::outline {
namespace {

constexpr std::size_t kMostWrappers = 16;
constexpr std::size_t kLongestName = 200;

struct NodeTypes {
  BlockKind kind;
  std::string_view types;
};

/// The grammars agree on what a type's name means, so one table serves them all.
constexpr auto kNodeTypes = std::to_array<NodeTypes>({
    {BlockKind::Function,
     "function_declaration generator_function_declaration function_definition function_item function_signature "
     "function_signature_item macro_definition preproc_function_def"},
    {BlockKind::Method,
     "method_definition method_declaration method_signature abstract_method_signature method_elem "
     "constructor_declaration compact_constructor_declaration"},
    {BlockKind::Class,
     "class_declaration abstract_class_declaration class_definition class_specifier struct_specifier union_specifier "
     "struct_item union_item trait_item impl_item interface_declaration record_declaration "
     "annotation_type_declaration"},
    {BlockKind::Type,
     "enum_declaration enum_specifier enum_item type_alias_declaration type_item type_definition alias_declaration "
     "concept_definition associated_type type_spec type_alias"},
    {BlockKind::Module, "namespace_definition mod_item internal_module module"},
    {BlockKind::Import,
     "import_statement import_from_statement future_import_statement import_declaration use_declaration "
     "extern_crate_declaration preproc_include"},
    {BlockKind::Variable,
     "variable_declarator assignment assignment_expression variable_assignment const_item static_item const_spec "
     "var_spec preproc_def declaration field_declaration constant_declaration field_definition "
     "public_field_definition property_signature"},
    {BlockKind::Key, "pair"},
});

BlockKind kind_of_type(std::string_view type) {
  const auto* found = std::ranges::find_if(kNodeTypes, [&](const NodeTypes& row) { return is_among(type, row.types); });
  return found == kNodeTypes.end() ? BlockKind::Statement : found->kind;
}

TSNode first_field(TSNode node, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const TSNode found = field_of(node, name); !ts_node_is_null(found)) return found;
  }
  return {};
}

/// The declaration inside an `export`, a `template<>`, a `const` and the like, or a null node.
TSNode wrapped_by(TSNode node) {
  const std::string_view type = type_of(node);
  if (is_among(type, "export_statement decorated_definition")) return first_field(node, {"declaration", "definition"});
  const std::uint32_t count = ts_node_named_child_count(node);
  if (count == 0) return {};
  if (is_among(type, "template_declaration linkage_specification")) return ts_node_named_child(node, count - 1);
  const bool wraps_one = is_among(type,
                                  "expression_statement ambient_declaration lexical_declaration variable_declaration "
                                  "type_declaration const_declaration var_declaration declaration_command");
  if (wraps_one && count == 1) return ts_node_named_child(node, 0);
  if (is_among(type, "declaration field_declaration") && ts_node_is_null(field_of(node, "declarator"))) {
    const TSNode declared = field_of(node, "type");
    if (type_of(declared).ends_with("_specifier")) return declared;
  }
  return {};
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
  if (is_among(type, "arrow_function function_expression generator_function lambda")) return BlockKind::Function;
  if (type == "class") return BlockKind::Class;
  return !type.empty() && extent_of(value).in(text).starts_with("require(") ? BlockKind::Import : kind;
}

/// Go declares a method apart from its type.
std::string receiver_of(TSNode node, std::string_view text) {
  const TSNode receiver = field_of(node, "receiver");
  const TSNode type = ts_node_is_null(receiver) ? receiver : field_of(ts_node_named_child(receiver, 0), "type");
  return ts_node_is_null(type) ? "" : spelled_name(extent_of(type).in(text)) + ".";
}

void give_name(Symbol& symbol, TSNode node, TSNode name, std::string_view text) {
  const std::string_view source = extent_of(name).in(text);
  if (is_string_node(name) || symbol.kind == BlockKind::Key) {
    const bool quoted = is_string_node(name) && source.size() >= 2;
    symbol.name = shortened(quoted ? source.substr(1, source.size() - 2) : source, kLongestName);
    return;
  }
  if (type_of(name).contains("pattern") || type_of(name).starts_with("subscript")) return;
  symbol.name = receiver_of(node, text) + spelled_name(source);
  const std::size_t dot = symbol.name.starts_with('[') ? std::string::npos : symbol.name.rfind('.');
  symbol.title = symbol.name.substr(dot + 1);
  const bool is_member = source.contains("::") || source.contains(".prototype.");
  if (symbol.kind == BlockKind::Function && is_member) symbol.kind = BlockKind::Method;
}

}  // namespace

Symbol symbol_of(TSNode node, std::string_view text) {
  Symbol symbol{.head = extent_of(node).begin};
  const bool decorated = text.substr(symbol.head).starts_with('@');
  for (std::size_t depth = 0; depth < kMostWrappers; ++depth) {
    const TSNode inner = wrapped_by(node);
    if (ts_node_is_null(inner)) break;
    node = inner;
  }
  symbol.kind = kind_of_type(type_of(node));
  if (symbol.kind == BlockKind::Variable || symbol.kind == BlockKind::Key) {
    symbol.kind = kind_by_value(node, symbol.kind, text);
  }
  if (symbol.kind == BlockKind::Statement || symbol.kind == BlockKind::Import) return symbol;
  if (type_of(node) == "type_spec" && is_among(type_of(field_of(node, "type")), "struct_type interface_type")) {
    symbol.kind = BlockKind::Class;
  }

  const auto [name, is_function] = unwrap_declarator(
      type_of(node) == "impl_item" ? field_of(node, "type")
                                   : first_field(node, {"name", "declarator", "left", "key", "property"}));
  if (is_function && symbol.kind == BlockKind::Variable) symbol.kind = BlockKind::Function;
  if (ts_node_is_null(name)) return symbol;
  if (decorated) symbol.head = extent_of(name).begin;
  give_name(symbol, node, name, text);
  return symbol;
}

}  // namespace stet::outline
