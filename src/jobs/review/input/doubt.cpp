#include "jobs/review/input/doubt.h"

#include <algorithm>
#include <optional>
#include <string>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"
#include "infra/context/gather.h"
#include "infra/context/words.h"

namespace stet::review {
namespace {

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

std::string_view folder_name_of(std::string_view path) {
  path = path.substr(0, path.contains('/') ? path.rfind('/') : 0);
  return path.substr(path.rfind('/') + 1);
}

/// The word, which may be empty, before the dot or the like that `text` ends in.
std::optional<std::string_view> receiver_ending(std::string_view text) {
  if (text.ends_with("...") || !(text.ends_with('.') || text.ends_with("->") || text.ends_with("::")))
    return std::nullopt;
  text = text.substr(0, text.find_last_not_of(".->:?!") + 1);
  const auto start = std::find_if_not(text.rbegin(), text.rend(), outline::is_identifier_byte);
  return std::string_view(start.base(), text.end());
}

/// `_headers` after `Headers`, and `client` after `BaseClient`.
bool is_called_after(std::string_view variable, std::string_view type) {
  const std::string one = to_lower(replace_all(variable, "_", ""));
  const std::string other = to_lower(type);
  return one.size() > 2 && (one.ends_with(other) || other.ends_with(one));
}

}  // namespace

std::string_view qualifier_of(const Symbol& symbol) {
  if (!symbol.owner.empty()) return symbol.owner;
  const std::string_view stem = context::file_stem(symbol.file);
  return is_among(stem, "__init__ index mod") ? folder_name_of(symbol.file) : stem;
}

int doubt_of_file(const Symbol& symbol, std::string_view path, bool has_qualifier) {
  const bool is_near =
      has_qualifier || path == symbol.file || (symbol.owner.empty() && folder_of(path) == folder_of(symbol.file));
  const bool is_same_language = context::language_family(path) == context::language_family(symbol.file);
  return (is_near ? 0 : doubt::kStranger) + (is_same_language ? 0 : doubt::kOtherLanguage);
}

int doubt_of_line(const Symbol& symbol, std::string_view path, std::string_view line) {
  int least = doubt::kOtherShape;
  for (std::size_t at = context::find_word(line, symbol.word); at != std::string_view::npos;
       at = context::find_word(line, symbol.word, at + 1)) {
    const std::string_view before = line.substr(0, at);
    const std::string_view after = line.substr(at + symbol.word.size());
    const auto receiver = receiver_ending(before);
    if (symbol.owner.empty()) {
      const bool is_in_path = before.ends_with('/') || after.starts_with('/');
      const bool is_after_module = receiver == qualifier_of(symbol) || receiver == folder_name_of(symbol.file);
      if (is_after_module) return doubt::kImported;
      if (receiver ? before.ends_with("::") : !is_in_path)
        least = std::min(least, after.starts_with('(') ? doubt::kCalled : 0);
    } else if (receiver && is_called_after(*receiver, symbol.owner)) {
      return doubt::kNamedReceiver;
    } else if (receiver || path == symbol.file || after.starts_with('(') || is_upper(symbol.word.front())) {
      least = 0;  // Many languages let a type's own code, and its heirs', leave out the `this`.
    }
  }
  return least;
}

}  // namespace stet::review
