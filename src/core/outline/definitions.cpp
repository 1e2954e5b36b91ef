#include "core/outline/definitions.h"

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

/// Where `word` stands alone in `text`, outside quotes.
std::size_t find_keyword(std::string_view text, std::string_view word) {
  const std::string_view unquoted = text.substr(0, text.find_first_of("\"'"));
  for (std::size_t at = unquoted.find(word); at != std::string_view::npos; at = unquoted.find(word, at + 1)) {
    if ((at == 0 || !is_identifier_byte(text[at - 1])) && leading_identifier(text.substr(at)) == word) return at;
  }
  return std::string_view::npos;
}

std::string without_spaces(std::string_view text) {
  std::string dense(text);
  std::erase_if(dense, is_space);
  return dense;
}

/// From the name to the parenthesis that closes its parameters, with the `IList.` of C#'s `IList.Add`.
std::string_view parameters_in(std::string_view source, std::string_view title) {
  const std::string_view head = line_around(source, 0).in(source);
  std::size_t begin = find_keyword(head, title);
  if (begin == std::string_view::npos) begin = std::min(source.find('('), source.size());
  std::size_t end = begin;
  for (std::size_t depth = 0; end < source.size() && (depth > 0 || (source[end] != '{' && source[end] != ';')); ++end) {
    if (source[end] == '(') ++depth;
    if (source[end] != ')') continue;
    if (depth <= 1) break;
    --depth;
  }
  if (source.substr(0, begin).ends_with('.')) begin = source.find_last_of(" \t", begin) + 1;
  return Span{begin, end}.in(source);
}

/// `(final int count, String name` as `(int,String`. Where a colon follows the name, the name may be a label, and
/// stays.
std::string without_parameter_names(std::string_view parameters) {
  static const Regex kName(R"(\bfinal\s|(?<=[\w>\]?*&.])(?:\s+|(?<=[*&]))\w+\s*(?:=[^,]*)?(?=,|$))");
  if (replace_all(parameters, "::", "").contains(':')) return std::string(parameters);
  std::string types;
  std::size_t done = 0;
  for (const RegexMatch& match : kName.search_all(parameters)) {
    const Span name = span_of(match.front(), parameters);
    types += Span{done, name.begin}.in(parameters);
    done = name.end;
  }
  return types.append(parameters.substr(done));
}

/// A list item and an element only bear a label, and a statement is named after what it acts on.
bool is_a_definition(const Block& block) {
  return !block.name.empty() && block.name != "_" && block.kind != BlockKind::Html &&
         block.kind != BlockKind::Statement;
}

std::size_t hash_of_name(const OutlinedText& text, std::string_view name) {
  return text.language().traits.is_sql ? std::hash<std::string>()(to_lower(name)) : std::hash<std::string_view>()(name);
}

}  // namespace

std::vector<std::string_view> import_entries(std::string_view statement) {
  std::vector<std::string_view> entries;
  std::size_t begin = 0;
  const auto cut = [&](std::size_t end, std::size_t next) {
    if (const auto entry = trim(Span{begin, end}.in(statement)); !entry.empty()) entries.push_back(entry);
    begin = next;
  };
  for (std::size_t at = 0; at < statement.size();) {
    const std::string_view word = leading_identifier(statement.substr(at));
    const std::size_t next = at + std::max<std::size_t>(word.size(), 1);
    const bool is_keyword = is_among(word, "import from use const let var") && !statement.substr(next).starts_with('.');
    if (is_keyword || std::string_view(",;(){}=\\\r\n").contains(statement[at])) cut(at, next);
    const bool is_path_step = statement.substr(at).starts_with("::");
    if (is_path_step) cut(at, next + 1);
    at = is_path_step ? next + 1 : next;
  }
  cut(statement.size(), 0);
  return entries;
}

