#include "core/outline/faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/piecewise_parse.h"
#include "core/outline/respelling.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

Fault fault_of(TSNode node, std::string_view text) {
  constexpr std::size_t kLongestQuoted = 40;
  const Span extent = extent_of(node);
  if (ts_node_is_missing(node)) {
    return {extent, fmt::format(fmt::runtime(ts_node_is_named(node) ? "missing {}" : "missing \"{}\""), type_of(node))};
  }
  if (!ts_node_is_error(node)) return {{extent.end, extent.end}, "a statement is not finished"};
  const std::string_view source = trim(source_in(node, text));
  if (source.empty() || source.size() > kLongestQuoted || source.contains('\n')) {
    return {extent, std::string(kGarbled)};
  }
  return {extent, fmt::format("unexpected `{}`", source)};
}

/// Python's rules for indentation, `try` and backslashes, which its grammar does not enforce.
class PythonIndents {
 public:
  explicit PythonIndents(std::string_view text) : text_(text) {}

  std::vector<Fault> check(TSNode root) && {
    walk(root, [&](TSNode node) {
      if (is_comment_node(node) || type_of(node) == "line_continuation") return false;
      if (type_of(node) == "try_statement" && std::ranges::none_of(named_children(node), is_a_handler)) {
        report({extent_of(node).begin, extent_of(node).begin + 3}, "`try` has no `except` or `finally`");
      }
      if (ts_node_child_count(node) > 0 && !is_string_node(grammars::kPython, node)) return true;
      if (!extent_of(node).empty()) take(extent_of(node));
      return false;
    });
    check_continuations({last_.end, text_.size()});
    if (last_.in(text_) == ":") faults_.push_back({last_, std::string(kNeedsBody)});
    return std::move(faults_);
  }

 private:
  static constexpr std::string_view kNeedsBody = "expected an indented block";

  static bool is_a_handler(TSNode node) {
    return type_of(node).starts_with("except") || type_of(node) == "finally_clause";
  }

  /// A backslash after a colon, or at the end, needs a line to go on with.
  void check_continuations(Span gap) {
    static const Regex kDangling(R"((?m)^\h*\\\R\h*(?:\R|\z))");
    if (gap.in(text_).contains('\\') && kDangling.search(gap.in(text_))) report(gap, "no line follows the backslash");
  }

  void take(Span token) {
    if (last_.in(text_) == ":" && brackets_ == 0) check_continuations({last_.end, token.begin});
    if (brackets_ == 0 && opens_statement(token)) check_indent(token);
    if (token.size() == 1 && std::string_view("([{").contains(text_[token.begin])) ++brackets_;
    if (token.size() == 1 && std::string_view(")]}").contains(text_[token.begin])) --brackets_;
    last_ = token;
  }

  [[nodiscard]] bool opens_statement(Span token) const {
    const std::string_view gap = Span{last_.end, token.begin}.in(text_);
    return last_.empty() || (gap.find_first_of("\r\n") != std::string_view::npos && !trim_start(gap).starts_with('\\'));
  }

  void check_indent(Span token) {
    const std::string_view before = text_.substr(0, token.begin);
    const std::string_view indent = before.substr(before.find_last_not_of(" \t") + 1);
    const bool needs_body = last_.in(text_) == ":";
    if (indent.size() > indents_.back().size()) {
      if (!indent.starts_with(indents_.back())) report(token, "tabs and spaces are mixed in the indentation");
      if (!needs_body) report(token, "unexpected indent");
      indents_.push_back(indent);
      return;
    }
    if (needs_body) report(token, kNeedsBody);
    while (indent.size() < indents_.back().size()) indents_.pop_back();
    if (indent == indents_.back()) return;
    report(token, "the indentation matches no outer level");
    if (indent.size() > indents_.back().size()) indents_.push_back(indent);
  }

  void report(Span token, std::string_view message) { faults_.push_back({token, std::string(message)}); }

  std::string_view text_;
  std::vector<std::string_view> indents_{""};
  int brackets_ = 0;
  Span last_;
  std::vector<Fault> faults_;
};

