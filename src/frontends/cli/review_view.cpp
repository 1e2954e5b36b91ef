#include "frontends/cli/review_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "frontends/operations/reviews.h"
#include "frontends/shared/job_diagnostics.h"
#include "infra/context/budget.h"
#include "infra/git/file_diff.h"
#include "jobs/review/review.h"

namespace stet::cli {
namespace {

using frontend::Style;

/// Wraps only on a terminal, so that a pipe gets lines that can be searched.
void print_paragraphs(frontend::Console& console, std::string_view text, std::string_view indent,
                      Style style = Style::Plain) {
  const std::size_t width =
      console.on_terminal() ? std::min<std::size_t>(console.width(), 110) - indent.size() : text.size();
  for (std::string_view rest : split(text, '\n')) {
    while (rest.size() > width) {
      const std::size_t gap = std::min(rest.rfind(' ', width), rest.find(' ', width));
      if (gap == std::string_view::npos) break;
      console.line(std::string(indent).append(rest.substr(0, gap)), style);
      rest.remove_prefix(gap + 1);
    }
    console.line(rest.empty() ? "" : std::string(indent).append(without_ending(rest)), style);
  }
}

/// `number` is that of the first line, or 0 if it has none.
void print_code(frontend::Console& console, const std::vector<HunkLine>& lines, std::size_t number) {
  using enum HunkLine::Kind;
  constexpr std::size_t kMostLines = 16;
  for (const auto& [kind, text] : std::span(lines).first(std::min(lines.size(), kMostLines))) {
    const std::string label = kind == Added ? "" : number > 0 ? std::to_string(number++) : "?";
    console.print(fmt::format("  {:>4} {} │ ", label, git::sign_of(kind)), Style::Dim);
    console.line(shortened(without_ending(text), 240), kind == Added     ? Style::Green
                                                       : kind == Removed ? Style::Red
                                                                         : Style::Plain);
  }
  if (lines.size() > kMostLines) {
    console.line(fmt::format("         │ … {} more", counted(lines.size() - kMostLines, "line")), Style::Dim);
  }
}

void print_verification(frontend::Console& console, const review::Verification& verification) {
  print_paragraphs(console, verification.sentence(), "  ");
  for (const review::Evidence& evidence : verification.evidence) {
    console.line("    " + evidence.place(), Style::Dim);
    print_code(console, review::Finding{.quote = evidence.quote}.fix_as_diff(), evidence.line_start);
  }
}

std::string labels_of(const review::Finding& finding) {
  std::vector<std::string> labels{finding.category, join(finding.providers(), ", "), finding.id};
  if (finding.status == review::Status::Open && !finding.refuted()) labels.emplace_back("still open");
  if (finding.outdated) labels.emplace_back(finding.applied ? "applied" : "outdated");
  if (finding.verdict != review::Verdict::None) {
    labels.emplace_back(finding.verdict == review::Verdict::Accepted ? "accepted" : "rejected");
  }
  return join(labels, " · ");
}

void print_review_text(frontend::Console& console, const review::Review& review) {
  for (const review::Finding& finding : review.findings) print_finding(console, finding);
  if (!review.unplaced.empty()) console.line("Not placed\n", Style::Underline);
  for (const review::Finding& finding : review.unplaced) print_finding(console, finding);
  if (!review.refuted.empty()) console.line("Refuted by the second pass\n", Style::Underline);
  for (const review::Finding& finding : review.refuted) print_finding(console, finding);
  if (!review.resolved.empty()) console.line("Resolved\n", Style::Underline);
  for (const review::Finding& finding : review.resolved) {
    console.line(fmt::format("{}  {} · {}", name_of(finding.severity), finding.place(), finding.id), Style::Dim);
    print_paragraphs(console, finding.description + '\n', "  ", Style::Dim);
  }
  console.line("Review of " + review.title, Style::Bold);
  for (const std::string& sentence : review.scope(6)) print_paragraphs(console, sentence, "", Style::Dim);
  print_paragraphs(console, review.summary, "");
  for (const std::string& omission : review.omissions()) print_paragraphs(console, omission, "", Style::Dim);
  for (const std::string& failure : review.failures()) print_paragraphs(console, failure, "", Style::Red);
}

json::object assignment_json(const review::Assignment& assignment) {
  return {{"name", assignment.name},
          {"model", assignment.reviewer->info().model},
          {"estimatedCost", json_or_null(assignment.dollars)},
          {"requests", json_array(assignment.prompts, [](const review::Prompt& prompt) {
             return json::object{{"tokens", prompt.tokens}, {"cuts", prompt.cuts}, {"prompt", prompt.text()}};
           })}};
}

json::object review_plan_json(const review::Plan& plan, const std::vector<review::Assignment>& assignments,
                              std::optional<double> dollars) {
  return {{"title", plan.change.title},
          {"files", json_array(plan.change.paths())},
          {"since", plan.memory.whole_branch ? plan.memory.last->head : ""},
          {"learned", to_json(plan.memory.lessons)},
          {"skipped", to_json(plan.change.skipped)},
          {"changeTypes", json_array(plan.change_types)},
          {"context", json_array(plan.documents,
                                 [](const context::Document& document) {
                                   return json::object{{"role", name_of(document.role)},
                                                       {"file", document.path},
                                                       {"tokens", context::tokens_in(document.text)}};
                                 })},
          {"maskedSecrets", plan.mask.count()},
          {"reviewers", json_array(assignments, assignment_json)},
          {"estimatedCost", json_or_null(dollars)}};
}

std::vector<std::string> context_lines(const review::Plan& plan) {
  constexpr auto kLabels =
      std::to_array<std::string_view>({"Rules", "Architecture", "README", "Design docs", "Relevant docs",
                                       "Related tests", "Your files", "Enclosing blocks", "Search hits"});
  std::vector<std::string> lines{fmt::format("{:<18}{}", "Changed", review::some_of(plan.change.paths(), 12))};
  if (!plan.change_types.empty()) {
    lines.push_back(fmt::format("{:<18}{}", "Change types", join(plan.change_types, ", ")));
  }
  std::map<context::Role, std::vector<std::string>> names;
  for (const context::Document& document : plan.documents) names[document.role].push_back(document.path);
  for (const review::Piece& piece : plan.pieces) {
    if (!piece.block.empty()) names[context::Role::EnclosingBlocks].push_back(piece.block_title);
  }
  for (const auto& [role, some] : names) {
    lines.push_back(fmt::format("{:<18}{}", kLabels[std::to_underlying(role)], review::some_of(some, 6)));
  }
  if (!plan.memory.lessons.empty()) {
    lines.push_back(fmt::format("{:<18}{}", "Learned", counted(plan.memory.lessons.size(), "reason")));
  }
  if (plan.mask.count() > 0) lines.push_back(fmt::format("{:<18}{}", "Masked", counted(plan.mask.count(), "secret")));
  return lines;
}

void print_assignment(frontend::Console& console, const review::Assignment& assignment, bool in_full) {
  std::size_t tokens = 0;
  for (const review::Prompt& prompt : assignment.prompts) tokens += prompt.tokens;
  console.print(assignment.reviewer->info().label(), Style::Bold);
  console.line(fmt::format(": {}, about {} tokens, {}", counted(assignment.prompts.size(), "request"), tokens,
                           assignment.dollars ? fmt::format("about ${:.4f}", *assignment.dollars) : "cost unknown"));
  for (const review::Prompt& prompt : assignment.prompts) {
    if (!prompt.cuts.empty()) print_paragraphs(console, "To fit: " + shortened(prompt.cuts, 400), "  ", Style::Dim);
    if (in_full) console.line("\n" + prompt.text() + "\n");
  }
}

}  // namespace

Result<ReviewFormat> review_format(const frontend::Invocation& invocation) {
  const std::string name = invocation.arguments.text("--format");
  if (name == "json" || (name.empty() && invocation.json)) return ReviewFormat::Json;
  if (invocation.json) {
    return fail(ErrorKind::Usage, "--json and --format ask for different outputs", "Give only one of them.");
  }
  if (name.empty() || name == "text") return ReviewFormat::Text;
  if (name == "sarif") return ReviewFormat::Sarif;
  if (name == "rdjsonl") return ReviewFormat::Rdjsonl;
  return fail(ErrorKind::Usage, fmt::format("there is no format \"{}\"", name), "Use text, json, sarif or rdjsonl.");
}

void print_finding(frontend::Console& console, const review::Finding& finding) {
  using review::Severity;
  console.print(name_of(finding.severity), finding.severity >= Severity::High     ? Style::Red
                                           : finding.severity == Severity::Medium ? Style::Yellow
                                                                                  : Style::Cyan);
  if (!finding.file.empty()) console.print("  " + finding.place() + (finding.removed ? " (removed)" : ""), Style::Bold);
  console.line("  " + labels_of(finding), Style::Dim);
  print_code(console, finding.fix_as_diff(), finding.lines.first);
  print_paragraphs(console, finding.description, "  ");
  if (!finding.failure.empty()) print_paragraphs(console, "How it fails: " + finding.failure, "  ");
  if (!finding.suggestion.empty()) print_paragraphs(console, "Suggestion: " + finding.suggestion, "  ");
  for (const review::Source& source : finding.sources) {
    if (!review::says_more(source, finding)) continue;
    print_paragraphs(console,
                     trim(fmt::format("In the words of {}: {} {}", source.provider,
                                      trim(source.description + ' ' + source.failure), source.suggestion)),
                     "  ", Style::Dim);
  }
  if (finding.verification) print_verification(console, *finding.verification);
  if (finding.replacement && !finding.outdated && !finding.refuted())
    console.line("  Apply it: stet review fix " + finding.id, Style::Dim);
  if (!finding.unplaced_reason.empty()) console.line("  Not placed: " + finding.unplaced_reason + ".", Style::Dim);
  console.line();
}

void print_review(const frontend::Invocation& invocation, const review::Review& review, ReviewFormat format,
                  const json::object& more) {
  frontend::Console& console = invocation.console;
  if (format == ReviewFormat::Text) return print_review_text(console, review);
  for (const std::string& failure : review.failures()) console.note(failure, Style::Red);
  if (format == ReviewFormat::Sarif) {
    return console.json(frontend::sarif_of(frontend::diagnostics_of(review), invocation.services.workspace));
  }
  if (format == ReviewFormat::Rdjsonl) return console.raw(frontend::rdjsonl_of(frontend::diagnostics_of(review)));
  json::object object = operations::to_json_object(operations::report_of(review));
  object.insert(more.begin(), more.end());
  console.json(object);
}

void note_context(frontend::Console& console, const review::Plan& plan) {
  for (const std::string& line : context_lines(plan)) console.note(line, Style::Dim);
}

void print_review_plan(const frontend::Invocation& invocation, const review::Plan& plan,
                       const std::vector<review::Assignment>& assignments, bool in_full) {
  frontend::Console& console = invocation.console;
  std::optional<double> dollars = 0;
  for (const review::Assignment& assignment : assignments) {
    if (!assignment.prompts.empty()) {
      dollars = dollars && assignment.dollars ? std::optional(*dollars + *assignment.dollars) : std::nullopt;
    }
  }
  if (review_format(invocation) == ReviewFormat::Json) {
    return console.json(review_plan_json(plan, assignments, dollars));
  }
  console.line("Plan for a review of " + plan.change.title, Style::Bold);
  if (plan.memory.whole_branch) {
    console.line(
        fmt::format("Only what has changed since commit {:.10} is sent. --full sends all.", plan.memory.last->head));
  }
  if (plan.pieces.empty()) console.line("There is nothing to send.");
  for (const std::string& line : plan.pieces.empty() ? std::vector<std::string>{} : context_lines(plan)) {
    console.line(line);
  }
  for (const std::string& omission : review::Review{.skipped = plan.change.skipped}.omissions()) {
    console.line(omission, Style::Dim);
  }
  if (plan.pieces.empty()) return;
  console.line();
  for (const review::Assignment& assignment : assignments) print_assignment(console, assignment, in_full);
  if (assignments.empty()) {
    return console.line("No model is set, so nothing would be sent, and only the built-in checks would run.");
  }
  if (dollars) console.line(fmt::format("Estimated cost: ${:.4f}, before look-ups and the second pass", *dollars));
  if (!in_full) console.line("No reviewer was called. Add --prompts to read each request.", Style::Dim);
}

}  // namespace stet::cli
