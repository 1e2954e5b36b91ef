#include "core/outline/declarations.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"
#include "core/outline/yaml.h"

namespace stet::outline {
namespace {

constexpr std::size_t kLongestKey = 200;

std::size_t end_of_key(std::string_view line, char separator) {
  line = line.substr(0, kLongestKey);
  if (line.starts_with('{') || line.starts_with('[')) return std::string_view::npos;
  const bool quoted = line.starts_with('"') || line.starts_with('\'');
  std::size_t end = line.find(separator, quoted ? line.find(line.front(), 1) : 0);
  while (separator == ':' && !quoted && end < line.size() - 1 && !is_space(line[end + 1])) {
    end = line.find(':', end + 1);
  }
  return end;
}

BlockKind kind_of_keyword(std::string_view word) {
  if (is_among(word, "def defp defmacro defn defun fn fun func function sub proc")) return BlockKind::Function;
  if (is_among(word, "class struct interface trait object protocol extension actor record message service")) {
    return BlockKind::Class;
  }
  if (is_among(word, "module defmodule namespace")) return BlockKind::Module;
  if (is_among(word, "val var let")) return BlockKind::Variable;
  return is_among(word, "enum typealias") ? BlockKind::Type : BlockKind::Statement;
}

/// The name that `rest`, which follows a keyword, begins with.
std::string name_after_keyword(std::string_view rest) {
  if (rest.starts_with('`')) return key_name(rest.substr(1, rest.find('`', 1) - 1));
  if (rest.starts_with("self.")) rest.remove_prefix(std::string_view("self.").size());
  const std::string_view name = rest.substr(0, std::min(rest.find_first_of(" \t(<{;,["), kLongestKey));
  return leading_identifier(name).empty() ? "" : std::string(name.substr(0, name.find_last_not_of(':') + 1));
}

}  // namespace

Declared key_before(std::string_view line, char separator) {
  const std::size_t end = end_of_key(line, separator);
  return end == std::string_view::npos ? Declared{} : Declared{BlockKind::Key, key_name(trim(line.substr(0, end)))};
}

Declared declaration_in(std::string_view line, bool in_class, bool is_local) {
  if (line.starts_with('(')) line.remove_prefix(1);
  for (std::size_t words = 0; !leading_identifier(line).empty(); ++words) {
    const std::string_view word = leading_identifier(line);
    std::string_view rest = line.substr(word.size());
    if (rest.starts_with("(set) ") || rest.starts_with("(unsafe) ")) rest.remove_prefix(rest.find(' '));
    if (rest.starts_with('(')) {
      const bool is_method = in_class && (words > 0 || is_among(word, "init constructor subscript"));
      return is_method ? Declared{BlockKind::Method, std::string(word)} : Declared{};
    }
    const BlockKind kind = kind_of_keyword(word);
    if (kind == BlockKind::Function && rest.starts_with(" <")) rest.remove_prefix(1);
    if (rest.starts_with('<')) rest.remove_prefix(rest.substr(0, rest.find('(')).rfind('>') + 1);
    line = rest.substr(std::min(rest.find_first_not_of(" \t[]?"), rest.size()));
    // In `enum class` and `class func` the last keyword counts, but `def object(` names a function.
    const std::string_view next = leading_identifier(line);
    const bool is_modifier = kind_of_keyword(next) != BlockKind::Statement &&
                             line.substr(next.size()).starts_with(' ') && kind != BlockKind::Function &&
                             kind != BlockKind::Variable;
    if (kind == BlockKind::Statement || is_modifier || (word == "fun" && next == "interface")) continue;
    std::string name = name_after_keyword(line);
    if (name.empty() || (kind == BlockKind::Variable && is_local)) return {};
    return {kind == BlockKind::Function && in_class ? BlockKind::Method : kind, std::move(name)};
  }
  return {};
}

std::string yaml_value(std::string_view line) {
  const std::size_t colon = end_of_key(line, ':');
  if (colon == std::string_view::npos) return {};
  const std::string_view value = without_properties(trim(line.substr(colon + 1)));
  if (value.empty() || std::string_view("#[{|>*").contains(value.front())) return {};
  if (value.front() != '"' && value.front() != '\'') return key_name(trim_end(value.substr(0, value.find(" #"))));
  const char quote = value.front();
  const std::string escaped{quote == '"' ? '\\' : quote, quote};
  std::size_t end = 1;
  while (end < value.size() && (value[end] != quote || value.substr(end).starts_with(escaped))) {
    end += value.substr(end).starts_with(escaped) ? 2 : 1;
  }
  return key_name(replace_all(value.substr(1, end - 1), escaped, value.substr(0, 1)));
}

}  // namespace stet::outline
