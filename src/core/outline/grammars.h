// All that Stet knows about each tree-sitter grammar. A table of node types finds the blocks in no time; a tags query
// takes milliseconds just to compile.
#pragma once
#include <string_view>

struct TSLanguage;

namespace stet::outline {

/// What a fault that the grammar finds is worth.
enum class Trust {
  Full,
  Brackets,    ///< It rejects valid code, so only a bracket without its other half counts.
  ShellPairs,  ///< Likewise, for the pairs of shell_pairs.h.
  None,
};

/// Each is a list of node types.
struct NodeTypes {
  std::string_view functions;
  std::string_view methods;
  std::string_view classes;
  std::string_view types;
  std::string_view modules;
  std::string_view imports;
  std::string_view variables;
  std::string_view keys;
  std::string_view wrappers;  ///< Stand for their child, if they have just one.
  std::string_view bodies;    ///< Each child is a block.
  std::string_view lists;     ///< Bodies with commas between the blocks.
  std::string_view locals;    ///< What these hold is run, so its variables are no symbols.
  std::string_view branches;  ///< Each child that begins a line is a block.
  std::string_view prefixes;  ///< Belong to the block below.
  std::string_view strings;
  /// These give a name a value. Each has the field that holds the names, unless all its children do: "assignment.left".
  std::string_view binders;
  std::string_view foreign;  ///< Text in another language. A file with any is outlined by indentation.
  /// Lists in brackets that can be read a part at a time: see piecewise_parse.h.
  std::string_view divisible;
};

struct Grammar {
  const TSLanguage* (*load)() = nullptr;
  NodeTypes nodes;
  Trust trust = Trust::Full;
  bool needs_whole_text = false;  ///< A top-level block does not parse alone as it does in its place.
  bool recovers_badly = false;    ///< Around a large fault, indentation gives a better outline than its tree does.
  std::string_view reserved;      ///< A keyword that it takes for a name where the keyword has no place.
  std::string_view modifiers;     ///< Keywords that it takes for a name when they stand on a line of their own.
  bool (*can_read)(std::string_view text) = nullptr;  ///< Set if its scanner has limits.
  bool can_be_skimmed = false;                        ///< Its comments and strings are those that skimming.cpp knows.
};

namespace grammars {
extern const Grammar kBash, kC, kCpp, kCSharp, kCss, kGo, kHtml, kJava, kJavaScript, kJson, kKotlin, kPhp, kPython,
    kRuby, kRust, kSwift, kToml, kTsx, kTypeScript, kYaml;
}

}  // namespace stet::outline
