#include "core/patch/placing/likeness.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"
#include "core/patch/elision.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

using outline::is_identifier_byte;
using outline::leading_identifier;

std::string_view trailing_name(std::string_view text) {
  std::size_t begin = text.size();
  while (begin > 0 && is_identifier_byte(text[begin - 1])) --begin;
  return text.substr(begin);
}

std::vector<std::string_view> sorted_tokens(std::string_view line) {
  std::vector<std::string_view> tokens;
  for (line = trim(line); !line.empty(); line = trim_start(line.substr(tokens.back().size()))) {
    tokens.push_back(is_identifier_byte(line[0]) ? leading_identifier(line) : line.substr(0, 1));
  }
  std::ranges::sort(tokens);
  return tokens;
}

/// A sign counts for half a word.
double weight_of_tokens(const std::vector<std::string_view>& tokens) {
  double weight = 0;
  for (const std::string_view token : tokens) weight += is_identifier_byte(token[0]) ? 1 : 0.5;
  return weight;
}

/// From its receiver's type to its own name, since many types have a method of one name.
std::string_view go_method_name(std::string_view from_receiver) {
  const std::size_t close = from_receiver.find(')');
  if (close == std::string_view::npos) return {};
  const std::string_view type = trailing_name(from_receiver.substr(0, close));
  const std::string_view name = leading_identifier(trim_start(from_receiver.substr(close + 1)));
  return name.empty() ? name : std::string_view(type.begin(), name.end());
}

/// The last name of `head`, with the class that it is defined for, or the word that makes it an accessor.
std::string_view qualified_name(std::string_view head) {
  const std::string_view name = trailing_name(head);
  const std::string_view before = head.substr(0, head.size() - name.size());
  for (const std::string_view link : {"::", "::~", ".prototype."}) {
    if (name.empty() || !before.ends_with(link)) continue;
    return {trailing_name(before.substr(0, before.size() - link.size())).begin(), name.end()};
  }
  const std::string_view word = trailing_name(trim_end(before));
  if (before.ends_with('~')) return head.substr(before.size() - 1);
  return !name.empty() && is_among(word, "get set") ? std::string_view(word.begin(), name.end()) : name;
}

std::string_view imported_module(std::string_view line) {
  if (line.starts_with("from ")) return line.substr(0, line.find(" import"));
  const std::size_t from = line.rfind(" from ");
  return from == std::string_view::npos ? line : line.substr(from, line.find_last_not_of(';') + 1 - from);
}

}  // namespace

std::size_t depth_of(std::string_view line) {
  const std::string_view indent = indent_of(line);
  return indent.size() + 3 * static_cast<std::size_t>(std::ranges::count(indent, '\t'));
}

bool is_wordy(std::string_view line) { return std::ranges::any_of(line, is_identifier_byte); }

std::vector<std::string_view> wordy_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : split_lines(text)) {
    if (is_wordy(line)) lines.push_back(trim(line));
  }
  return lines;
}

std::vector<std::string_view> names_in(std::string_view line) {
  auto names = sorted_tokens(line);
  std::erase_if(names, [](std::string_view token) { return !is_identifier_byte(token[0]); });
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

bool is_comment_line(std::string_view line) {
  line = trim(line);
  return comment_text(line) || line.starts_with('*') || line.starts_with("/*");
}

bool is_closer(std::string_view line) {
  line = trim(line);
  return line.find_first_of("})]") == 0 || line.starts_with("</") || is_among(line, "end fi done esac");
}

bool is_opener(std::string_view line) {
  line = trim(line);
  return !line.empty() && std::string_view("{([:").contains(line.back());
}

bool is_table_head(std::string_view line) { return line.starts_with('[') && trim_end(line).ends_with(']'); }

double likeness(std::string_view a, std::string_view b) {
  const auto ours = sorted_tokens(a);
  const auto theirs = sorted_tokens(b);
  std::vector<std::string_view> shared;
  std::ranges::set_intersection(ours, theirs, std::back_inserter(shared));
  const double all = weight_of_tokens(ours) + weight_of_tokens(theirs);
  return all == 0 ? 1 : 2 * weight_of_tokens(shared) / all;
}

std::string_view declared_name(std::string_view line) {
  line = trim(line);
  const std::string_view first = leading_identifier(line);
  if (first.empty() || is_among(first,
                                "if else elif for while switch case catch except with return await throw raise new "
                                "try do match yield assert import from")) {
    return {};
  }
  for (std::string_view rest = line; !leading_identifier(rest).empty();) {
    const std::string_view word = leading_identifier(rest);
    rest = trim_start(rest.substr(word.size()));
    if (word == "func" && rest.starts_with('(')) return go_method_name(rest);
    if (word == "pub" && rest.starts_with('(')) rest = trim_start(rest.substr(rest.find(')') + 1));
    if (word == "function" && rest.starts_with('*')) rest = trim_start(rest.substr(1));
    if (is_among(word, "def fn func function class struct interface trait enum")) return leading_identifier(rest);
  }
  const std::size_t stop = line.find_first_of("(=");
  if (stop == std::string_view::npos) return {};
  std::string_view head = trim_end(line.substr(0, stop));
  if (line[stop] == '=') {
    const std::string_view value = trim_start(line.substr(stop + 1));
    const bool is_function =
        value.starts_with("function") || value.starts_with("async") ||
        (value.contains("=>") && (value.starts_with('(') || !value.substr(0, value.find("=>")).contains('(')));
    return is_function ? qualified_name(head.substr(0, head.find(':'))) : std::string_view();
  }
  if (head.ends_with('>')) head = head.substr(0, head.rfind('<'));
  const bool has_body = line.ends_with('{') || line.ends_with('}');
  const bool passes_function = line.contains("=>") || line.contains("function");
  const bool is_typed = head.contains(' ') && !line.ends_with(';') && !head.contains(": ");
  if ((!has_body && !is_typed) || passes_function || head.contains('.')) return {};
  const bool is_macro = head == first && head.size() > 2 && std::ranges::none_of(head, is_lower) && line.contains(')');
  return is_macro ? line.substr(0, line.find(')') + 1) : qualified_name(head);
}

std::string_view subject_of(std::string_view line) {
  line = trim(line);
  const std::string_view first = leading_identifier(line);
  if (first == "return") return first;
  if (is_among(first, "import from use using") || line.starts_with("#include")) return imported_module(line);
  if (const std::string_view name = declared_name(line); !name.empty()) return name;
  const std::size_t stop = line.find_first_of("=:(");
  if (stop == std::string_view::npos || stop == 0 || line[stop] == '(') return {};
  const std::string_view head = trim_end(line.substr(0, stop));
  const bool is_comparison = line.substr(stop).starts_with("==") || line.substr(stop).starts_with("::") ||
                             line.substr(stop).starts_with(":/") || std::string_view("!<>+-|&").contains(head.back());
  if (is_comparison || std::ranges::count(head, ' ') > 3 || head.starts_with("- ") || head.starts_with('<') ||
      head.starts_with("//") || head.starts_with('#') || is_among(first, "if elif while for else assert")) {
    return {};
  }
  return is_among(first, "const let var") ? trim_start(head.substr(first.size())) : head;
}

}  // namespace stet::patch
