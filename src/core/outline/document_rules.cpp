#include "core/outline/document_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/url.h"
#include "core/outline/headers.h"
#include "core/outline/markdown_shared.h"
#include "core/outline/problem_at.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

/// Anchors are compared as slugs, so that letter case and an emoji's invisible parts do not count.
std::set<std::string> anchors_of(const Outline& outline, std::string_view text) {
  static const Regex kExplicit(R"((?:<\w[^<>]*?\s(?:id|name)\s*=\s*["']?|\{#)([^"'\s<>}]+))");
  std::set<std::string> anchors{"", "top"};
  std::map<std::string, std::size_t> twins;
  for (const Block& section : outline.blocks()) {
    const std::string slug = slug_of(section.title);
    const std::size_t earlier = twins[slug]++;
    anchors.insert(earlier == 0 ? slug : fmt::format("{}-{}", slug, earlier));
  }
  for (const auto& match : kExplicit.search_all(text)) anchors.insert(slug_of(match[1]));
  return anchors;
}

class RuleChecker {
 public:
  explicit RuleChecker(std::string_view text) : text_(text), outline_(Outline::of_sections(text)), index_(text) {}

  std::vector<Problem> check(const DocumentRules& rules) && {
    for (const std::string& header : rules.required_sections) require(header);
    if (rules.no_skipped_levels) check_levels();
    if (rules.no_broken_links) check_links();
    std::ranges::stable_sort(problems_, {}, &Problem::line);
    return std::move(problems_);
  }

 private:
  void require(const std::string& header) {
    if (!match_sections(outline_, std::array{header}).empty()) return;
    problems_.push_back({ProblemKind::RequiredSection, fmt::format("the required section \"{}\" is missing", header)});
  }

  void check_levels() {
    for (const Block& section : outline_.blocks()) {
      const Block* parent = outline_.parent_of(section);
      if (parent == nullptr || section.level == parent->level + 1) continue;
      report(ProblemKind::SkippedLevel,
             fmt::format("a heading of level {} follows one of level {}", section.level, parent->level),
             section.head_line);
    }
  }

  void check_links() {
    static const Regex kLink(R"((?m)(?:\]\(\s*<?|^ {0,3}\[[^\]\n]+\]:[ \t]*<?|href=["'])#([^\s)>"']*))");
    const auto anchors = anchors_of(outline_, text_);
    const Literals literals(*language_named("markdown"), text_);
    for (const auto& match : kLink.search_all(text_)) {
      const std::size_t at = span_of(match[0], text_).begin;
      if (literals.contain(at) || anchors.contains(slug_of(url_decoded(match[1])))) continue;
      report(ProblemKind::BrokenLink, fmt::format("the link to #{} leads to no heading", match[1]), index_.line_of(at));
    }
  }

  void report(ProblemKind kind, std::string message, std::size_t line) {
    problems_.push_back(problem_at(kind, std::move(message), text_, index_, line));
  }

  std::string_view text_;
  Outline outline_;
  LineIndex index_;
  std::vector<Problem> problems_;
};

/// Only a warning: Markdown shows such a link as plain text.
std::optional<Problem> check_markdown_links(std::string_view before, const ChangeSet& change) {
  const auto removes_a_definition = [&](const Splice& splice) { return splice.span.in(before).contains("]:"); };
  if (std::ranges::none_of(change.splices(), removes_a_definition)) return std::nullopt;
  const std::string after = change.apply(before);
  const auto link = stranded_markdown_link(before, after);
  if (!link) return std::nullopt;
  const LineIndex index(after);
  Problem problem =
      problem_at(ProblemKind::BrokenLink, fmt::format("{} is no longer defined, but is used", link->in(after)), after,
                 index, index.line_of(link->begin));
  problem.warning_only = true;
  return problem;
}

}  // namespace

std::vector<Problem> check_document(const DocumentRules& rules, const Language& language, std::string_view before,
                                    const ChangeSet& change) {
  if (language.structure != Structure::Markdown || change.empty()) return {};
  std::vector<Problem> warnings;
  if (auto stranded = check_markdown_links(before, change)) warnings.push_back(*std::move(stranded));
  if (!rules.any()) return warnings;
  // Old breaches are excused by their line where it survives, and else by their number.
  const std::string after = change.apply(before);
  std::vector<Problem> problems = RuleChecker(after).check(rules);
  std::multiset<std::pair<std::string, std::string>> old_lines;
  std::multiset<std::string> old_messages;
  for (const Problem& old : RuleChecker(before).check(rules)) {
    old_lines.emplace(old.message, old.line_text);
    old_messages.insert(old.message);
  }
  const auto take = [](auto& set, const auto& key) {
    const auto found = set.find(key);
    if (found == set.end()) return false;
    set.erase(found);
    return true;
  };
  std::erase_if(problems, [&](const Problem& problem) {
    return take(old_lines, std::pair(problem.message, problem.line_text)) && take(old_messages, problem.message);
  });
  std::erase_if(problems, [&](const Problem& problem) { return take(old_messages, problem.message); });
  problems.insert(problems.end(), warnings.begin(), warnings.end());
  return problems;
}

}  // namespace stet::outline
