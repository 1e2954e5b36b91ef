#include "jobs/edit/generate/loss_guard.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/base/strings.h"

namespace stet::edit {
namespace {

/// A line or two, which may well be most of a very short file.
constexpr std::size_t kSlightLoss = 120;
constexpr std::size_t kLongestNamed = 200;

/// White space does not count, so that a change of layout loses nothing.
std::size_t ink_in(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_space));
}

/// What the allowed changes remove from `region`, less what they add to any file: text that moves is not lost.
std::size_t ink_lost(const landing::Proposal& proposal, const Source& source, Span region) {
  std::size_t removed = 0;
  std::size_t added = 0;
  for (const landing::Change& change : proposal.changes) {
    if (change.held_back) continue;
    const bool is_here = proposal.bases[change.file].name == source.name;
    for (const auto& [span, text] : change.splices.splices()) {
      added += ink_in(text);
      if (!is_here || !span.overlaps(region)) continue;
      removed += ink_in(Span{std::max(span.begin, region.begin), std::min(span.end, region.end)}.in(source.text));
    }
  }
  return removed - std::min(removed, added);
}

std::vector<Span> open_regions(const Plan& plan, const Source& source) {
  if (std::ranges::none_of(plan.marks, opens)) return {{0, source.text.size()}};
  std::vector<Span> regions;
  for (const fence::Mark& mark : plan.marks) {
    if (alters(mark) && mark.file == source.name) regions.push_back(mark.span);
  }
  return regions;
}

/// Whether the request asks by name to cut the file, or blocks that account for all of `lost` but a minor part.
bool is_asked_for(std::string_view message, const Source& source, std::size_t lost, std::size_t minor) {
  if (asks_to_cut(message, source.name.substr(source.name.rfind('/') + 1))) return true;
  const std::string words = to_lower(message);
  std::size_t named = 0;
  for (std::size_t done = 0; const outline::Block& block : source.outline().blocks()) {
    if (block.name.empty() || block.title.size() > kLongestNamed || block.span.begin < done ||
        !words.contains(to_lower(block.title)))
      continue;
    if (!asks_to_cut(message, block.title) && !asks_to_cut(message, block.name)) continue;
    named += ink_in(block.span.in(source.text));
    done = block.span.end;
  }
  return named > 0 && lost <= named + minor;
}

/// The percentage of the file that goes, if it is most of it and was not asked for.
std::optional<std::size_t> sweeping_loss(const Plan& plan, const Source& source, const landing::Proposal& proposal) {
  const std::size_t all = ink_in(source.text);
  for (const Span region : open_regions(plan, source)) {
    if (2 * region.size() <= all) continue;
    const std::size_t lost = ink_lost(proposal, source, region);
    const bool wipes_several = lost == all && source.outline().blocks().size() > 1;
    if (2 * lost <= all || (lost <= kSlightLoss && !wipes_several)) continue;
    if (!is_asked_for(plan.request.message, source, lost, all / 4)) return 100 * lost / all;
  }
  return std::nullopt;
}

/// Sections alone, or every block.
std::size_t count_blocks(const Source& source, const ChangeSet& changes, bool all_kinds) {
  const std::string text = changes.apply(source.text);
  return (all_kinds ? outline::Outline(*source.language, text)
                    : outline::Outline::of_sections(text, source.outline().format()))
      .blocks()
      .size();
}

}  // namespace

void hold_back_omissions(const Assignment& assignment, bool is_written_out, landing::Proposal& proposal) {
  const Plan& plan = assignment.plan;
  const bool is_a_pass = covers_whole(plan.request.message);
  if (!is_a_pass && !is_written_out) return;
  if (proposal.refused() || plan.type == RequestType::Delete || asks_to_cut_most(plan.request.message)) return;
  for (const landing::FileChange& file : landing::file_changes(proposal, proposal.allowed())) {
    const auto source = std::ranges::find(assignment.sources, file.before->name, &Source::name);
    if (source == assignment.sources.end() || !source->language->is_prose()) continue;
    const bool is_wide_open =
        assignment.is_part || std::ranges::any_of(assignment.work, [&](const Task& task) {
          return task.mark.file == source->name && task.mark.span == source->all() && by_model(task.mark);
        });
    const std::size_t blocks = count_blocks(*source, {}, is_a_pass);
    if (!is_wide_open || count_blocks(*source, file.changes, is_a_pass) >= blocks) continue;
    for (landing::Change& change : proposal.changes) {
      if (change.held_back || change.tie != 0 || &proposal.bases[change.file] != file.before) continue;
      const std::size_t ink_after = ink_in(change.splices.apply(source->text));
      if (ink_after + kSlightLoss >= ink_in(source->text) || count_blocks(*source, change.splices, is_a_pass) >= blocks)
        continue;
      change.held_back = true;
      change.reason = "the reply leaves out text that the request does not ask to remove";
    }
  }
}

void hold_back_sweeping_loss(const Plan& plan, const Sources& sources, landing::Proposal& proposal) {
  if (proposal.refused() || std::ranges::any_of(plan.marks, opens_by_hand)) return;
  if (asks_to_cut_most(plan.request.message)) return;
  for (const Source& source : sources) {
    const auto percent = sweeping_loss(plan, source, proposal);
    if (!percent) continue;
    // All of them, since the rest was made for a file without that text, and has been checked only with it.
    for (const std::size_t index : proposal.allowed()) {
      proposal.changes[index].held_back = true;
      proposal.changes[index].reason =
          fmt::format("the edit removes {}% of {}, which the request does not ask for", *percent, source.name);
    }
    return;
  }
}

}  // namespace stet::edit