std::vector<std::string_view> imported_names(const OutlinedText& text, const Block& block) {
  if (block.kind != BlockKind::Import || !text.language().traits.rebinds_names) return {};
  std::string_view names = block.own_span().in(text.text());
  // Python has its module first, and JavaScript last.
  if (leading_identifier(trim_start(names)) == "from") {
    names.remove_prefix(std::min(find_keyword(names, "import"), names.size()));
  } else {
    names = names.substr(0, std::min(find_keyword(names, "from"), names.find('=')));
  }
  std::vector<std::string_view> bound;
  for (std::string_view entry : import_entries(names)) {
    entry = trim_end(entry.substr(0, std::min(entry.find('#'), entry.find("//"))));
    entry.remove_prefix(entry.find_last_of(" \t:") + 1);
    if (!entry.empty() && leading_identifier(entry) == entry && entry != "type") bound.push_back(entry);
  }
  return bound;
}

std::string signature_of(const OutlinedText& text, const Block& block) {
  const Traits& traits = text.language().traits;
  if (block.kind == BlockKind::Class && !traits.rebinds_names) {
    return without_spaces(std::string_view(block.header).substr(0, block.header.find('{')));
  }
  if (block.kind != BlockKind::Function && block.kind != BlockKind::Method) return {};
  const Block* parent = text.parent_of(block);
  if (block.header.contains("def self.") || (parent != nullptr && parent->header == "class << self")) return " of self";
  if (traits.rebinds_names && block.header.starts_with("static ")) return " of self";
  // In Rust, each trait has methods of its own.
  if (parent != nullptr && parent->header.starts_with("impl") && parent->header.contains(" for ")) {
    return signature_of(text, *parent);
  }
  const std::string_view source = trim_end(Span{block.head.begin, block.span.end}.in(text.text()));
  std::string prototype = traits.has_macros && source.ends_with(';') ? ";" : "";
  if (traits.overloads != Overloads::Definitions) return prototype;
  const std::string_view parameters = parameters_in(source, block.title);
  return without_spaces(traits.is_sql ? to_lower(parameters) : without_parameter_names(parameters)) + prototype;
}

Definitions::Definitions(const OutlinedText& text) : text_(text) {
  for (const Block& block : text.blocks()) {
    if (text.language().traits.is_yaml && !block.parent && block.header.starts_with("---")) {
      document_starts_.push_back(block.span.begin);
    }
    if (is_a_definition(block)) by_name_.emplace_back(hash_of_name(text, block.name), &block);
    if (block.kind != BlockKind::Import) continue;
    const Block* scope = text.parent_of(block);
    while (scope != nullptr && !scope->is_scope()) scope = text.parent_of(*scope);
    const std::string prefix = scope == nullptr ? "" : scope->name + ".";
    for (const std::string_view name : imported_names(text, block)) {
      if (name != block.title) ++counts_[prefix + std::string(name)];
    }
  }
  std::ranges::sort(by_name_);
}

std::size_t Definitions::count_of(std::string_view name, const std::string& key) const {
  if (const std::size_t hash = hash_of_name(text_, name); counted_.insert(hash).second) {
    const auto namesakes = std::ranges::equal_range(by_name_, hash, {}, [](const auto& one) { return one.first; });
    for (const auto& namesake : namesakes) ++counts_[key_of(*namesake.second)];
  }
  const auto found = counts_.find(key);
  return found == counts_.end() ? 0 : found->second;
}

std::string Definitions::key_of(const Block& block) const {
  // Each list item has keys of its own, and each chapter may have a "Summary".
  if (!is_a_definition(block)) return {};
  if (block.parent && (block.kind == BlockKind::Key || block.kind == BlockKind::Section || !block.is_scope())) {
    return std::to_string(*block.parent) + '\n' + block.name;
  }
  if (!document_starts_.empty()) {
    const auto document = std::ranges::upper_bound(document_starts_, block.span.begin) - document_starts_.begin();
    if (document > 0) return std::to_string(document) + "---" + block.name;
  }
  if (text_.language().traits.is_sql) return to_lower(block.name) + signature_of(text_, block);
  return block.name + signature_of(text_, block);
}

}  // namespace stet::outline
