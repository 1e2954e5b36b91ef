// A file as a past review saw it. Only the diff is stored, so the rest comes from git.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/git/repository.h"
#include "infra/system/declared_encoding.h"
#include "infra/workspace/workspace.h"
#include "jobs/review/store/history.h"

namespace stet::review {
namespace {

std::optional<std::string> redacted_at(const Services& services, const std::string& commit, const std::string& path) {
  const workspace::Workspace& workspace = services.workspace;
  const auto repository = git::Repository::open(workspace.root(), {}, workspace.named_encoding());
  if (!repository) return std::nullopt;
  const auto bytes = repository->read_at(commit, {path}).value_or(git::Repository::Contents(1)).front();
  if (!bytes) return std::nullopt;
  const auto copy = snapshot_of_copy(workspace.path_of(path), *bytes, workspace.named_encoding());
  return copy ? std::optional(redact(copy->text)) : std::nullopt;
}

std::optional<std::string> text_under_review(const Services& services, const Review& review,
                                             const git::FileDiff& file) {
  if (file.status == git::FileDiff::Status::Added) return git::text_after(file, "");
  if (!review.base.empty() && review.head.empty()) {
    return redacted_at(services, review.base, file.old_path).and_then([&](const std::string& before) {
      return git::text_after(file, before);
    });
  }
  if (!review.head.empty()) {
    const auto after = redacted_at(services, review.head, file.path);
    return after && git::text_before(file, *after) ? after : std::nullopt;
  }
  // A patch may or may not have been applied here.
  const auto here = landing::read_visible(services, file.path);
  if (!here) return std::nullopt;
  const std::string text = redact(here->text);
  return git::text_before(file, text) ? text : git::text_after(file, text);
}

}  // namespace

Result<std::string> reviewed_text(const Services& services, const Review& review, const std::string& path) {
  const auto files = STET_TRY(git::parse_diff(review.diff));
  const auto changed = std::ranges::find(files, path, &git::FileDiff::path);
  if (changed == files.end()) STET_TRY(landing::visible_name(services, path));
  auto text = text_under_review(services, review,
                                changed == files.end() ? git::FileDiff{.path = path, .old_path = path} : *changed);
  if (text) return *std::move(text);
  return fail(ErrorKind::NotFound, fmt::format("the rest of {} as it was reviewed is not here", shortened(path, 200)));
}

}  // namespace stet::review
