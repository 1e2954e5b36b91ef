#include "jobs/edit/generate/proposing.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "jobs/edit/source.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

using landing::Intent;
using landing::Proposal;

Result<Proposal> propose_for(const Services& services, const Plan& plan, Intent intent) {
  return landing::propose(services, std::move(intent), reader_for(services, plan));
}

/// Whether the allowed changes do more to the directive's block than take the directive out.
bool is_carried_out(const fence::Mark& mark, const Proposal& proposal) {
  for (const auto& outcome : landing::outcomes_of(proposal, proposal.allowed())) {
    if (outcome.before->name != mark.file) continue;
    const std::string_view text = outcome.before->text;
    const ChangeSet uncommented(Splice{mark.comment, {}});
    const Span block = with_blank_lines(text, mark.span);
    const Span after{outcome.changes.map(block.begin, Side::Before), outcome.changes.map(block.end, Side::After)};
    return trim(after.in(outcome.after.text)) != trim(uncommented.map(block).in(uncommented.apply(text)));
  }
  return false;
}

}  // namespace

bool needs_writing(const fence::Mark& mark) {
  return is_typed_order(mark) && mark.directive != fence::Directive::Delete;
}

Intent intent_for(const Plan& plan) {
  Intent intent{.marks = plan.marks, .carry_out_directives = true};
  for (const auto& file : plan.request.files) intent.files.push_back(file.name);
  for (const auto& file : plan.request.context) {
    if (std::ranges::count(intent.files, file.name) == 0) intent.locked.push_back("/" + file.name);
  }
  if (intent.files.size() == 1) intent.default_file = intent.files.front();
  return intent;
}

patch::Reader reader_for(const Services& services, const Plan& plan) {
  const auto& files = plan.request.files;
  return plan.request.on_disk ? landing::workspace_reader(services, files) : landing::snapshot_reader(files);
}

Proposal refused_as(const Plan& plan, patch::RefusalCode code, std::string message, std::string hint) {
  return {.intent = intent_for(plan),
          .bases = plan.request.files,
          .refusals = {{.code = code, .message = std::move(message), .hint = std::move(hint)}}};
}

Result<Proposal> propose_keeping_undone(const Services& services, const Plan& plan, Intent intent) {
  auto proposal = STET_TRY(propose_for(services, plan, intent));
  if (proposal.refused()) return proposal;
  const auto undone = std::erase_if(
      intent.marks, [&](const auto& mark) { return needs_writing(mark) && !is_carried_out(mark, proposal); });
  if (undone == 0) return proposal;
  if (std::ranges::none_of(intent.marks, is_typed_order)) {
    return refused_as(plan, patch::RefusalCode::DirectiveUndone,
                      "the edits change nothing where a directive asks for it",
                      "Change the block below each directive comment.");
  }
  proposal = STET_TRY(propose_for(services, plan, std::move(intent)));
  proposal.notices.push_back(fmt::format("left in place, since not carried out: {}", counted(undone, "directive")));
  return proposal;
}

Result<Proposal> propose_no_edit(const Services& services, const Plan& plan) {
  Intent intent = intent_for(plan);
  std::erase_if(intent.marks, needs_writing);
  return propose_for(services, plan, std::move(intent));
}

}  // namespace stet::edit
