#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "frontends/cli/review_dialogue.h"
#include "frontends/cli/review_view.h"
#include "frontends/operations/failure.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"
#include "jobs/review/review.h"

namespace stet::cli {
namespace {

using ReviewTarget = review::Request::Target;

Result<review::Request> review_request(const frontend::Invocation& invocation, ReviewTarget target) {
  const frontend::Arguments& arguments = invocation.arguments;
  review::Request request{
      .target = target,
      .base = arguments.text("BASE"),
      .repository = arguments.text("--repo"),
      .instructions = join(arguments.all("--instructions"), "\n"),
      .architecture = !arguments.has("--no-architecture"),
      .auto_context = !arguments.has("--no-auto-context"),
      .verify = !arguments.has("--no-verify"),
      .samples = STET_TRY(arguments.count("--samples")).value_or(1),
      // The planner's answers are new instructions.
      .full = arguments.has("--full") || (arguments.has("--interactive") && !arguments.has("--no-planning"))};
  if (target == ReviewTarget::Diff) request.diff = STET_TRY(read_text(arguments.text("FILE")));
  if (target == ReviewTarget::PullRequest) request.pull = STET_TRY(arguments.count("N")).value_or(0);
  for (const std::string& path : arguments.all("--context")) {
    request.context_files.push_back(STET_TRY(invocation.services.workspace.read_typed(path)));
  }
  return request;
}

Result<std::optional<review::Severity>> failing_severity(const std::string& name) {
  const auto severity = review::severity_named(name);
  if (severity || name.empty() || name == "none") return severity;
  return fail(ErrorKind::Usage, fmt::format("there is no severity \"{}\"", name),
              "Use low, medium, high, critical or none.");
}

Result<> plan_if_asked(const frontend::Invocation& invocation, review::Plan& plan) {
  if (!invocation.arguments.has("--interactive") || invocation.arguments.has("--no-planning")) return {};
  if (plan.change.config.planning.enabled == false) {
    invocation.run.notice("Planning is skipped: `planning.enabled` is false.");
  } else if (!invocation.console.interactive()) {
    invocation.run.notice("Planning is skipped: --interactive needs a terminal.");
  } else {
    return plan_with_user(invocation, plan);
  }
  return {};
}

std::vector<std::string> save_review_reports(const frontend::Invocation& invocation, const review::Plan& plan,
                                             const review::Review& review) {
  if (plan.all_files().empty() || invocation.arguments.has("--no-reports")) return {};
  auto paths = review::write_reports(invocation.services, plan, review);
  if (!paths) invocation.run.warn("The reports were not written: " + paths.error().message);
  return std::move(paths).value_or(std::vector<std::string>{});
}

json::object posted_json(const review::Posted& posted) {
  return {{"posted", posted.posted},
          {"url", posted.url},
          {"inline", posted.inline_comments},
          {"inBody", posted.in_body},
          {"repeats", posted.repeats}};
}

std::string posted_sentence(const review::Posted& posted) {
  if (!posted.posted) return "Nothing was posted, since there is nothing new.";
  return fmt::format("Posted {} on lines and {} in the body: {}", counted(posted.inline_comments, "finding"),
                     posted.in_body, posted.url);
}

/// Writes, posts and prints. A review is shown even if it could not be posted.
Result<> deliver_review(const frontend::Invocation& invocation, const review::Plan& plan, const review::Review& review,
                        ReviewFormat format) {
  const auto reports = save_review_reports(invocation, plan, review);
  json::object more{{"reports", json_array(reports)}};
  std::optional<Result<review::Posted>> posted;
  if (invocation.arguments.has("--post") && !review.stopped) {
    posted = review::post_review(plan, review);
    more["post"] = *posted ? posted_json(**posted) : to_json(operations::error_body_of(posted->error()));
  }
  print_review(invocation, review, format, more);
  if (!reports.empty()) invocation.run.notice("Report: " + reports.back());
  if (posted) invocation.run.notice(posted_sentence(STET_TRY(*posted)));
  return {};
}

Result<frontend::Exit> run_review_of(const frontend::Invocation& invocation, ReviewTarget target) {
  const frontend::Arguments& arguments = invocation.arguments;
  const ReviewFormat format = STET_TRY(review_format(invocation));
  auto failing = STET_TRY(failing_severity(arguments.text("--fail-on")));
  const review::Request request = STET_TRY(review_request(invocation, target));
  review::Plan plan = STET_TRY(review::plan_review(invocation.services, request, invocation.run));
  if (!arguments.has("--fail-on")) failing = review::severity_named(plan.change.config.review.fail_on);
  STET_TRY(plan_if_asked(invocation, plan));
  if (arguments.has("--plan-only") || arguments.has("--prompts")) {
    print_review_plan(invocation, plan, STET_TRY(review::assignments_of(invocation.services, plan)),
                      arguments.has("--prompts"));
    return frontend::Exit::Done;
  }
  if (arguments.has("--post")) STET_TRY(plan.change.github->check_can_post());
  const review::Review review = STET_TRY(review::run_review(invocation.services, plan, invocation.run));
  if (const Result<> delivered = deliver_review(invocation, plan, review, format); !delivered) {
    invocation.console.error(delivered.error());
    return frontend::exit_for(delivered.error().kind);
  }
  if (review.stopped) return frontend::Exit::Interrupted;
  if (!review.complete()) return frontend::Exit::NoModel;
  const bool fails = failing && std::ranges::any_of(review.all_findings(), [&](const review::Finding* finding) {
                       return finding->severity >= *failing;
                     });
  return fails ? frontend::Exit::Refused : frontend::Exit::Done;
}

frontend::Command review_command_for(ReviewTarget target, std::string name, std::string summary,
                                     std::vector<frontend::Option> options, std::string examples) {
  options.insert(options.end(),
                 {{"--instructions", "TEXT", "Tell the reviewers what to look at", true},
                  {"--context", "FILE", "Show the reviewers this file too", true},
                  {"--no-architecture", "", "Leave out the architecture document"},
                  {"--no-auto-context", "", "Leave out docs by change type, related tests and search hits"},
                  {"--no-verify", "", "Skip the second pass, which tries to refute each finding"},
                  {"--samples", "N", "Ask each provider N times, as N reviewers"},
                  {"--interactive", "", "Answer a planner's questions first; needs a terminal"},
                  {"--no-planning", "", "Skip those questions"},
                  {"--plan-only", "", "Show what would be sent and what it would cost, and call no reviewer"},
                  {"--prompts", "", "As --plan-only, with each request word for word"},
                  {"--format", "FORMAT", "text, json, sarif or rdjsonl"},
                  {"--fail-on", "SEVERITY", "Exit with 1 on a finding this severe: low, medium, high or critical"},
                  {"--no-reports", "", "Write no Markdown files to reviews/"}});
  return {.name = std::move(name),
          .summary = std::move(summary),
          .options = std::move(options),
          .run = [target](const frontend::Invocation& invocation) { return run_review_of(invocation, target); },
          .calls_models = true,
          .examples = std::move(examples)};
}

}  // namespace

std::vector<frontend::Command> review_commands() {
  using enum review::Request::Target;
  const frontend::Option full{"--full", "", "Send all of it again, not only what has changed since its last review"};
  return {
      review_command_for(Uncommitted, "review", "Have a panel of models review your uncommitted work", {},
                         "stet review\nstet review branch main --instructions \"Focus on error handling\""),
      review_command_for(Branch, "review branch", "Review the commits since this branch left BASE",
                         {{.names = "BASE", .help = "A branch, a tag or a commit", .required = true}, full},
                         "stet review branch main --plan-only"),
      review_command_for(Staged, "review staged", "Review what is staged for the next commit", {},
                         "stet review staged --fail-on high"),
      review_command_for(Diff, "review diff", "Review a patch",
                         {{.names = "FILE", .help = "A unified diff, or - for standard input", .required = true}},
                         "git show HEAD | stet review diff -"),
      review_command_for(PullRequest, "review pr", "Review a pull request on GitHub",
                         {{.names = "N", .help = "Its number", .required = true},
                          {"--post", "", "Leave the review on the pull request; needs GITHUB_TOKEN"},
                          {"--repo", "OWNER/NAME", "The repository (default: GITHUB_REPOSITORY, or the remote origin)"},
                          full},
                         "stet review pr 12 --post")};
}

}  // namespace stet::cli
