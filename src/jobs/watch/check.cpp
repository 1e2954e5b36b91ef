#include "jobs/watch/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/base/strings.h"
#include "core/fence/locks.h"
#include "core/text/lines.h"
#include "jobs/watch/file_table.h"
#include "jobs/watch/rulings.h"

namespace stet::watch {
namespace {

class Checker {
 public:
  Checker(const workspace::Workspace& workspace, const git::Repository& repository, const CheckRequest& request)
      : workspace_(workspace),
        repository_(repository),
        request_(request),
        is_of_work_tree_(!request.is_staged && request.base.empty()) {}

  Result<CheckReport> run() {
    // Few are held in memory at a time.
    constexpr std::size_t kFilesAtOnce = 500;
    const std::string head = STET_TRY(repository_.head());
    const std::string base = request_.base.empty() ? head : STET_TRY(repository_.merge_base(request_.base, "HEAD"));
    const auto changed = STET_TRY(is_of_work_tree_     ? repository_.blobs_touched(base)
                                  : request_.is_staged ? repository_.blobs_staged(base)
                                                       : repository_.blobs_changed(base, head));
    const Terms terms{.locks = STET_TRY(binding_locks(base, changed)), .may_lift_comments = true};
    // A merge that is being committed brings in what the other side has committed already.
    const std::string merged = request_.base.empty() ? repository_.resolve("MERGE_HEAD").value_or(base) : base;
    const History history{&repository_, base, merged, {base, merged}};
    for (std::size_t from = 0; from < changed.size(); from += kFilesAtOnce) {
      std::vector<Case> cases =
          STET_TRY(cases_of(std::span(changed).subspan(from, std::min(kFilesAtOnce, changed.size() - from))));
      std::erase_if(cases, [](const Case& each) { return is_lock_file(each.rewrite.name); });
      STET_TRY(rule_on(cases, workspace_, history, terms));
      add_findings(cases, &landing::Judgement::lifted, report_.removed_locks);
      if (request_.is_strict) STET_TRY(rule_on(cases, workspace_, history, {terms.locks}));
      add_findings(cases, &landing::Judgement::breaches, report_.breaches);
      for (const Case& each : cases)
        report_.notices.insert(report_.notices.end(), each.judgement.notices.begin(), each.judgement.notices.end());
    }
    report_.ok = report_.breaches.empty() && (!request_.is_strict || report_.removed_locks.empty());
    return std::move(report_);
  }

 private:
  static void add_findings(const std::vector<Case>& cases, std::vector<landing::Breach> landing::Judgement::* kind,
                           std::vector<Finding>& findings) {
    for (const Case& each : cases) {
      for (const landing::Breach& breach : each.judgement.*kind)
        findings.push_back({each.rewrite.name, breach.line, breach.reason});
    }
  }

  Result<std::vector<Case>> cases_of(std::span<const git::ChangedBlob> files) {
    std::vector<std::string> ids;
    for (const git::ChangedBlob& file : files)
      ids.insert(ids.end(), {file.old_blob, is_of_work_tree_ ? "" : file.blob});
    auto contents = STET_TRY(repository_.read(ids));
    // A file that is too large to read is judged as binary data that stands for it.
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (!contents[i] && !ids[i].empty()) contents[i] = std::string(4, '\0') + ids[i];
    }
    std::vector<Case> cases;
    cases.reserve(files.size());
    for (std::size_t i = 0; i < files.size(); ++i)
      cases.push_back({{files[i].path, std::move(contents[2 * i]), std::move(contents[2 * i + 1])}});
    if (is_of_work_tree_) STET_TRY(read_work_tree(files, cases));
    return cases;
  }

