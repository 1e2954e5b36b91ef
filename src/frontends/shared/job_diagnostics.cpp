#include "frontends/shared/job_diagnostics.h"

#include <fmt/format.h>

#include <array>

#include "core/base/strings.h"
#include "core/text/offsets.h"

namespace stet::frontend {
namespace {

/// The position just after `text`, which starts a line.
Position position_after(std::string_view text, std::size_t line) {
  text.remove_prefix(text.rfind('\n') + 1);
  return {line, text.size() + 1, Utf16Map(text).to_utf16(text.size()).value + 1};
}

Diagnostic finding_diagnostic(const review::Finding& finding, std::string fingerprint) {
  using Level = Diagnostic::Level;
  Diagnostic diagnostic{.file = finding.file,
                        .level = finding.severity >= review::Severity::High     ? Level::Error
                                 : finding.severity == review::Severity::Medium ? Level::Warning
                                                                                : Level::Note,
                        .rule = "review/" + finding.category,
                        .rule_help = fmt::format("A reviewer's finding in the category \"{}\".", finding.category),
                        .message = finding.description,
                        .fingerprint = std::move(fingerprint)};
  for (const std::string& more :
       {finding.failure, finding.suggestion, finding.verification ? finding.verification->sentence() : ""}) {
    if (!more.empty()) diagnostic.message += ' ' + more;
  }
  if (!finding.placed() || finding.removed) {
    // It has no line in the new file, and a wrong one would be worse than none.
    diagnostic.start.line = diagnostic.end.line = 0;
    diagnostic.message.insert(
        0, finding.removed ? fmt::format("On removed line {}: ", finding.lines.first) : "Not placed: ");
  } else if (finding.deletes()) {
    diagnostic.start = position_after("", finding.lines.first);
    diagnostic.end = position_after("", finding.lines.last + 1);
    diagnostic.replacement = "";
  } else if (finding.holds_secret) {
    diagnostic.start.line = finding.lines.first;
    diagnostic.end.line = finding.lines.last;
  } else {
    diagnostic.start = position_after(finding.head(), finding.lines.first);
    diagnostic.end = position_after(std::string(finding.head()) + finding.quote, finding.lines.last);
    diagnostic.replacement = finding.replacement;
  }
  return diagnostic;
}

}  // namespace

DiagnosticReport diagnostics_of(const review::Review& review) {
  DiagnosticReport report{.tool = "stet review", .failures = review.failures(), .complete = review.complete()};
  const auto findings = review.all_findings();
  const auto fingerprints = review::fingerprints_of(findings);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    report.diagnostics.push_back(finding_diagnostic(*findings[i], fingerprints[i]));
  }
  report.notes = review.scope(10);
  for (const review::Finding& finding : review.refuted) {
    report.notes.push_back(
        fmt::format("{}: {} {}", finding.place(), finding.description, finding.verification->sentence()));
  }
  return report;
}

std::vector<Diagnostic> diagnostics_of(const Snapshot& note, const std::vector<gadfly::Annotation>& annotations) {
  constexpr std::array kLevels = {Diagnostic::Level::Note, Diagnostic::Level::Warning, Diagnostic::Level::Error};
  const LineIndex lines(note.text);
  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(annotations.size());
  for (const gadfly::Annotation& annotation : annotations) {
    const auto& related = annotation.related;
    diagnostics.push_back(
        {.file = note.name,
         .start = position_of(note.text, lines, annotation.span.begin),
         .end = position_of(note.text, lines, annotation.span.end),
         .level = kLevels.at(static_cast<std::size_t>(annotation.severity)),
         .rule = annotation.rule_id,
         .rule_help = annotation.rule,
         .message = annotation.message() + (related ? " " + related->shown(lines.line_of(related->span.begin)) : ""),
         .fingerprint = annotation.id});
  }
  return diagnostics;
}

}  // namespace stet::frontend
