#include "jobs/landing/propose.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/reply/resolve_reply.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_edits.h"
#include "core/text/notebook/cell_text.h"
#include "infra/workspace/listing.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/checks.h"
#include "jobs/landing/fencing.h"
#include "jobs/landing/gating.h"
#include "jobs/landing/misnamed.h"

namespace stet::landing {
namespace {

Result<patch::Resolution> resolve_placed(const std::vector<PlacedEdit>& edits, const patch::Reader& read) {
  std::map<std::string, std::vector<Splice>> by_file;
  for (const auto& [file, splice] : edits) by_file[file].push_back(splice);
  patch::Resolution resolution{.edit_count = edits.size()};
  for (auto& [name, splices] : by_file) {
    Snapshot base = STET_TRY(read(name));
    const auto changes = ChangeSet::from(std::move(splices));
    if (!changes || (!changes->empty() && changes->splices().back().span.end > base.text.size())) {
      return fail(ErrorKind::Usage, fmt::format("the spans to replace in {} overlap, or lie outside it", name));
    }
    resolution.files.push_back({.base = std::move(base), .changes = *changes, .edits = {1}});
  }
  return resolution;
}

/// A link's name stands for its target everywhere, so deleting the link would delete the target.
void refuse_removing_links(patch::Resolution& resolution, const std::set<std::string>& link_targets) {
  for (const patch::ResolvedFile& file : resolution.files) {
    if ((file.deleted || !file.new_name.empty()) && link_targets.contains(file.base.name)) {
      resolution.refusals.push_back({file.edits.empty() ? 0 : file.edits.back(), file.base.name,
                                     patch::RefusalCode::Symlink,
                                     "the reply deletes or renames a symbolic link to this file",
                                     "Name the file itself, or remove the link yourself."});
    }
  }
}

/// A block under `util.js` that is mostly lines of `src/util.js` is an edit with too short a path, and no new file.
void refuse_misplaced_files(const Services& services, patch::Resolution& resolution, const patch::Reader& read) {
  std::optional<std::vector<std::string>> names;
  for (const patch::ResolvedFile& file : resolution.files) {
    if (!file.is_presumed_new || file.base.exists) continue;
    if (!names) names = workspace::list_files(services.workspace).value_or(std::vector<std::string>());
    const std::string text = file.changes.apply("");
    const auto lines = patch::wordy_lines(text);
    const auto is_meant = [&](const std::string& name) {
      if (!name.ends_with("/" + file.base.name) && !file.base.name.ends_with("/" + name)) return false;
      const auto other = read(name);
      if (!other || lines.empty()) return false;
      const auto theirs = patch::wordy_lines(other->text);
      const std::set known(theirs.begin(), theirs.end());
      return 2 * std::ranges::count_if(lines, [&](auto line) { return known.contains(line); }) >= std::ssize(lines);
    };
    if (const auto meant = std::ranges::find_if(*names, is_meant); meant != names->end()) {
      resolution.refusals.push_back(
          {file.edits.front(), file.base.name, patch::RefusalCode::MissingFile,
           fmt::format("there is no such file, and the block is much like {}", *meant),
           "Give the path from the root. To create the file all the same, send its text with an empty SEARCH."});
    }
  }
}

/// A reply may have been written for a notebook's JSON, or for a script.
void read_as_cells(patch::Resolution& resolution) {
  for (patch::ResolvedFile& file : resolution.files) {
    if (notebook::is_notebook_name(file.base.name))
      file.changes = notebook::with_cell_fences(file.base.text, file.changes);
  }
  for (patch::Refusal& refusal : resolution.refusals) {
    if (notebook::is_notebook_name(refusal.file))
      refusal.hint = trim(fmt::format("{} {}", refusal.hint, notebook::kHowToEdit));
  }
}

Result<patch::Resolution> resolve(const Intent& intent, const patch::Reader& read) {
  if (!intent.placed.empty()) return resolve_placed(intent.placed, read);
  if (intent.carry_out_directives && is_blank(intent.reply) && intent.edits.empty()) return patch::Resolution{};
  std::set<std::string> link_targets;
  const patch::Reader noting_links = [&](std::string_view name) {
    auto file = read(name);
    if (file && file->via_symlink) link_targets.insert(file->name);
    return file;
  };
  auto resolution = STET_TRY(
      intent.edits.empty() ? reply::resolve_reply(intent.reply, intent.default_file, noting_links, intent.readings)
                           : patch::resolve(intent.edits, intent.default_file, noting_links));
  if (!intent.edits.empty()) resolution.explanation = intent.explanation;
  refuse_removing_links(resolution, link_targets);
  return resolution;
}

/// The fence may be drawn in a file that the reply leaves alone, and a typed directive needs no reply at all.
Result<> add_marked_files(std::vector<patch::ResolvedFile>& files, const Intent& intent, const patch::Reader& read) {
  std::vector<std::string> names;
  if (!intent.only.empty() || !intent.keep.empty()) {
    names = intent.files;
    if (!intent.default_file.empty()) names.push_back(intent.default_file);
  }
  for (const fence::Mark& mark : intent.marks) {
    if (intent.carry_out_directives && mark.source == fence::MarkSource::Typed) names.push_back(mark.file);
  }
  for (const std::string& name : std::set(names.begin(), names.end())) {
    Snapshot base = STET_TRY(read(name));
    const auto is_it = [&](const patch::ResolvedFile& file) { return file.base.name == base.name; };
    if (std::ranges::none_of(files, is_it)) files.push_back({.base = std::move(base)});
  }
  return {};
}

/// The first doubt that neither the fence nor a mark settles.
std::optional<patch::Refusal> standing_doubt(const Proposal& proposal, std::size_t file,
                                             std::span<const patch::Doubt> doubts) {
  for (const patch::Doubt& doubt : doubts) {
    const auto touches_it = [&](const Splice& splice) {
      return !splice.span.empty() && splice.span.overlaps(doubt.span);
    };
    const auto deletes_it = [&](const Change& change) {
      return change.file == file && !change.held_back && std::ranges::any_of(change.splices.splices(), touches_it);
    };
    const auto asks_for_it = [&](const fence::Mark& mark) {
      return (mark.directive == fence::Directive::Delete || mark.directive == fence::Directive::Rewrite) &&
             mark.file == proposal.bases[file].name && mark.span.overlaps(doubt.span);
    };
    if (std::ranges::any_of(proposal.changes, deletes_it) && std::ranges::none_of(proposal.intent.marks, asks_for_it)) {
      return doubt.refusal;
    }
  }
  return std::nullopt;
}

const Snapshot* snapshot_named(const std::vector<Snapshot>& snapshots, std::string_view name) {
  const auto found = std::ranges::find(snapshots, name, &Snapshot::name);
  return found == snapshots.end() ? nullptr : &*found;
}

}  // namespace

patch::Reader snapshot_reader(std::vector<Snapshot> snapshots) {
  return [known = std::make_shared<const std::vector<Snapshot>>(std::move(snapshots))](
             std::string_view name) -> Result<Snapshot> {
    if (const Snapshot* file = snapshot_named(*known, name.starts_with("./") ? name.substr(2) : name)) return *file;
    std::vector<std::string> names(known->size());
    std::ranges::transform(*known, names.begin(), &Snapshot::name);
    return fail(ErrorKind::Refused, fmt::format("{} cannot be edited here", name),
                fmt::format("Edit only {}.", join(names, ", ")));
  };
}

patch::Reader workspace_reader(const Services& services, std::vector<Snapshot> known) {
  return [&workspace = services.workspace, known = std::make_shared<const std::vector<Snapshot>>(std::move(known))](
             std::string_view path) -> Result<Snapshot> {
    const Snapshot* file = snapshot_named(*known, path);
    if (file != nullptr) return *file;
    const std::string name = STET_TRY(workspace.confine(path));
    file = snapshot_named(*known, name);
    Snapshot found = STET_TRY(file != nullptr ? Result<Snapshot>(*file) : workspace.snapshot(name));
    std::error_code ignored;
    found.via_symlink = std::filesystem::is_symlink(workspace.path_of(path), ignored);
    return found;
  };
}

Result<Proposal> propose(const Services& services, Intent intent, const patch::Reader& read) {
  patch::Resolution resolution = STET_TRY(resolve(intent, read));
  suggest_files(services, resolution, read);
  refuse_clashing_names(services, resolution);
  refuse_misplaced_files(services, resolution, read);
  read_as_cells(resolution);
  if (resolution.refusals.empty()) STET_TRY(add_marked_files(resolution.files, intent, read));
  return propose_resolved(services, std::move(intent), std::move(resolution));
}

Result<Proposal> propose_resolved(const Services& services, Intent intent, patch::Resolution resolution) {
  Proposal proposal{.intent = std::move(intent),
                    .refusals = std::move(resolution.refusals),
                    .notices = std::move(resolution.notices),
                    .explanation = std::move(resolution.explanation),
                    .edit_count = resolution.edit_count};
  if (proposal.refused()) return proposal;

  for (patch::ResolvedFile& file : resolution.files) proposal.bases.push_back(std::move(file.base));
  LockBook book(services.workspace);
  const std::vector<FencedFile> fenced = STET_TRY(fenced_files(proposal, book));
  const std::vector<fence::Mark> named = STET_TRY(named_marks(proposal.intent, fenced));
  proposal.intent.marks.insert(proposal.intent.marks.end(), named.begin(), named.end());
  proposal.intent.only.clear();
  proposal.intent.keep.clear();
  fence_changes(proposal, resolution.files, fenced);
  Accepted allowed = proposal.allowed();
  STET_TRY(hold_locked(proposal, allowed, fenced, book));
  proposal.locks_revision = book.revision();
  std::ranges::move(book.warnings(), std::back_inserter(proposal.notices));
  for (std::size_t file = 0; file < resolution.files.size(); ++file) {
    if (auto refusal = standing_doubt(proposal, file, resolution.files[file].doubts)) {
      proposal.refusals.push_back(std::move(*refusal));
    }
  }
  if (proposal.refused()) return proposal;

  // A syntax error also upsets the blocks after it, but is the one of the two that a model can be asked to mend.
  Checked checked = run_checks(services, proposal, allowed);
  const auto is_sound_as_a_whole = [&] {
    return allowed.size() < proposal.changes.size() && run_checks(services, proposal, proposal.all()).refusals.empty();
  };
  if (const std::size_t count = allowed.size(); checked.refusals.empty() || is_sound_as_a_whole()) {
    hold_breaches(proposal, allowed, fenced);
    if (allowed.size() != count) checked = run_checks(services, proposal, allowed);
  }
  proposal.notices.insert(proposal.notices.end(), checked.warnings.begin(), checked.warnings.end());
  proposal.refusals = std::move(checked.refusals);
  for (patch::Refusal& refusal : proposal.refusals) {
    const Snapshot* base = snapshot_named(proposal.bases, refusal.file);
    if (base == nullptr) continue;
    const auto& edits = resolution.files[base - proposal.bases.data()].edits;
    if (edits.size() == 1) refusal.index = edits.front();
  }
  return proposal;
}

std::vector<patch::Refusal> check_accepted(const Services& services, const Proposal& proposal,
                                           const Accepted& accepted) {
  return run_checks(services, proposal, accepted).refusals;
}

}  // namespace stet::landing