std::vector<Fault> stray_keywords(TSNode root, std::string_view text, std::string_view keyword) {
  const std::string_view head = text.substr(0, extent_of(root).end);
  for (std::size_t at = head.find(keyword, extent_of(root).begin); at < head.size(); at = head.find(keyword, at + 1)) {
    if (!begins_line(text, at)) continue;
    const Span word{at, at + keyword.size()};
    const TSNode node = ts_node_descendant_for_byte_range(root, static_cast<std::uint32_t>(word.begin),
                                                          static_cast<std::uint32_t>(word.end));
    if (type_of(node) != "identifier" || extent_of(node) != word) continue;
    const bool is_a_name = trim_end(text.substr(0, at)).ends_with('.') || text.substr(word.end).starts_with(':');
    if (!is_a_name) return {{word, fmt::format("unexpected `{}`", keyword)}};
  }
  return {};
}

std::expected<std::vector<Fault>, NoTree> faults_as_spelled(const Language& language, std::string_view text) {
  const auto tree = SyntaxTree::parse(language, text);
  if (!tree) return std::unexpected(tree.error());
  std::vector<Fault> faults = parse_faults(tree->root(), text);
  if (faults.empty() && language.traits.indents_blocks) faults = PythonIndents(text).check(tree->root());
  const std::string_view reserved = language.traits.grammar->reserved;
  if (faults.empty() && !reserved.empty()) return stray_keywords(tree->root(), text, reserved);
  return faults;
}

bool is_clean_in_pieces(const Language& language, std::string_view text) {
  const std::string_view reserved = language.traits.grammar->reserved;
  bool has_stray = false;
  const auto check = [&](TSNode item) {
    has_stray = has_stray || (!reserved.empty() && !stray_keywords(item, text, reserved).empty());
  };
  return PiecewiseParse(language, text).run(check, check) && !has_stray;
}

std::size_t bytes_at_fault(const std::vector<Fault>& faults) {
  std::size_t bytes = 0;
  for (const Fault& fault : faults) bytes += fault.span.size() + 1;
  return bytes;
}

}  // namespace

std::vector<Fault> parse_faults(TSNode root, std::string_view text) {
  std::vector<Fault> faults;
  // The deepest node with an error so far. A missing token may be hidden, and then only its parent shows it.
  std::optional<TSNode> suspect;
  const auto settle = [&](std::size_t before) {
    if (suspect && extent_of(*suspect).end < before) faults.push_back(fault_of(*suspect, text));
    suspect.reset();
  };
  walk(root, [&](TSNode node) {
    if (!ts_node_has_error(node) && !ts_node_is_error(node)) return false;
    settle(extent_of(node).begin);
    if (ts_node_is_error(node) || ts_node_is_missing(node)) {
      faults.push_back(fault_of(node, text));
      return false;
    }
    suspect = node;
    return true;
  });
  settle(text.size() + 1);
  return faults;
}

std::expected<std::vector<Fault>, NoTree> faults_in(const Language& language, std::string_view text) {
  const std::string ended = ending_of(text).empty() ? std::string(text) + "\n" : "";
  if (!ended.empty()) text = ended;
  if (PiecewiseParse::suits(language, text)) {
    if (is_clean_in_pieces(language, text)) return {};
    if (const auto other = respelled(language, text); other && is_clean_in_pieces(language, *other)) return {};
  }
  auto faults = faults_as_spelled(language, text);
  if (faults ? faults->empty() : faults.error() != NoTree::Garbled) return faults;
  const auto other_spelling = respelled(language, text);
  if (!other_spelling) return faults;
  auto second = faults_as_spelled(language, *other_spelling);
  if (second && (!faults || bytes_at_fault(*second) < bytes_at_fault(*faults))) return second;
  return faults;
}

bool has_template_tags(std::string_view text) {
  static const Regex kTag(R"((?m)^[ \t]*(?:\{[{#]|% *(?:if|for)\b)|\{\{-|\{%|<%|<\?(?:php|=))");
  return kTag.search(text).has_value();
}

}  // namespace stet::outline
