#include "jobs/review/publish/reports.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"
#include "jobs/review/publish/markdown.h"

namespace stet::review {
namespace {

std::string report_path(const std::string& folder, std::string whose, std::int64_t time_ms) {
  for (char& c : whose) c = is_alnum(c) || c == '-' || c == '.' ? c : '_';
  return fmt::format("{}/review-{}-{}.md", folder, whose,
                     replace_all(replace_all(iso_time(time_ms), "-", ""), ":", ""));
}

}  // namespace

Result<std::vector<std::string>> write_reports(const Services& services, const Plan& plan, const Review& review) {
  const workspace::Workspace& workspace = services.workspace;
  const std::string folder = STET_TRY(workspace.confine(plan.change.config.review.output_folder));
  const auto is_taken = [&](const std::string& name) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(workspace.path_of(name), ignored));
  };
  // Only the reports are named, since the project may keep files of its own in such a folder.
  if (!is_taken(folder + "/.gitignore")) {
    STET_TRY(replace_file(workspace.path_of(folder + "/.gitignore"), "/review-*Z.md\n/.gitignore\n"));
  }

  std::int64_t time_ms = review.time_ms;
  while (is_taken(report_path(folder, "merged", time_ms))) time_ms += 1000;
  std::vector<std::string> paths;
  const auto write = [&](const std::string& whose, const std::string& text) {
    return replace_file(workspace.path_of(paths.emplace_back(report_path(folder, whose, time_ms))), text);
  };
  for (const ReviewerResult& reviewer : review.reviewers) {
    if (reviewer.name != config::kBuiltin) STET_TRY(write(reviewer.name, reviewer_report(review, reviewer)));
  }
  STET_TRY(write("merged", merged_report(review)));
  return paths;
}

}  // namespace stet::review
