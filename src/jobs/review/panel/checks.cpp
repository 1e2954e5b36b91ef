#include "jobs/review/panel/checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/hash.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/outline/outline.h"
#include "core/outline/syntax.h"
#include "core/patch/elision.h"
#include "core/text/diff.h"
#include "jobs/review/place/excerpt.h"

namespace stet::review {
namespace {

/// Enough to make the point; a file of keys would otherwise bury the rest of the review.
constexpr std::size_t kMostOfOneFile = 20;

class FileChecks {
 public:
  FileChecks(const ChangedFile& file, std::vector<Finding>& findings)
      : file_(file), added_(file.diff, false), findings_(findings), first_(findings.size()) {}

  void run() {
    check_secrets();
    const bool in_conflict = check_conflicts();
    if (file_.withheld || file_.diff.is_symlink()) return;
    check_elisions();
    if (!in_conflict) check_syntax();
  }

 private:
  void report(const Excerpt& excerpt, std::string_view part, Source source) {
    if (findings_.size() - first_ == kMostOfOneFile) return;
    source.provider = config::kBuiltin;
    Finding& finding = findings_.emplace_back(Finding{.file = file_.diff.path,
                                                      .severity = source.severity,
                                                      .category = source.category,
                                                      .description = source.description,
                                                      .suggestion = source.suggestion});
    finding.sources.push_back(std::move(source));
    excerpt.anchor(finding, span_of(trim(part), excerpt.text()));
    if (!file_.withheld) return;
    // The lines around it may hold secrets of a kind that no rule knows.
    finding.prefix = std::string(finding.head());
    finding.suffix = std::string(finding.tail());
  }

  [[nodiscard]] bool is_added(std::string_view part) const { return added_.is_changed(span_of(part, added_.text())); }

  /// In a string or a Markdown fence, such a line is only an example.
  bool is_literal(std::string_view line) {
    if (!file_.after) return false;
    if (!whole_) {
      whole_.emplace(*file_.after);
      literals_.emplace(outline::language_of(file_.diff.path, *file_.after), *file_.after);
    }
    const auto span = added_.span_in(*whole_, span_of(trim(line), added_.text()));
    return span && literals_->contain(span->begin);
  }

  void check_secrets() {
    std::size_t last_line = 0;
    for (const Secret& secret : find_secrets(added_.text())) {
      if (!secret.sure || !is_added(secret.text)) continue;
      const std::size_t line = added_.lines_of(span_of(secret.text, added_.text())).value_or(LineRange{}).first;
      const std::size_t before = std::exchange(last_line, line);
      if (line == before || (before > 0 && line == before + 1 && secret.kind == "private key")) continue;
      report(added_, secret.text,
             {.id = "secret-" + hash_hex(secret.text, 6),
              .severity = Severity::Critical,
              .category = "security",
              .description = fmt::format("This line adds a hardcoded secret: {}.", secret.kind),
              .suggestion = "Revoke it, and read its successor from the environment or a secret store."});
    }
  }

  bool check_conflicts() {
    bool found = false;
    bool open = false;
    for (const std::string_view line : git::lines_of(added_.text())) {
      const bool opens = line.starts_with("<<<<<<< ");
      if (!opens && !line.starts_with(">>>>>>> ")) continue;
      // One finding for each conflict. These two lines are how edit formats are documented, not git's.
      if (std::exchange(open, opens) && !opens) continue;
      if (!is_added(line) || trim(line).ends_with(" SEARCH") || trim(line).ends_with(" REPLACE") || is_literal(line)) {
        continue;
      }
      found = true;
      report(added_, line,
             {.id = "conflict-marker",
              .severity = Severity::High,
              .category = "bug",
              .description = "A merge conflict marker was left in the file.",
              .suggestion = "Resolve the conflict and remove its markers."});
    }
    return found;
  }

  void check_elisions() {
    const bool prose = outline::language_of(file_.diff.path).is_prose();
    for (const std::string_view line : git::lines_of(added_.text())) {
      if (!(line.contains("...") || line.contains("…") || line.contains("unchanged")) || !is_added(line)) continue;
      if (patch::elision_of(line) != patch::Elision::Worded || (prose && !trim(line).starts_with("<!--")) ||
          is_literal(line)) {
        continue;
      }
      report(added_, line,
             {.id = "elision",
              .severity = Severity::High,
              .category = "bug",
              .description = "This comment stands for code that was left out, as in a pasted excerpt.",
              .suggestion = "Restore the code that it stands for, and remove the comment."});
    }
  }

  void check_syntax() {
    if (!file_.before || !file_.after) return;
    const outline::Language& language = outline::language_of(file_.diff.path, *file_.after);
    const auto problem = outline::check_syntax(language, *file_.before, diff_lines(*file_.before, *file_.after));
    if (!problem || problem->warning_only) return;
    const Excerpt whole(*file_.after);
    const auto lines = git::lines_of(whole.text());
    std::size_t line = std::min(std::max<std::size_t>(problem->line, 1), lines.size());
    while (line > 0 && is_blank(lines[line - 1])) --line;
    if (line == 0) return;
    report(whole, lines[line - 1],
           {.id = "syntax-error",
            .severity = Severity::High,
            .category = "bug",
            .description = fmt::format("The change brings a syntax error: {}.", redact(problem->message))});
  }

  const ChangedFile& file_;
  Excerpt added_;
  std::optional<Excerpt> whole_;
  std::optional<outline::Literals> literals_;
  std::vector<Finding>& findings_;
  std::size_t first_;
};

}  // namespace

std::vector<Finding> builtin_findings(const std::vector<ChangedFile>& files) {
  std::vector<Finding> findings;
  for (const ChangedFile& file : files) FileChecks(file, findings).run();
  return findings;
}

}  // namespace stet::review
