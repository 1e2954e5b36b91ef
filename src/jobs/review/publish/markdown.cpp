#include "jobs/review/publish/markdown.h"

#include <fmt/format.h>

#include <ranges>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/template.h"
#include "infra/git/file_diff.h"
#include "infra/system/environment.h"

namespace stet::review {
namespace {

constexpr std::size_t kMostNamesInReport = 500;

/// Puts a zero-width space into all that GitHub would turn into a ping or a link, or Stet read as its own marker.
std::string defused(std::string_view text) {
  static const Regex trigger(R"((?:@(?=\w)|#(?=[0-9])|\bGH(?=-[0-9])|:(?=//)|\bwww(?=\.)|<(?=!--)))");
  std::string result;
  const char* from = text.data();
  for (const RegexMatch& match : trigger.search_all(text)) {
    const char* end = match[0].data() + match[0].size();
    result.append(from, end).append("\u200B");
    from = end;
  }
  return result.append(from, text.data() + text.size());
}

std::string report_heading(const Review& review, std::string_view whose) {
  std::string text = fmt::format("# Review of {}: {}\n\n{}, review `{}`\n\n", inert_markdown(review.title),
                                 inert_markdown(whose), iso_time(review.time_ms), review.id);
  for (const std::string& sentence : review.scope(kMostNamesInReport)) text += inert_markdown(sentence) + "\n\n";
  return text;
}

std::string label_of(const ReviewerResult& reviewer) {
  return reviewer.model.empty() ? reviewer.name : fmt::format("{} ({})", reviewer.name, reviewer.model);
}

std::string code_markdown(const Finding& finding) {
  if (!finding.replacement) return is_blank(finding.quote) ? "" : fenced(finding.own_lines()) + "\n\n";
  std::string diff;
  for (const HunkLine& line : finding.fix_as_diff()) diff += git::sign_of(line.kind) + line.text;
  return fmt::format("`stet review fix {}` makes this change:\n\n{}\n\n", finding.id, fenced(diff, "diff"));
}

std::string verification_markdown(const Verification& verification) {
  constexpr std::size_t kMostQuotes = 5;
  std::string text = inert_markdown(verification.sentence()) + "\n\n";
  for (const Evidence& evidence : verification.evidence | std::views::take(kMostQuotes)) {
    // A project's lines could pass for one of Stet's own markers.
    text += fmt::format("{}:\n\n{}\n\n", inert_markdown(evidence.place()),
                        fenced(replace_all(shortened(evidence.quote, 1000), "<!--", "<\u200B!--")));
  }
  return text;
}

std::string section_of(std::string_view title, const std::vector<Finding>& findings) {
  std::string text = findings.empty() ? "" : fmt::format("## {}\n\n", title);
  for (const Finding& finding : findings) {
    text += fmt::format("### {}\n\n{}", inert_markdown(finding.place()), finding_markdown(finding, false));
  }
  return text;
}

}  // namespace

std::string inert_markdown(std::string_view text) {
  std::string line = defused(trim(text));
  for (char& c : line) c = static_cast<unsigned char>(c) < ' ' || c == '\x7F' ? ' ' : c;
  std::string result;
  for (std::size_t at = 0; at < line.size(); ++at) {
    // A simple code span stays one. Any other backtick is escaped, so that it cannot pair up differently.
    const std::size_t close = line[at] == '`' && !result.ends_with('`') ? line.find('`', at + 1) : std::string::npos;
    if (close != std::string::npos && close > at + 1 && line[close + 1] != '`') {
      result.append(line, at, close + 1 - at);
      at = close;
      continue;
    }
    const bool inside_word = line[at] == '_' && at > 0 && is_alnum(line[at - 1]) && is_alnum(line[at + 1]);
    if ((std::string_view("\\`*_[]<>&~|$").contains(line[at]) && !inside_word) || (at == 0 && line[at] == '#')) {
      result += '\\';
    }
    result += line[at];
  }
  return result;
}

bool says_more(const Source& source, const Finding& finding) {
  return source.description != finding.description ||
         (!source.suggestion.empty() && source.suggestion != finding.suggestion);
}

std::string finding_markdown(const Finding& finding, bool with_place) {
  std::string text = fmt::format("**{}** · {}", name_of(finding.severity), inert_markdown(finding.category));
  if (with_place && !finding.file.empty()) {
    text += " · " + inert_markdown(finding.place()) + (finding.removed ? " (removed)" : "");
  }
  if (finding.status == Status::Open && !finding.refuted()) text += " · still open";
  if (!finding.placed()) text += " · not placed: " + finding.unplaced_reason;
  text += "\n\n" + inert_markdown(shortened(finding.description, 4000)) + "\n\n";
  if (!finding.failure.empty()) text += "How it fails: " + inert_markdown(shortened(finding.failure, 4000)) + "\n\n";
  if (!finding.suggestion.empty()) {
    text += "Suggestion: " + inert_markdown(shortened(finding.suggestion, 4000)) + "\n\n";
  }
  if (finding.verification) text += verification_markdown(*finding.verification);
  for (const Source& source : finding.sources) {
    if (!says_more(source, finding)) continue;
    text += fmt::format("> {} ({}): {}\n\n", inert_markdown(source.provider), name_of(source.severity),
                        inert_markdown(shortened(source.description + ' ' + source.suggestion, 1000)));
  }
  return text +
         fmt::format("<sub>Found by {} · `{}`</sub>\n\n", inert_markdown(join(finding.providers(), ", ")), finding.id);
}

std::string overview_markdown(const Review& review) {
  std::string text;
  for (const std::string& failure : review.failures()) {
    text += "> **Warning:** " + inert_markdown(shortened(failure, 1000)) + "\n\n";
  }
  const std::string summary = shortened(review.summary, 8000);
  for (const std::string_view paragraph : split(summary, '\n')) {
    if (!is_blank(paragraph)) text += inert_markdown(paragraph) + "\n\n";
  }
  for (const std::string& omission : review.omissions()) text += inert_markdown(shortened(omission, 1000)) + "\n\n";
  return text;
}

std::string merged_report(const Review& review) {
  std::string text = report_heading(review, "merged") + overview_markdown(review);
  for (std::size_t rank = 0; const Finding* finding : review.all_findings()) {
    text += fmt::format("## {}. {}\n\n", ++rank, inert_markdown(finding->placed() ? finding->place() : "Not placed"));
    text += code_markdown(*finding) + finding_markdown(*finding, !finding->placed() || finding->removed);
  }
  text += section_of("Refuted by the second pass", review.refuted) + section_of("Resolved", review.resolved);
  text += "## Reviewers\n\n";
  for (const ReviewerResult& reviewer : review.reviewers) {
    text += fmt::format("- {}: {}{}, {}\n", inert_markdown(label_of(reviewer)), reviewer.error ? "failed, " : "",
                        counted(reviewer.finding_count, "finding"), cost_of(reviewer.spend));
    if (!reviewer.lookups.empty()) text += "  - Looked up: " + inert_markdown(join(reviewer.lookups, ", ")) + '\n';
  }
  return text + fmt::format("\nTotal: {}\n", cost_of(review.spend));
}

std::string reviewer_report(const Review& review, const ReviewerResult& reviewer) {
  std::string text = report_heading(review, label_of(reviewer));
  for (const std::string& failure : review.failures()) text += "> **Warning:** " + inert_markdown(failure) + "\n\n";
  if (!reviewer.summary.empty()) text += inert_markdown(reviewer.summary) + "\n\n";
  std::size_t shown = 0;
  std::vector<const Finding*> findings = review.all_findings();
  for (const Finding& finding : review.refuted) findings.push_back(&finding);
  for (const Finding* finding : findings) {
    for (const Source& source : finding->sources) {
      if (source.provider != reviewer.name) continue;
      Finding own = *finding;
      own.severity = source.severity;
      own.category = source.category;
      own.description = source.description;
      own.failure = source.failure;
      own.suggestion = source.suggestion;
      own.sources = {source};
      text += fmt::format("## Finding {}\n\n{}{}", ++shown, code_markdown(own), finding_markdown(own, true));
    }
  }
  if (shown < reviewer.finding_count) {
    text += fmt::format("Left out: {} rejected before or outvoted.\n\n",
                        counted(reviewer.finding_count - shown, "finding"));
  }
  return text + fmt::format("{}, {}\n", counted(reviewer.finding_count, "finding"), cost_of(reviewer.spend));
}

}  // namespace stet::review
