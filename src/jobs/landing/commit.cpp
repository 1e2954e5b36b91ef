#include "jobs/landing/commit.h"

#include <fmt/format.h>

#include <map>
#include <memory>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "infra/system/environment.h"
#include "infra/workspace/journal.h"
#include "infra/workspace/workspace.h"

namespace stet::landing {
namespace {

using workspace::Content;
using workspace::FileWrite;

Content content_of(const Snapshot& file) { return file.exists ? Content(file.bytes()) : std::nullopt; }

Result<Content> content_after(const Snapshot& file, const ChangeSet& changes) {
  auto bytes = bytes_after(file, changes);
  if (!bytes) return std::unexpected(about(file.name, bytes.error()));
  return std::move(*bytes);
}

Result<std::vector<FileWrite>> writes_for(const workspace::Workspace& workspace,
                                          const std::vector<FileOutcome>& outcomes) {
  // By path, since one file may be renamed to the name that another gives up.
  std::map<fs::path, FileWrite> by_path;
  for (const FileOutcome& outcome : outcomes) {
    by_path[workspace.path_of(outcome.before->name)].before = content_of(*outcome.before);
  }
  for (const FileOutcome& outcome : outcomes) {
    if (!outcome.after.exists) continue;
    FileWrite& write = by_path[workspace.path_of(outcome.after.name)];
    const bool renamed = outcome.after.name != outcome.before->name;
    if (write.after || (renamed && !write.before && workspace::mode_of(workspace.path_of(outcome.after.name)))) {
      return fail(ErrorKind::Refused, fmt::format("{} already exists", outcome.after.name),
                  "Nothing was written. Choose another name.");
    }
    write.after = STET_TRY(content_after(*outcome.before, outcome.changes));
    write.mode = workspace::mode_of(workspace.path_of(outcome.before->name));
  }
  std::vector<FileWrite> writes;
  for (auto& [path, write] : by_path) {
    write.path = path;
    if (write.before != write.after) writes.push_back(std::move(write));
  }
  return writes;
}

Result<Destination> open_files(const Services& services, const std::vector<Snapshot>& bases, std::string_view summary,
                               std::vector<std::string>& notices) {
  auto journal = std::make_shared<workspace::Journal>(
      STET_TRY(workspace::Journal::open(services.store, services.workspace.root())));
  std::vector<fs::path> paths;
  paths.reserve(bases.size());
  for (const Snapshot& base : bases) paths.push_back(services.workspace.path_of(base.name));
  STET_TRY(journal->lock(paths));
  Destination files;
  for (const Snapshot& base : bases) files.current.push_back(STET_TRY(services.workspace.read_again(base)));
  files.write = [&services, journal, summary, &notices](const Proposal& proposal,
                                                        const Accepted& accepted) -> Result<std::string> {
    auto writes = STET_TRY(writes_for(services.workspace, outcomes_of(proposal, accepted)));
    if (writes.empty()) return "";
    std::string id = random_hex(10);
    const std::string_view first_line = trim(summary).substr(0, trim(summary).find_first_of("\r\n"));
    notices = STET_TRY(journal->write({id, now_ms(), shortened(first_line, 200)}, std::move(writes)));
    return id;
  };
  return files;
}

}  // namespace

Result<Landed> commit(const Services& services, Proposal proposal, Accepted accepted, std::string_view summary,
                      const Reconsider& reconsider) {
  std::vector<std::string> notices;
  const auto open = [&](const Proposal& latest) { return open_files(services, latest.bases, summary, notices); };
  Landed landed = STET_TRY(land(services, std::move(proposal), std::move(accepted), open, reconsider));
  landed.proposal.notices.insert(landed.proposal.notices.end(), notices.begin(), notices.end());
  return landed;
}

Result<std::vector<std::string>> save(const Services& services, const Snapshot& base, const std::string& text) {
  if (text.size() > limits::kFileBytes) {
    return fail(ErrorKind::Limit,
                fmt::format("{} would pass the limit of {} MiB", base.name, limits::kFileBytes / limits::kMiB),
                "Split it.");
  }
  FileWrite write{services.workspace.path_of(base.name), content_of(base)};
  write.after = STET_TRY(content_after(base, diff_lines(base.text, text)));
  auto journal = STET_TRY(workspace::Journal::open(services.store, services.workspace.root()));
  STET_TRY(journal.lock({&write.path, 1}));
  if (STET_TRY(workspace::content_of(write.path)) != write.before) {
    return fail(ErrorKind::Stale, fmt::format("{} has changed on disk", base.name),
                "Read it again, and merge the two.");
  }
  if (write.before == write.after) return std::vector<std::string>();
  return journal.write({{}, now_ms(), "save " + base.name}, {std::move(write)});
}

}  // namespace stet::landing
