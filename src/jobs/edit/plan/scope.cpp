#include "jobs/edit/plan/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/base/glob.h"
#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/outline/language.h"
#include "infra/model/models.h"
#include "infra/workspace/workspace.h"
#include "jobs/edit/builtin/literal.h"
#include "jobs/edit/plan/mentions.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/uses.h"

namespace stet::edit {
namespace {

/// A folder of up to this many files is shown to the planner file by file. In a larger one it has to search.
constexpr std::size_t kSmallFolder = 30;
constexpr std::size_t kGuessedHits = 10;

bool is_in_reach(const Request& request, std::string_view name) {
  return request.within.empty() || any_glob_matches(request.within, name);
}

/// Leaves out what is not text, and the knowledge that search finds outside the workspace.
void list_file(const Services& services, const std::string& name, Request& request) {
  if (request.has(name) || !is_in_reach(request, name)) return;
  if (auto file = services.workspace.read(name)) request.files.push_back(*std::move(file));
}

Result<> check_missing_files(const Services& services, const Request& request) {
  const bool mistaken = services.models.main() == nullptr || (std::ranges::none_of(request.files, &Snapshot::exists) &&
                                                              request.within.empty() && presumes_text(request.message));
  for (const auto& file : request.files) {
    // Reading it gives the error, with the name that may have been meant.
    if (mistaken && !file.exists) {
      STET_TRY(services.workspace.read_typed(services.workspace.path_of(file.name).native()));
    }
  }
  return {};
}

Result<> list_mentioned(const Services& services, const FileScope& scope, Request& request) {
  // To the built-in editor, a path in "change X to Y" is text to replace.
  const bool is_literal = services.models.main() == nullptr;
  if (is_literal && (scope.given > 0 || !request.within.empty())) return {};
  auto files = STET_TRY(mentioned_files(services, scope.tree, request));
  const bool lacks_text =
      scope.given == 0 && presumes_text(request.message) && std::ranges::none_of(files, &Snapshot::exists);
  for (Snapshot& file : files) {
    if (lacks_text) {
      // It is a slip of the pen, or else some other project's file, or one that the planner may yet create.
      const auto near = nearest_names(file.name, STET_TRY(scope.tree.names()));
      if (near.empty()) continue;
      return fail(ErrorKind::NotFound, file.name + " does not exist",
                  fmt::format("Did you mean {}? To create it, give it as an argument.", near.front()));
    }
    if (!request.has(file.name) && (file.exists || !is_literal)) request.files.push_back(std::move(file));
  }
  return {};
}

Result<> list_uses(const Services& services, FileScope& scope, Request& request, const Run& run) {
  const auto name = renamed_in(request.message);
  if (!name || !request.only.empty()) return {};
  scope.uses = STET_TRY(uses_of(scope.tree, *name, request, run));
  for (const context::Reference& use : scope.uses) {
    if (scope.is_open) list_file(services, use.file, request);
  }
  std::erase_if(scope.uses,
                [&](const auto& use) { return std::ranges::count(request.files, use.file, &Snapshot::name) == 0; });
  return {};
}

/// Gives whether all files of the request's folders and globs are now listed.
Result<bool> list_folders(const Services& services, const FileScope& scope, Request& request) {
  if (request.within.empty()) return false;
  const auto names = names_in_reach(scope, request);
  const bool needs_all = is_broad(request.message) || is_blank(request.message) || services.models.main() == nullptr;
  if (names.size() > kSmallFolder && !needs_all) return false;
  if (names.size() > limits::kFilesInReply) {
    return fail(ErrorKind::Usage, fmt::format("the request is about all of {} files", names.size()),
                fmt::format("One edit takes at most {}. Name a smaller folder.", limits::kFilesInReply));
  }
  for (const std::string& name : names) list_file(services, name, request);
  return true;
}

/// For "change X to Y" with no file named. Gives whether the files that have X are now listed.
Result<bool> list_holders(const Services& services, const FileScope& scope, Request& request, const Run& run) {
  const auto literal = replaced_everywhere(request.message);
  if (!literal || scope.named > 0) return false;
  auto names = STET_TRY(scope.tree.files_with({literal->find}, run)).front();
  std::erase_if(names, [&](const std::string& name) { return is_built(name, request); });
  if (names.size() > kSmallFolder && services.models.main() != nullptr) return false;
  for (const std::string& name : names) list_file(services, name, request);
  return !request.files.empty();
}

Result<> list_guesses(const Services& services, const FileScope& scope, Request& request, const Run& run) {
  // "The readme" and "the changelog" are files by their names, which search does not weigh.
  const std::string words = to_lower(request.message);
  for (const std::string& name : names_in_reach(scope, request)) {
    const bool is_document = !name.contains('/') && outline::language_of(name).is_prose();
    const std::string stem = to_lower(name.substr(0, name.find('.')));
    if (is_document && !stem.empty() && words.contains(" " + stem)) list_file(services, name, request);
  }
  if (request.files.size() > scope.sure && covers_whole(request.message)) return {};
  const context::Query query{.text = query_of(request), .most = kGuessedHits, .within = request.within};
  for (const context::Hit& hit : STET_TRY(scope.tree.search(query, run))) {
    const std::string& name = hit.chunk.file;
    const bool has_rules = name.ends_with("AGENTS.md") || name.ends_with("CLAUDE.md");
    if (!has_rules && !is_built(name, request)) list_file(services, name, request);
  }
  return {};
}

/// `opened` is how many files the planner has added to the list.
std::size_t count_unread(const FileScope& scope, const Plan& plan, std::size_t opened) {
  const Request& request = plan.request;
  if (!request.within.empty()) return plan.doubt.empty() ? 0 : scope.sure - std::min(scope.sure, request.files.size());
  if (scope.sure > 0 || opened > 0 || !plan.looked_at.empty() || !spans_project(request.message)) return 0;
  const std::size_t all = names_in_reach(scope, request).size();
  return all - std::min(all, plan.confidence && !plan.used_fallback() ? scope.listed : request.files.size());
}

}  // namespace

Result<FileScope> gather_files(const Services& services, Request& request, const Run& run) {
  if (request.files.empty() && request.within.empty() && (!request.on_disk || is_blank(request.message))) {
    return fail(ErrorKind::Usage, "there is no file and no request", "Try: stet edit FILE -m REQUEST.");
  }
  const bool may_grow = request.on_disk && !request.files_are_final;
  FileScope scope{.tree = tree_of(services, request),
                  .given = request.files.size(),
                  .is_open = (may_grow && request.files.empty()) || !request.within.empty()};
  if (may_grow) STET_TRY(list_mentioned(services, scope, request));
  if (request.on_disk) STET_TRY(check_missing_files(services, request));
  scope.named = request.files.size();
  STET_TRY(list_uses(services, scope, request, run));
  const bool is_complete = !scope.is_open || !scope.uses.empty() || STET_TRY(list_folders(services, scope, request)) ||
                           STET_TRY(list_holders(services, scope, request, run));
  scope.sure = request.files.size();
  const bool has_a_start = request.within.empty() && std::ranges::any_of(request.files, &Snapshot::exists);
  if (!is_complete && !has_a_start) STET_TRY(list_guesses(services, scope, request, run));
  scope.listed = request.files.size();
  return scope;
}

std::vector<std::string> names_in_reach(const FileScope& scope, const Request& request) {
  if (!scope.is_open) return {};
  auto names = scope.tree.names().value_or(std::vector<std::string>());
  std::erase_if(names, [&](const std::string& name) { return !is_in_reach(request, name); });
  return names;
}

std::vector<Snapshot> files_to_open(const Services& services, const FileScope& scope, const Request& request,
                                    const std::string& path) {
  if (!scope.is_open || path.empty() || request.has(path)) return {};
  std::vector<std::string> names = names_in_reach(scope, request);
  std::erase_if(names, [&](const std::string& name) { return name != path && !glob_matches("/" + path, name); });
  if (names.empty()) {
    auto made = path.contains('*') ? std::nullopt : new_file(services, path);
    const bool is_short_for_another =
        std::ranges::any_of(request.files, [&](const Snapshot& file) { return file.name.ends_with("/" + path); });
    if (!made || is_short_for_another || !is_in_reach(request, made->name)) return {};
    return {*std::move(made)};
  }
  std::vector<Snapshot> files;
  for (const std::string& name : names) {
    if (auto file = services.workspace.read(name); file && !request.has(name)) files.push_back(*std::move(file));
  }
  return files;
}

Result<> settle_files(const Services& services, const FileScope& scope, Plan& plan) {
  std::vector<fence::Mark> marks = plan.marks;
  for (const Reading& option : plan.options) marks.insert(marks.end(), option.marks.begin(), option.marks.end());
  std::erase_if(marks, std::not_fn(opens));
  // A new file that the request names is all that it asks for, unless the planner says otherwise.
  const std::size_t room = scope.named > 0 && plan.request.within.empty() ? 0 : room_for_files(services);
  // A file with the X of "change X to Y" stays, so that what is left of it can be told.
  const auto literal = replaced_everywhere(plan.request.message);
  std::vector<Snapshot> kept;
  std::size_t bytes = 0;
  for (std::size_t index = 0; Snapshot & file : plan.request.files) {
    const bool is_likely = index < scope.sure || kept.empty() || bytes + file.text.size() <= room;
    const bool stays = marks.empty() ? is_likely : std::ranges::count(marks, file.name, &fence::Mark::file) > 0;
    const bool is_needed = index < scope.named || (index < scope.sure && literal && file.text.contains(literal->find));
    ++index;
    if (!is_needed && !stays) continue;
    bytes += file.text.size();
    kept.push_back(std::move(file));
  }
  const std::size_t opened = plan.request.files.size() - scope.listed;
  plan.request.files = std::move(kept);
  plan.unread_files = count_unread(scope, plan, opened);
  plan.found_files = plan.request.files.size() > scope.given;
  const auto is_astray = [&](const fence::Mark& mark) {
    return std::ranges::count(plan.request.files, mark.file, &Snapshot::name) == 0;
  };
  std::erase_if(plan.marks, is_astray);
  for (Reading& option : plan.options) std::erase_if(option.marks, is_astray);
  if (!plan.request.files.empty() || !plan.actionable()) return {};
  return fail(ErrorKind::Usage, "no file was named, and search found none for this request",
              "Name the file: stet edit FILE -m REQUEST.");
}

}  // namespace stet::edit
