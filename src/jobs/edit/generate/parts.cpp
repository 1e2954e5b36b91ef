#include "jobs/edit/generate/parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <tuple>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "infra/system/fan_out.h"
#include "jobs/edit/generate/loss_guard.h"
#include "jobs/edit/generate/proposing.h"
#include "jobs/edit/prompting.h"

namespace stet::edit {
namespace {

/// A part may be written out anew, as in a translation, so it must also fit a reply.
constexpr std::size_t kPartBytes = 16'000;
constexpr std::size_t kSmallestPartBytes = 2000;
constexpr std::size_t kMostParts = 64;
constexpr std::size_t kPartsAtOnce = 4;

struct Part {
  Work work;
  Result<Draft> draft = fail(ErrorKind::Limit, fmt::format("one edit has at most {} parts", kMostParts));
};

/// Empty unless the model had too much to read or to write, and the work can be cut further.
std::vector<Work> smaller_parts(const Part& part, const Sources& sources) {
  if (part.draft || (part.draft.error().kind != ErrorKind::Context && part.draft.error().kind != ErrorKind::Reply))
    return {};
  auto parts = parts_of(part.work, sources, std::max(bytes_of(part.work, sources) / 4, kSmallestPartBytes));
  return parts.size() > 1 ? parts : std::vector<Work>();
}

std::string label_of(const Work& work, const Sources& sources) {
  std::vector<std::string> labels;
  for (const Source& source : sources) {
    std::optional<Span> span;
    for (const Task& task : work) {
      if (task.mark.file == source.name) span = {span.value_or(task.mark.span).begin, task.mark.span.end};
    }
    if (!span) continue;
    const auto [first, last] = LineIndex(source.text).lines_of(*span);
    labels.push_back(fmt::format("{}:{}-{}", source.name, first, last));
  }
  return join(labels, ", ");
}

class Parts {
 public:
  Parts(const Services& services, const Plan& plan, const Sources& sources, std::optional<context::Tree> tree,
        const Run& run)
      : services_(services), plan_(plan), sources_(sources), tree_(std::move(tree)), run_(run) {}

  Result<Draft> draft(const std::vector<Work>& works) {
    run_.notice(fmt::format("this is too much for one call, and is worked through in {} parts", works.size()));
    for (Part& part : drafted(works)) {
      const auto smaller = smaller_parts(part, sources_);
      if (smaller.empty()) parts_.push_back(std::move(part));
      std::ranges::move(drafted(smaller), std::back_inserter(parts_));
    }
    STET_TRY(run_.check());
    if (std::ranges::none_of(parts_, is_usable)) return std::move(parts_.front().draft);
    for (const Part& part : parts_) take(part);
    landing::Intent intent = intent_for(plan_);
    intent.placed = std::move(edits_);
    joined_.proposal = STET_TRY(intent.placed.empty() ? propose_no_edit(services_, plan_)
                                                      : propose_keeping_undone(services_, plan_, std::move(intent)));
    hold_back_sweeping_loss(plan_, sources_, *joined_.proposal);
    return std::move(joined_);
  }

 private:
  static bool is_usable(const Part& part) {
    return part.draft && part.draft->proposal && !part.draft->proposal->refused();
  }

  [[nodiscard]] std::vector<Part> drafted(const std::vector<Work>& works) const {
    std::vector<Part> parts(works.begin(), works.end());
    const std::size_t count = std::min(parts.size(), kMostParts);
    std::atomic<std::size_t> next = 0;
    std::ignore = fan_out(std::vector<int>(std::min(count, kPartsAtOnce)), [&](int /*worker*/) {
      for (std::size_t index = next++; index < count; index = next++) {
        run_.progress("generate", "Writing the change", index, count);
        const Plan plan = plan_for_part(plan_, parts[index].work);
        Sources sources;
        std::ranges::copy_if(sources_, std::back_inserter(sources), [&](const Source& source) {
          return std::ranges::count(plan.request.files, source.name, &Snapshot::name) > 0;
        });
        parts[index].draft = draft_for(services_, {plan, sources, parts[index].work, true}, tree_, run_);
      }
      return true;
    });
    return parts;
  }

