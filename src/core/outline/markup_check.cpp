#include "core/outline/markup_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/faults.h"
#include "core/outline/markup.h"
#include "core/outline/problem_at.h"
#include "core/text/diff.h"

namespace stet::outline {
namespace {

/// The grammar's scanner goes over all open elements at each token.
constexpr std::size_t kDeepestChecked = 256;

std::string plain_html(const Markup& markup, std::string_view text) {
  std::string plain(text);
  for (const Span span : markup.foreign) plain.replace(span.begin, span.size(), span.size(), '_');
  // The grammar would take a component such as `<Input>` for the element of that name.
  for (std::size_t at = plain.find('<'); at != std::string::npos; at = plain.find('<', at + 1)) {
    const std::size_t name = at + (plain[at + 1] == '/' ? 2 : 1);
    if (name + 1 < plain.size() && is_upper(plain[name]) && is_lower(plain[name + 1])) plain[name] = 'X';
    // Nor does it know `<Menu.Item>`.
    for (std::size_t in = name; in < plain.size() && (is_alnum(plain[in]) || plain[in] == '.'); ++in) {
      if (plain[in] == '.') plain[in] = '-';
    }
  }
  return plain;
}

std::optional<std::vector<Fault>> faults_in_tags(const Language& language, const Markup& markup,
                                                 std::string_view text) {
  if (markup.depth > kDeepestChecked) return std::nullopt;
  const std::string plain = plain_html(markup, text);
  const auto tree = SyntaxTree::parse(language, plain);
  if (!tree) return std::nullopt;
  std::vector<Fault> faults = parse_faults(tree->root(), text);
  walk(tree->root(), [&](TSNode node) {
    const TSNode first = ts_node_child(node, 0);
    const bool is_stray = type_of(node) == "erroneous_end_tag";
    const bool is_unclosed = type_of(first) == "start_tag" && type_of(node) == "element" &&
                             type_of(ts_node_child(node, ts_node_child_count(node) - 1)) != "end_tag";
    if (!is_stray && !is_unclosed) return true;
    const TSNode name = ts_node_named_child(is_stray ? node : first, 0);
    if (ts_node_is_null(name)) return true;
    const std::string tag = to_lower(source_in(name, plain));
    if (is_void_tag(tag) || has_optional_end(tag)) return true;
    const std::string shown = shortened(source_in(name, text), 40);
    faults.push_back({extent_of(name), is_stray ? fmt::format("</{}> closes nothing", shown)
                                                : fmt::format("<{}> is never closed", shown)});
    return true;
  });
  return faults;
}

std::optional<Problem> problem_in_tags(const Language& language, const Markup& then, std::string_view before,
                                       const Markup& now, std::string_view after) {
  auto faults = faults_in_tags(language, now, after);
  if (!faults || faults->empty()) return std::nullopt;
  const auto old_faults = faults_in_tags(language, then, before);
  if (!old_faults || old_faults->size() >= faults->size()) return std::nullopt;
  const auto fault = std::ranges::mismatch(*faults, *old_faults, {}, &Fault::message, &Fault::message).in1;
  const LineIndex index(after);
  const std::size_t line = std::min(index.line_of(fault->span.begin), index.count());
  Problem problem = problem_at(ProblemKind::SyntaxError, std::move(fault->message), after, index, line);
  problem.warning_only = true;
  return problem;
}

}  // namespace

std::optional<Problem> check_markup(const Language& language, std::string_view before, const ChangeSet& change) {
  const std::string after = change.apply(before);
  const Markup then = scan_markup(language, before);
  const Markup now = scan_markup(language, after);
  const LineIndex index(after);
  std::optional<Problem> warning;
  auto old = then.survey.embedded.begin();
  for (const auto& [span, inner, extent] : now.survey.embedded) {
    while (old != then.survey.embedded.end() && change.map(old->span.end, Side::After) < span.begin) ++old;
    const bool was_there = old != then.survey.embedded.end() && change.map(old->span.begin, Side::Before) <= span.end;
    const std::string_view old_source = was_there ? (old++)->span.in(before) : "";
    const std::string_view source = span.in(after);
    auto problem =
        source == old_source ? std::nullopt : check_syntax(*inner, old_source, diff_lines(old_source, source));
    if (!problem) continue;
    if (problem->line > 0) problem->line += index.line_of(span.begin) - 1;
    if (language.traits.may_be_template && (source.contains("{{") || has_template_tags(source))) {
      problem->warning_only = true;
    }
    if (!problem->warning_only) return problem;
    if (!warning) warning = std::move(problem);
  }
  return warning ? warning : problem_in_tags(language, then, before, now, after);
}

}  // namespace stet::outline