  /// What git's filters and line ends alone make different is no change.
  Result<> read_work_tree(std::span<const git::ChangedBlob> files, std::vector<Case>& cases) const {
    std::vector<std::string> names;
    for (Case& each : cases) {
      const fs::path path = workspace_.path_of(each.rewrite.name);
      if (!stamp_of(path).is_file()) continue;
      const workspace::Content bytes = workspace::content_of(path).value_or(std::string(4, '\0'));
      const auto target = workspace::link_target(bytes);
      each.rewrite.after = target ? std::string(*target) : bytes;
      each.is_on_disk = !target;
      if (each.is_on_disk && each.rewrite.before && each.rewrite.before != each.rewrite.after)
        names.push_back(each.rewrite.name);
    }
    const auto raw = STET_TRY(repository_.ids_of(names, git::Repository::Filters::Off));
    const auto stored = STET_TRY(repository_.ids_of(names, git::Repository::Filters::On));
    for (std::size_t i = 0, named = 0; named < names.size(); ++i) {
      auto& [name, before, after] = cases[i].rewrite;
      if (name != names[named]) continue;
      if (stored[named] == files[i].old_blob) {
        before = after;
      } else if (stored[named] != raw[named]) {
        before = STET_TRY(repository_.read_filtered(files[i].old_blob, name));
        if (!after->contains('\0'))
          std::tie(before, after) = std::pair(with_endings(*before, "\n"), with_endings(*after, "\n"));
      }
      ++named;
    }
    return {};
  }

  /// Those of the base, less what the change removes unless it is strict.
  Result<LockTexts> binding_locks(const std::string& base, const std::vector<git::ChangedBlob>& changed) {
    std::set<std::string> places;
    for (const git::ChangedBlob& file : changed) {
      for (const fs::path& path : lock_files_over(workspace_, file.path))
        places.insert(path.lexically_relative(workspace_.root()));
    }
    const std::vector<std::string> names(places.begin(), places.end());
    const auto contents = STET_TRY(repository_.read_at(base, names));
    LockTexts old;
    for (std::size_t i = 0; i < names.size(); ++i) set_lock_text(old, workspace_.path_of(names[i]), contents[i]);
    report_.notices = lock_mistakes(workspace_, old);
    old = readable_locks(std::move(old));
    for (const git::ChangedBlob& file : changed) {
      if (!is_lock_file(file.path)) continue;
      LockTexts now;
      const fs::path path = workspace_.path_of(file.path);
      set_lock_text(now, path, STET_TRY(cases_of({&file, 1})).front().rewrite.after);
      STET_TRY(compare_locks(file.path, old[path.parent_path()], now[path.parent_path()]));
    }
    return old;
  }

  Result<> compare_locks(const std::string& name, std::string& old_text, const std::string& new_text) {
    const auto now = fence::read_locks(new_text);
    if (!now) return std::unexpected(about(name, now.error()));
    std::set<std::string> left;
    for (const fence::Lock& lock : *now) left.insert(line_for(lock));
    std::set<std::string> added = left;
    const LineIndex lines(old_text);
    ChangeSet removal;
    for (const fence::Lock& lock : STET_TRY(fence::read_locks(old_text))) {
      added.erase(line_for(lock));
      if (left.contains(line_for(lock))) continue;
      report_.removed_locks.push_back(
          {name, lock.line, fmt::format("the lock `{} {}` was removed", name_of(lock.kind), lock.target())});
      removal.append({lines.span_of({lock.line, lock.line}), "\n"});
    }
    if (!request_.is_strict) old_text = removal.apply(old_text);
    if (!added.empty())
      report_.notices.push_back(fmt::format("{} gains {}, which `stet check` enforces only once its base has {}", name,
                                            counted(added.size(), "lock"), added.size() == 1 ? "it" : "them"));
    return {};
  }

  const workspace::Workspace& workspace_;
  const git::Repository& repository_;
  const CheckRequest& request_;
  bool is_of_work_tree_;
  CheckReport report_;
};

}  // namespace

Result<CheckReport> check(const Services& services, const CheckRequest& request) {
  auto repository = git::Repository::open(services.workspace.root());
  if (!repository)
    return fail(ErrorKind::Usage, repository.error().message,
                "`stet check` compares with a commit, so run it inside one.");
  return Checker(services.workspace, *repository, request).run();
}

}  // namespace stet::watch
