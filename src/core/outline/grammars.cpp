#include "core/outline/grammars.h"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/text/lines.h"

extern "C" {
using Loader = const TSLanguage*();
Loader tree_sitter_bash, tree_sitter_c, tree_sitter_c_sharp, tree_sitter_cpp, tree_sitter_css, tree_sitter_go,
    tree_sitter_html, tree_sitter_java, tree_sitter_javascript, tree_sitter_json, tree_sitter_kotlin, tree_sitter_php,
    tree_sitter_python, tree_sitter_ruby, tree_sitter_rust, tree_sitter_swift, tree_sitter_toml, tree_sitter_tsx,
    tree_sitter_typescript, tree_sitter_yaml;
}

namespace stet::outline::grammars {
namespace {

bool has_16_bit_positions(std::string_view text) {
  constexpr std::size_t kMost = std::numeric_limits<std::int16_t>::max() - 2;
  if (text.size() < kMost) return true;
  const auto lines = split_lines(text);
  return lines.size() < kMost && std::ranges::all_of(lines, [](std::string_view line) { return line.size() < kMost; });
}

constexpr NodeTypes kCNodes{
    .functions = "function_definition preproc_function_def",
    .classes = "class_specifier struct_specifier union_specifier",
    .types = "enum_specifier type_definition alias_declaration concept_definition",
    .modules = "namespace_definition",
    .imports = "preproc_include",
    .variables = "assignment_expression preproc_def declaration field_declaration",
    .wrappers = "expression_statement",
    .bodies = "compound_statement declaration_list field_declaration_list",
    .branches = "case_statement",
    .strings = "string_literal raw_string_literal",
};

constexpr std::string_view kScriptModifiers = "export static get set";
constexpr NodeTypes kScriptNodes{
    .functions = "function_declaration generator_function_declaration function_signature",
    .methods = "method_definition method_signature abstract_method_signature",
    .classes = "class_declaration abstract_class_declaration interface_declaration",
    .types = "enum_declaration type_alias_declaration",
    .modules = "internal_module module",
    .imports = "import_statement",
    .variables =
        "variable_declarator assignment_expression field_definition public_field_definition "
        "property_signature",
    .keys = "pair",
    .wrappers = "expression_statement ambient_declaration lexical_declaration variable_declaration",
    .bodies = "statement_block class_body interface_body switch_body",
    .lists = "object object_type",
    .branches = "switch_case switch_default",
    .prefixes = "decorator",
    .strings = "string template_string jsx_text",
    .binders =
        "assignment_expression.left augmented_assignment_expression.left update_expression.argument "
        "variable_declarator.name for_in_statement.left export_specifier",
    .divisible = "statement_block class_body interface_body switch_body object object_type array",
};

}  // namespace

// clang-format off
constinit const Grammar kC{.load = tree_sitter_c, .nodes = kCNodes, .trust = Trust::None};
constinit const Grammar kCpp{.load = tree_sitter_cpp, .nodes = kCNodes, .trust = Trust::None};
constinit const Grammar kJavaScript{.load = tree_sitter_javascript, .nodes = kScriptNodes, .reserved = "export", .modifiers = kScriptModifiers, .can_be_skimmed = true};
constinit const Grammar kTypeScript{.load = tree_sitter_typescript, .nodes = kScriptNodes, .reserved = "export", .modifiers = kScriptModifiers, .can_be_skimmed = true};
constinit const Grammar kTsx{.load = tree_sitter_tsx, .nodes = kScriptNodes, .reserved = "export", .modifiers = kScriptModifiers, .can_be_skimmed = true};

constinit const Grammar kBash{
    .load = tree_sitter_bash,
    .nodes = {.functions = "function_definition",
              .variables = "variable_assignment",
              .wrappers = "declaration_command",
              .bodies = "compound_statement do_group",
              .branches = "case_statement case_item if_statement else_clause",
              .strings = "string raw_string ansi_c_string heredoc_body",
              .binders = "variable_assignment.name for_statement.variable unset_command"},
    .trust = Trust::ShellPairs};

constinit const Grammar kCSharp{
    .load = tree_sitter_c_sharp,
    .nodes = {.functions = "local_function_statement",
              .methods = "method_declaration constructor_declaration destructor_declaration indexer_declaration "
                         "operator_declaration conversion_operator_declaration",
              .classes = "class_declaration struct_declaration interface_declaration record_declaration "
                         "extension_declaration",
              .types = "enum_declaration delegate_declaration",
              .modules = "namespace_declaration file_scoped_namespace_declaration",
              .imports = "using_directive extern_alias_directive",
              .variables = "field_declaration property_declaration event_declaration event_field_declaration "
                           "enum_member_declaration local_declaration_statement",
              .wrappers = "global_statement",
              .bodies = "declaration_list block accessor_list switch_body extension_body",
              .lists = "enum_member_declaration_list",
              .locals = "block",
              .branches = "switch_section",
              .strings = "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression "
                         "character_literal"},
    .recovers_badly = true};

constinit const Grammar kCss{
    .load = tree_sitter_css,
    .nodes = {.keys = "rule_set media_statement supports_statement scope_statement keyframes_statement "
                      "keyframe_block at_rule",
              .bodies = "block keyframe_block_list",
              .strings = "string_value"},
    .trust = Trust::Brackets,
    .recovers_badly = true};

constinit const Grammar kGo{
    .load = tree_sitter_go,
    .nodes = {.functions = "function_declaration",
              .methods = "method_declaration method_elem",
              .types = "type_spec type_alias",
              .imports = "import_declaration",
              .variables = "const_spec var_spec field_declaration",
              .wrappers = "expression_statement type_declaration const_declaration var_declaration",
              .bodies = "block field_declaration_list interface_type statement_list var_spec_list",
              .strings = "raw_string_literal interpreted_string_literal",
              .binders = "var_spec.name const_spec.name type_spec.name type_alias.name"}};

constinit const Grammar kHtml{.load = tree_sitter_html, .trust = Trust::None};

constinit const Grammar kJava{
    .load = tree_sitter_java,
    .nodes = {.methods = "method_declaration constructor_declaration compact_constructor_declaration",
              .classes = "class_declaration interface_declaration record_declaration annotation_type_declaration",
              .types = "enum_declaration",
              .imports = "import_declaration",
              .variables = "variable_declarator assignment_expression field_declaration constant_declaration",
              .wrappers = "expression_statement",
              .bodies = "block class_body interface_body enum_body_declarations constructor_body annotation_type_body "
                        "switch_block",
              .strings = "string_literal"}};

constinit const Grammar kJson{
    .load = tree_sitter_json,
    .nodes = {.keys = "pair", .lists = "object array", .strings = "string", .divisible = "object array"}};

constinit const Grammar kKotlin{
    .load = tree_sitter_kotlin,
    .nodes = {.functions = "function_declaration",
              .methods = "secondary_constructor",
              .classes = "class_declaration object_declaration companion_object",
              .types = "type_alias",
              .imports = "import",
              .variables = "property_declaration enum_entry",
              .bodies = "class_body block lambda_literal",
              .lists = "enum_class_body",
              .locals = "block lambda_literal",
              .branches = "when_expression",
              .strings = "string_literal multiline_string_literal character_literal"},
    .trust = Trust::Brackets,
    .recovers_badly = true};

constinit const Grammar kPhp{
    .load = tree_sitter_php,
    .nodes = {.functions = "function_definition",
              .methods = "method_declaration",
              .classes = "class_declaration interface_declaration trait_declaration enum_declaration",
              .modules = "namespace_definition",
              .imports = "namespace_use_declaration",
              .variables = "property_declaration const_declaration enum_case assignment_expression",
              .wrappers = "expression_statement",
              .bodies = "compound_statement declaration_list enum_declaration_list switch_block colon_block",
              .lists = "array_creation_expression",
              .branches = "case_statement default_statement",
              .strings = "string encapsed_string heredoc nowdoc",
              .foreign = "text"},
    .needs_whole_text = true,
    .recovers_badly = true};

constinit const Grammar kPython{
    .load = tree_sitter_python,
    .nodes = {.functions = "function_definition",
              .classes = "class_definition",
              .imports = "import_statement import_from_statement future_import_statement",
              .variables = "assignment",
              .wrappers = "expression_statement",
              .bodies = "block",
              .prefixes = "decorator",
              .strings = "string",
              .binders = "assignment.left augmented_assignment.left named_expression.name for_statement.left "
                         "as_pattern.alias delete_statement"},
    .reserved = "async",
    .can_be_skimmed = true};

constinit const Grammar kRuby{
    .load = tree_sitter_ruby,
    .nodes = {.functions = "method singleton_method alias",
              .classes = "class singleton_class",
              .modules = "module",
              .variables = "assignment",
              .bodies = "body_statement block_body begin then else ensure do",
              .lists = "hash array",
              .branches = "case case_match",
              .strings = "string heredoc_body string_array symbol_array regex subshell uninterpreted",
              .binders = "assignment.left operator_assignment.left"},
    .recovers_badly = true,
    .reserved = "end"};

constinit const Grammar kRust{
    .load = tree_sitter_rust,
    .nodes = {.functions = "function_item function_signature_item macro_definition",
              .classes = "struct_item union_item trait_item impl_item",
              .types = "enum_item type_item associated_type",
              .modules = "mod_item",
              .imports = "use_declaration extern_crate_declaration",
              .variables = "assignment_expression const_item static_item field_declaration",
              .wrappers = "expression_statement",
              .bodies = "block declaration_list field_declaration_list match_block",
              .prefixes = "attribute_item",
              .strings = "string_literal raw_string_literal",
              .binders = "use_declaration.argument"}};

constinit const Grammar kSwift{
    .load = tree_sitter_swift,
    .nodes = {.functions = "function_declaration protocol_function_declaration macro_declaration",
              .methods = "init_declaration deinit_declaration subscript_declaration",
              .classes = "class_declaration protocol_declaration",
              .types = "typealias_declaration associatedtype_declaration",
              .imports = "import_declaration",
              .variables = "property_declaration protocol_property_declaration enum_entry",
              .bodies = "class_body enum_class_body protocol_body statements",
              .locals = "statements",
              .branches = "switch_statement",
              .strings = "line_string_literal multi_line_string_literal raw_string_literal regex_literal"},
    .trust = Trust::Brackets,
    .recovers_badly = true};

constinit const Grammar kToml{.load = tree_sitter_toml, .nodes = {.keys = "pair", .strings = "string quoted_key"}};

constinit const Grammar kYaml{.load = tree_sitter_yaml, .can_read = has_16_bit_positions};
// clang-format on

}  // namespace stet::outline::grammars
