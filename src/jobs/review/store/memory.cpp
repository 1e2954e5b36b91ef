#include "jobs/review/store/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/embedded.h"
#include "core/base/hash.h"
#include "core/base/strings.h"
#include "infra/model/models.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"

namespace stet::review {
namespace {

void add_templates(const config::Config& config, std::vector<std::string>& parts) {
  for (const std::string_view name : embedded_names("prompts/review/")) parts.emplace_back(*embedded_file(name));
  for (const auto& [provider, source] : config.review.templates) parts.push_back(provider + '\n' + source.text);
  for (const auto& [name, source] : config.templates) {
    if (name.starts_with("review/")) parts.push_back(name + '\n' + source.text);
  }
  std::set<std::string> own;
  std::error_code error;
  for (fs::directory_iterator file(config.prompt_folder / "review", error);
       !config.prompt_folder.empty() && !error && file != end(file); file.increment(error)) {
    own.insert(file->path().filename().string() + '\n' + read_text(file->path()).value_or(""));
  }
  parts.insert(parts.end(), own.begin(), own.end());
}

/// A hash of all besides the code that decides what a review finds.
std::string setup_of(const Services& services, const Request& request, const config::Config& config) {
  std::vector<std::string> parts{
      config.review.instructions, request.instructions, config.merge.strategy,
      fmt::format("{} {} {} {}", request.samples, request.verify, request.architecture, request.auto_context)};
  for (const Snapshot& file : request.context_files) parts.push_back(file.text);
  for (const model::Model* reviewer : services.models.enabled()) parts.push_back(reviewer->info().label());
  add_templates(config, parts);
  return hash_hex(join(parts, "\n\f"));
}

/// A branch's name may have been used before, for other work or for work that is merged by now.
bool continues(const Change& change, const Memory& memory) {
  const Review& last = *memory.last;
  const auto is_in = [&](const std::string& commit) {
    return change.repository->merge_base(last.head, commit) == last.head;
  };
  if (is_in(change.base)) return false;
  return is_in(change.head) ||
         (!memory.branch.empty() && std::ranges::find_first_of(change.touched, last.files) != change.touched.end());
}

bool covers_the_rest(const Review& last, const std::string& setup) {
  return last.setup == setup && last.complete() &&
         std::ranges::none_of(last.reviewers,
                              [](const ReviewerResult& reviewer) { return reviewer.error.has_value(); });
}

/// A file that the base has changed meanwhile is sent as on a first review, so that no one else's work is in its diff.
Result<> narrow(const Services& services, Memory& memory, Change& change) {
  const Review& last = *memory.last;
  std::set<std::string> sent_whole;
  if (last.base != change.base) {
    for (const git::FileDiff& diff : STET_TRY(change.repository->diff_commits(last.base, change.base))) {
      if (fs::path(diff.path).filename() == "AGENTS.md") return {};  // Other rules are other instructions.
      sent_whole.insert({diff.path, diff.old_path});
    }
  }
  for (const Skipped& skipped : last.skipped) sent_whole.insert(skipped.file);
  auto diffs = memory.since_last;
  std::erase_if(diffs, [&](const git::FileDiff& diff) { return sent_whole.contains(diff.path); });
  for (const ChangedFile& file : change.files) {
    if (sent_whole.contains(file.diff.path)) diffs.push_back(file.diff);
  }
  auto files = STET_TRY(changed_files(services, change, std::move(diffs)));
  memory.whole_branch = std::exchange(change.files, std::move(files));
  return {};
}

}  // namespace

Memory read_memory(const Services& services, const Request& request) {
  Memory memory;
  if (request.target == Request::Target::PullRequest) {
    memory.series = fmt::format("pull {} {}", request.pull, request.repository);
  } else if (request.target == Request::Target::Branch) {
    const auto repository = git::Repository::open(services.workspace.root());
    memory.branch = repository ? repository->branch() : "";
    memory.series = fmt::format("branch {} {}", memory.branch, request.base);
  }
  const auto archive = Archive::open(services);
  if (!archive) return memory;
  memory.judgements = archive->judgements().value_or(std::vector<Judgement>{});
  if (!memory.series.empty()) memory.last = archive->last_of(memory.series).value_or(std::nullopt);
  return memory;
}

Result<Memory> apply_memory(const Services& services, const Request& request, Memory memory, Change& change) {
  if (change.github) memory.branch = change.target_ref;
  if (!memory.series.empty()) memory.setup = setup_of(services, request, change.config);
  const bool has_commits = change.new_tree.kind == Change::Tree::Kind::Git;
  if (memory.last && !(has_commits && continues(change, memory))) memory.last.reset();
  if (memory.last) {
    // The commit may be gone, after a forced push.
    if (auto since = change.repository->diff_commits(memory.last->head, change.head)) {
      memory.since_last = *std::move(since);
    } else {
      memory.last.reset();
    }
  }
  if (memory.last && !request.full && covers_the_rest(*memory.last, memory.setup)) {
    STET_TRY(narrow(services, memory, change));
  }
  memory.lessons = lessons_for(change, memory.judgements);
  return memory;
}

}  // namespace stet::review