  void give_up(const Part& part, std::string_view why) {
    joined_.unfinished.push_back(fmt::format("{}: {}", label_of(part.work, sources_), why));
  }

  void take(const Part& part) {
    for (const auto& [mark, shown] : part.work) std::ranges::copy(shown, std::back_inserter(joined_.shown[mark.file]));
    if (!part.draft) return give_up(part, part.draft.error().message);
    const Draft& draft = *part.draft;
    std::ranges::copy(draft.replies, std::back_inserter(joined_.replies));
    std::ranges::copy(draft.lookups, std::back_inserter(joined_.lookups));
    add_spend(joined_.spend, draft.spend);
    for (const std::string& gap : draft.unfinished) give_up(part, gap);
    if (!draft.proposal) return give_up(part, "the model asks: " + draft.question);
    if (draft.proposal->refused()) return give_up(part, draft.proposal->refusals.front().message);
    if (draft.proposal->changes.empty())
      run_.notice(fmt::format("no change in {}: {}", label_of(part.work, sources_), draft.answer));
    for (const landing::Change& change : draft.proposal->changes) take(change, part);
  }

  /// What a part has left alone or done past its own lines is for the part that has those.
  void take(const landing::Change& change, const Part& part) {
    const std::string& file = part.draft->proposal->bases[change.file].name;
    const auto is_of = [&](const Part& other) {
      return std::ranges::any_of(other.work, [&](const Task& task) {
        const auto touches_it = [&](const Splice& splice) { return task.mark.span.overlaps(splice.span); };
        return task.mark.file == file && std::ranges::any_of(change.splices.splices(), touches_it);
      });
    };
    if (change.held_back && !is_of(part) && std::ranges::any_of(parts_, is_of)) return;
    if (change.held_back && is_of(part)) return give_up(part, change.reason);
    if (change.kind == landing::Change::Kind::Delete || change.kind == landing::Change::Kind::Rename) {
      return give_up(part, fmt::format("a part cannot delete or rename {}", file));
    }
    for (const Splice& splice : change.splices.splices()) {
      const auto clash = std::ranges::find_if(edits_, [&](const landing::PlacedEdit& edit) {
        return edit.file == file && (edit.splice == splice || edit.splice.span.overlaps(splice.span));
      });
      if (clash == edits_.end()) {
        edits_.push_back({file, splice});
      } else if (clash->splice != splice) {
        give_up(part, fmt::format("another part changes the same lines of {}", file));
      }
    }
  }

  const Services& services_;
  const Plan& plan_;
  const Sources& sources_;
  std::optional<context::Tree> tree_;
  const Run& run_;
  std::vector<Part> parts_;
  std::vector<landing::PlacedEdit> edits_;
  Draft joined_;
};

}  // namespace

Result<Draft> work_through(const Services& services, const Plan& plan, const Sources& sources, const Run& run) {
  // A short text that stands alone leaves nothing to look up.
  const auto is_long = [](const Source& source) { return source.text.size() > kSmallestPartBytes; };
  const bool may_look = plan.request.on_disk || std::ranges::any_of(sources, is_long);
  const auto tree = may_look ? std::optional(tree_of(services, plan.request)) : std::nullopt;
  const std::size_t room = room_for_files(services);

  Part whole{work_of(plan, sources)};
  if (bytes_of(whole.work, sources) > room) {
    return Parts(services, plan, sources, tree, run).draft(parts_of(whole.work, sources, std::min(room, kPartBytes)));
  }
  whole.draft = draft_for(services, {plan, sources, whole.work}, tree, run);
  const auto smaller = smaller_parts(whole, sources);
  return smaller.empty() ? std::move(whole.draft) : Parts(services, plan, sources, tree, run).draft(smaller);
}

}  // namespace stet::edit
