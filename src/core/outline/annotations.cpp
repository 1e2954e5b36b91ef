#include "core/outline/annotations.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

/// `code` after the bracket that closes its first one.
std::string_view after_brackets(std::string_view code) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (in_string && c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '(' || c == '[') ++depth;
    if ((c == ')' || c == ']') && --depth == 0) return code.substr(at + 1);
  }
  return {};
}

}  // namespace

std::string_view without_annotations(const Language& language, std::string_view code) {
  const std::string_view opener = language.traits.annotation;
  while (!opener.empty() && code.starts_with(opener)) {
    if (opener.ends_with('[')) {
      code = after_brackets(code.substr(opener.size() - 1));
    } else {
      const auto is_in_name = [](char c) { return is_identifier_byte(c) || c == '.' || c == ':'; };
      code = {std::find_if_not(code.begin() + opener.size(), code.end(), is_in_name), code.end()};
      if (code.starts_with('(') || code.starts_with('[')) code = after_brackets(code);
    }
    code = trim_start(code);
    if (opens_comment(language, code)) {
      code = trim_start(code.substr(std::min(code.find_first_of("\r\n"), code.size())));
    }
  }
  return code;
}

bool is_preamble(const Language& language, std::string_view code) {
  if (language.traits.preambles.empty()) return false;
  const std::string_view word =
      code.starts_with(R"(""")") ? code.substr(0, 3) : code.substr(0, code.find_first_of(" \t\r\n({"));
  const bool is_a_variable = trim_start(code.substr(word.size())).find_first_of("=<+|&?") == 0;
  return is_among(word, language.traits.preambles) && !is_a_variable;
}

}  // namespace stet::outline
