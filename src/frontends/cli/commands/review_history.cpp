#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/cli/preview.h"
#include "frontends/cli/review_view.h"
#include "frontends/operations/reviews.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"
#include "jobs/review/review.h"

namespace stet::cli {
namespace {

Result<frontend::Exit> run_review_list(const frontend::Invocation& invocation) {
  const std::size_t most = STET_TRY(invocation.arguments.count("--limit")).value_or(20);
  const auto reviews = STET_TRY(review::past_reviews(invocation.services, most));
  if (invocation.json) {
    invocation.console.json(to_json(operations::headings_of(reviews)));
    return frontend::Exit::Done;
  }
  if (reviews.empty()) invocation.console.line("This project has no review yet.");
  for (const review::Review& review : reviews) {
    invocation.console.line(fmt::format("{}  {}  {}: {}{}", review.id, iso_time(review.time_ms), review.title,
                                        counted(review.all_findings().size(), "finding"),
                                        review.stopped      ? ", stopped"
                                        : review.complete() ? ""
                                                            : ", incomplete"));
  }
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_review_show(const frontend::Invocation& invocation) {
  const ReviewFormat format = STET_TRY(review_format(invocation));
  review::Review review = STET_TRY(review::past_review(invocation.services, invocation.arguments.text("REVIEW")));
  review::compare_with_work_tree(invocation.services, review);
  print_review(invocation, review, format);
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_review_fix(const frontend::Invocation& invocation) {
  const Services& services = invocation.services;
  const review::Finding finding = STET_TRY(review::past_finding(services, invocation.arguments.text("ID")));
  const Snapshot file = finding.replacement ? STET_TRY(services.workspace.read(finding.file)) : Snapshot{};
  landing::Proposal proposal = STET_TRY(review::propose_fix(services, finding, file));
  const Settled settled = STET_TRY(settle(invocation, std::move(proposal), approval_for(invocation),
                                          "fix " + finding.id + ": " + finding.description));
  if (invocation.json) invocation.console.json(settled.json);
  return settled.exit;
}

Result<frontend::Exit> run_review_feedback(const frontend::Invocation& invocation) {
  using enum review::Verdict;
  const frontend::Arguments& arguments = invocation.arguments;
  if (int{arguments.has("--accept")} + int{arguments.has("--reject")} + int{arguments.has("--clear")} != 1) {
    return fail(ErrorKind::Usage, "feedback needs one verdict", "Give --accept, --reject or --clear.");
  }
  const review::Verdict verdict = arguments.has("--accept") ? Accepted : arguments.has("--reject") ? Rejected : None;
  const review::Finding finding =
      STET_TRY(review::give_feedback(invocation.services, arguments.text("ID"), verdict, arguments.text("--why")));
  if (invocation.json) {
    invocation.console.json(to_json(operations::finding_of(finding)));
  } else {
    invocation.console.line(fmt::format("{} {} ({}).{}",
                                        verdict == Accepted   ? "Accepted"
                                        : verdict == Rejected ? "Rejected"
                                                              : "Took back the verdict on",
                                        finding.id, finding.place(),
                                        verdict == Rejected ? " It stays quiet from now on." : ""));
  }
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_review_learned(const frontend::Invocation& invocation) {
  frontend::Console& console = invocation.console;
  if (invocation.arguments.has("--remove")) {
    const auto lesson = STET_TRY(review::forget_lesson(invocation.services, invocation.arguments.text("--remove")));
    if (invocation.json) console.json(to_json(lesson));
    if (!invocation.json)
      console.line(fmt::format("Removed the reason for {}. The finding stays rejected.", lesson.id));
    return frontend::Exit::Done;
  }
  const auto lessons = STET_TRY(review::lessons(invocation.services));
  if (invocation.json) {
    console.json(to_json(operations::Lessons{lessons}));
    return frontend::Exit::Done;
  }
  if (lessons.empty()) console.line("Nothing yet. `stet review feedback ID --reject --why TEXT` adds a reason.");
  for (const auto& [id, file, finding, why] : lessons) {
    console.line(fmt::format("{}  {}  {}", id, file, shortened(finding, 100)), frontend::Style::Dim);
    console.line("  " + why);
  }
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_review_merge(const frontend::Invocation& invocation) {
  std::vector<Snapshot> files;
  for (const std::string& path : invocation.arguments.all("FILE")) {
    files.push_back({path, STET_TRY(read_text(path, limits::kMessageBytes))});
  }
  const review::Merged merged = STET_TRY(review::merge_files(invocation.services, files, invocation.run));
  if (invocation.json) {
    const auto findings = operations::list_of(merged.findings, operations::finding_of);
    invocation.console.json(json::object{{"findings", to_json(findings)}, {"outvoted", merged.outvoted}});
    return frontend::Exit::Done;
  }
  for (const review::Finding& finding : merged.findings) print_finding(invocation.console, finding);
  invocation.console.line(
      fmt::format("{} from {}.", counted(merged.findings.size(), "finding"), counted(files.size(), "review")));
  for (const std::string& omission : review::Review{.outvoted = merged.outvoted}.omissions()) {
    invocation.console.line(omission);
  }
  return frontend::Exit::Done;
}

}  // namespace

std::vector<frontend::Command> review_history_commands() {
  const frontend::Option id{.names = "ID", .help = "A finding's id, or its start", .required = true};
  return {{.name = "review fix",
           .summary = "Apply a finding's replacement",
           .options = {id,
                       {"-y,--yes", "", "Write it without asking"},
                       {"--dry-run", "", "Show the diff, and write nothing"}},
           .run = run_review_fix},
          {.name = "review feedback",
           .summary = "Say whether a finding was right, which weighs its reviewers from then on",
           .options = {id,
                       {"--accept", "", "It was right"},
                       {"--reject", "", "It was wrong: keep it quiet in later reviews"},
                       {"--why", "TEXT", "With --reject: the reason, which later reviewers are told"},
                       {"--clear", "", "Take back a verdict"}},
           .run = run_review_feedback},
          {.name = "review learned",
           .summary = "List the reasons given for rejecting findings, or remove one",
           .options = {{"--remove", "ID", "Stop telling reviewers this one"}},
           .run = run_review_learned},
          {.name = "review list",
           .summary = "List this project's reviews",
           .options = {{"-n,--limit", "N", "How many (default: 20; 0 for all)"}},
           .run = run_review_list},
          {.name = "review show",
           .summary = "Print an earlier review, in any format",
           .options = {{"REVIEW", "", "Its id (default: the last)"},
                       {"--format", "FORMAT", "text, json, sarif or rdjsonl"}},
           .run = run_review_show,
           .examples = "stet review show --format sarif > stet.sarif"},
          {.name = "review merge",
           .summary = "Merge and rank reviews that were made elsewhere",
           .options = {{"FILE", "", "JSON of {provider, findings}", true, true}},
           .run = run_review_merge,
           .calls_models = true}};
}

}  // namespace stet::cli
