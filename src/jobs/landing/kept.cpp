#include "jobs/landing/kept.h"

#include <fmt/format.h>

#include "core/base/codec.h"
#include "infra/store/store.h"
#include "infra/store/stored_json.h"
#include "infra/system/files.h"
#include "infra/workspace/project_keys.h"
#include "infra/workspace/workspace.h"

// The file is a line of JSON and then the texts as they are, since escaping them would double a dry run's time.
namespace stet::landing {
namespace {

struct KeptHead {
  std::string summary;
  Proposal proposal;
  std::vector<std::size_t> sizes;  ///< Of the texts of its bases.
};
BOOST_DESCRIBE_STRUCT(KeptHead, (), (summary, proposal, sizes))

Result<fs::path> kept_path(const Services& services) {
  const std::string key = STET_TRY(workspace::project_key(services.store, services.workspace.root()));
  return STET_TRY(services.store.folder()) / "previews" / hash_hex(key);
}

}  // namespace

Result<> keep_for_later(const Services& services, const Proposal& proposal, const Accepted& written,
                        std::string_view summary) {
  const fs::path path = STET_TRY(kept_path(services));
  const std::vector<FileOutcome> outcomes = outcomes_of(proposal, written);
  const Intent& intent = proposal.intent;
  Proposal rest{.intent = {.keep_anywhere = intent.keep_anywhere, .marks = intent.marks, .check = intent.check},
                .edit_count = proposal.edit_count};
  std::vector<const Snapshot*> bases;
  bases.reserve(proposal.bases.size());
  for (const Snapshot& base : proposal.bases) bases.push_back(&base);
  std::vector<ChangeSet> landed(bases.size());
  for (const FileOutcome& outcome : outcomes) {
    bases[outcome.before - proposal.bases.data()] = &outcome.after;
    landed[outcome.before - proposal.bases.data()] = outcome.changes;
    for (fence::Mark& mark : rest.intent.marks) {
      if (mark.file != outcome.before->name) continue;
      std::tie(mark.span, mark.comment) = std::pair(outcome.changes.map(mark.span), outcome.changes.map(mark.comment));
    }
  }
  for (std::size_t i = 0; i < proposal.changes.size(); ++i) {
    Change change = proposal.changes[i];
    const auto rebased = change.splices.rebase(landed[change.file]);
    if (written.contains(i) || !rebased) continue;
    change.splices = *rebased;
    rest.changes.push_back(std::move(change));
  }
  if (rest.changes.empty()) {
    std::error_code ignored;
    fs::remove(path, ignored);
    return {};
  }
  std::vector<std::size_t> sizes;
  for (const Snapshot* base : bases) {
    rest.bases.push_back({base->name, {}, base->storage, base->exists});
    sizes.emplace_back(base->text.size());
  }
  const std::string head =
      store::write_stored_json(to_json(KeptHead{std::string(summary), std::move(rest), std::move(sizes)})) + '\n';
  std::vector<std::string_view> parts{head};
  for (const Snapshot* base : bases) parts.emplace_back(base->text);
  return replace_file(path, parts, FileMode{.bits = 0600}, Sync::No);
}

Result<KeptProposal> kept_proposal(const Services& services) {
  const auto nothing = fail(ErrorKind::NotFound, "no previewed or held-back change is waiting in this workspace",
                            "Run `stet edit` first, or give `stet apply` a reply.");
  const auto bytes = read_bytes(STET_TRY(kept_path(services)), 16 * limits::kFileBytes);
  if (!bytes || !bytes->contains('\n') || bytes->contains('\0')) return nothing;
  std::string_view texts = std::string_view(*bytes).substr(bytes->find('\n') + 1);
  const auto line = store::parse_stored_json(std::string_view(*bytes).substr(0, bytes->find('\n')));
  if (!line) return nothing;
  auto [summary, proposal, sizes] = from_json_leniently<KeptHead>(*line);
  if (sizes.size() != proposal.bases.size()) return nothing;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] > texts.size()) return nothing;
    proposal.bases[i].text = texts.substr(0, sizes[i]);
    texts.remove_prefix(sizes[i]);
  }
  return KeptProposal{std::move(proposal), std::move(summary)};
}

}  // namespace stet::landing
