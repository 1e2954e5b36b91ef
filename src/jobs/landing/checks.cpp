#include "jobs/landing/checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/glob.h"
#include "core/base/limits.h"
#include "core/outline/document_rules.h"
#include "core/outline/syntax.h"
#include "core/text/notebook/cell_edits.h"
#include "core/text/notebook/cell_text.h"
#include "core/text/reencoding.h"
#include "infra/config/config.h"
#include "infra/workspace/workspace.h"

namespace stet::landing {
namespace {

outline::DocumentRules rules_for(const config::Config& config, std::string_view file) {
  outline::DocumentRules rules;
  for (const config::DocumentRule& rule : config.documents) {
    if (!rule.files.empty() && !any_glob_matches(rule.files, file)) continue;
    rules.required_sections.insert(rules.required_sections.end(), rule.required_sections.begin(),
                                   rule.required_sections.end());
    rules.no_skipped_levels |= rule.no_skipped_levels;
    rules.no_broken_links |= rule.no_broken_links;
  }
  return rules;
}

std::optional<patch::Refusal> storage_refusal(const Services& services, const FileChange& file) {
  const Snapshot& before = *file.before;
  if (file.changes.map(before.text.size(), Side::After) > limits::kFileBytes) {
    return patch::Refusal{0, file.name, patch::RefusalCode::TooLarge,
                          fmt::format("the file would pass the limit of {} MiB", limits::kFileBytes / limits::kMiB),
                          "Split it."};
  }
  // If the file has moved on since a recalled text was read, the commit decides.
  const auto again =
      before.storage.is_recalled ? services.workspace.read_again(before).value_or(Snapshot()) : Snapshot();
  if (before.storage.is_recalled && again.text != before.text) return std::nullopt;
  const Snapshot& stored = before.storage.is_recalled ? again : before;
  // Plain UTF-8 takes any text, so the whole file need not be made to see that.
  const auto is_text = [](const Splice& splice) { return check_is_text(splice.text).has_value(); };
  const bool is_plain = !stored.storage.bytes && !stored.storage.is_notebook && stored.storage.encoding.name == "utf-8";
  if (is_plain && std::ranges::all_of(file.changes.splices(), is_text)) return std::nullopt;
  const auto whole = bytes_after(stored, file.changes);
  if (whole) return std::nullopt;
  const auto code =
      notebook::is_notebook_name(before.name) ? patch::RefusalCode::Malformed : patch::RefusalCode::Encoding;
  return patch::Refusal{0, file.name, code, "the file " + whole.error().message, whole.error().hint};
}

std::optional<patch::Refusal> notebook_refusal(const FileChange& file) {
  const Snapshot& before = *file.before;
  if (!notebook::is_notebook_name(before.name) || notebook::is_shown_as_json(before.text)) return std::nullopt;
  auto mistake = notebook::mistake_in(before.text, file.changes);
  if (!mistake) return std::nullopt;
  return patch::Refusal{
      0, file.name, patch::RefusalCode::SyntaxError, *std::move(mistake),
      fmt::format("{} If it is right as it is, turn the checks off (--no-check).", notebook::kHowToEdit)};
}

std::vector<outline::Problem> problems_of(const config::Config& config, const FileChange& file) {
  const std::string& before = file.before->text;
  const outline::Language& language = outline::language_of(file.name, before);
  auto problems = outline::check_document(rules_for(config, file.name), language, before, file.changes);
  if (auto broken = outline::check_syntax(language, before, file.changes)) problems.push_back(std::move(*broken));
  return problems;
}

patch::RefusalCode refusal_code(outline::ProblemKind kind) {
  switch (kind) {
    case outline::ProblemKind::RequiredSection:
      return patch::RefusalCode::RequiredSection;
    case outline::ProblemKind::SkippedLevel:
      return patch::RefusalCode::SkippedLevel;
    case outline::ProblemKind::BrokenLink:
      return patch::RefusalCode::BrokenLink;
    case outline::ProblemKind::SyntaxError:
    case outline::ProblemKind::SyntaxUnchecked:
      return patch::RefusalCode::SyntaxError;
  }
  std::unreachable();
}

}  // namespace

Checked run_checks(const Services& services, const Proposal& proposal, const Accepted& accepted) {
  Checked checked;
  for (const FileChange& file : file_changes(proposal, accepted)) {
    if (!file.exists) continue;
    if (auto refusal = storage_refusal(services, file)) {
      checked.refusals.push_back(std::move(*refusal));
      continue;
    }
    if (!proposal.intent.check) continue;
    if (auto refusal = notebook_refusal(file)) {
      checked.refusals.push_back(std::move(*refusal));
      continue;
    }
    for (const outline::Problem& problem : problems_of(services.config, file)) {
      const std::string message = problem.line == 0 ? problem.message
                                                    : fmt::format("{} on line {} of the result: {}", problem.message,
                                                                  problem.line, problem.line_text);
      if (problem.warning_only) {
        const bool is_a_link = problem.kind == outline::ProblemKind::BrokenLink;
        checked.warnings.push_back(
            fmt::format("{}{}: {}", file.name, is_a_link ? "" : " may no longer parse", message));
      } else {
        checked.refusals.push_back(
            {0, file.name, refusal_code(problem.kind), message,
             "Correct the new text. If it is right as it is, turn the checks off (--no-check)."});
      }
    }
  }
  return checked;
}

}  // namespace stet::landing
