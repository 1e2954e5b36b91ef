#include "jobs/edit/generate/work.h"

#include <algorithm>
#include <iterator>

#include "core/text/lines.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

/// The model's marks, cut to the user's where both have drawn some.
std::vector<fence::Mark> open_marks(const Plan& plan, const Source& source) {
  std::vector<fence::Mark> drawn;
  std::vector<fence::Mark> chosen;
  for (const fence::Mark& mark : plan.marks) {
    if (opens(mark) && mark.file == source.name) (by_model(mark) ? chosen : drawn).push_back(mark);
  }
  if (std::ranges::none_of(plan.marks, opens_by_hand)) return chosen;
  if (std::ranges::none_of(plan.marks, [](const auto& mark) { return opens(mark) && by_model(mark); })) return drawn;
  std::vector<fence::Mark> both;
  for (const fence::Mark& outer : drawn) {
    for (fence::Mark inner : chosen) {
      if (!inner.span.touches(outer.span)) continue;
      inner.span = {std::max(inner.span.begin, outer.span.begin), std::min(inner.span.end, outer.span.end)};
      both.push_back(std::move(inner));
    }
  }
  return both;
}

Task task_of(const fence::Mark& mark, const Source& source, bool is_broad_request) {
  const Span around = with_surroundings(source, mark.span);
  const bool adds_once = !alters(mark) && !is_broad_request && source.language->is_prose() && mark.span != source.all();
  Task task{mark, adds_once ? ends_of(source.text, around) : std::vector{around}};
  task.shown.push_back(mark.comment);
  return task;
}

/// The start of the highest block in the second half of `span`, or else of a line there, or else the end of its line.
std::size_t place_to_cut(const Source& source, Span span) {
  const outline::Block* best = nullptr;
  const auto rank = [&](const outline::Block& block) {
    return std::pair(source.language->is_prose() && block.kind != outline::BlockKind::Section, block.level);
  };
  for (const outline::Block& block : source.outline().blocks()) {
    const bool is_late = block.span.begin > span.begin + span.size() / 2 && block.span.begin <= span.end;
    if (is_late && (best == nullptr || rank(block) <= rank(*best))) best = &block;
  }
  if (best != nullptr) return best->span.begin;
  const Span line = line_around(source.text, span.end);
  return line.begin > span.begin ? line.begin : line.end;
}

Work pieces_of(const Task& task, const Source& source, std::size_t bytes) {
  if (bytes_in(merged_spans(source.text, task.shown)) <= bytes) return {task};
  Work pieces;
  for (Span rest = task.mark.span; pieces.empty() || !rest.empty();) {
    Task& piece = pieces.emplace_back(task.mark);
    piece.mark.span = {rest.begin,
                       rest.size() <= bytes ? rest.end : place_to_cut(source, {rest.begin, rest.begin + bytes})};
    piece.mark.target.clear();
    piece.shown = {piece.mark.span};
    rest.begin = std::min(piece.mark.span.end, rest.end);
  }
  return pieces;
}

}  // namespace

Work work_of(const Plan& plan, const Sources& sources) {
  Work work;
  if (plan.type == RequestType::Question || plan.type == RequestType::New) return work;
  const bool is_fenced = std::ranges::any_of(plan.marks, opens);
  const bool broad = is_broad(plan.request.message);
  for (const Source& source : sources) {
    auto marks = open_marks(plan, source);
    if (!is_fenced) {
      marks.push_back({fence::Directive::Modify, fence::MarkSource::Model, std::string(source.name), source.all()});
    }
    std::ranges::stable_sort(marks, {},
                             [](const fence::Mark& mark) { return std::pair(mark.span.begin, ~mark.span.end); });
    for (const fence::Mark& mark : marks) {
      const bool is_nested = !work.empty() && work.back().mark.file == mark.file && alters(work.back().mark) &&
                             work.back().mark.span.contains(mark.span);
      if (!is_nested && (broad || mark.target != kAnywhere || source.text.empty()))
        work.push_back(task_of(mark, source, broad));
    }
  }
  return work;
}

std::vector<Span> shown_for(const Work& work, const Source& source) {
  std::vector<Span> spans;
  for (const auto& [mark, shown] : work) {
    if (mark.file == source.name) std::ranges::copy(shown, std::back_inserter(spans));
  }
  return merged_spans(source.text, std::move(spans));
}

std::size_t bytes_of(const Work& work, const Sources& sources) {
  std::size_t bytes = 0;
  for (const Source& source : sources) bytes += bytes_in(shown_for(work, source));
  return bytes;
}

std::vector<Work> parts_of(const Work& work, const Sources& sources, std::size_t bytes) {
  std::vector<Work> parts;
  for (const Task& task : work) {
    for (const Task& piece : pieces_of(task, *std::ranges::find(sources, task.mark.file, &Source::name), bytes)) {
      Work longer = parts.empty() ? Work() : parts.back();
      longer.push_back(piece);
      if (parts.empty() || bytes_of(longer, sources) > bytes) {
        parts.push_back({piece});
      } else {
        parts.back() = std::move(longer);
      }
    }
  }
  return parts;
}

Plan plan_for_part(const Plan& plan, const Work& part) {
  const auto is_in_part = [&](const std::string& file) {
    return std::ranges::any_of(part, [&](const Task& task) { return task.mark.file == file; });
  };
  Plan narrowed = plan;
  std::erase_if(narrowed.request.files, [&](const Snapshot& file) { return !is_in_part(file.name); });
  std::erase_if(narrowed.marks, [&](const fence::Mark& mark) { return opens(mark) || !is_in_part(mark.file); });
  for (const Task& task : part) {
    // A typed directive is carried out once, when the parts are joined.
    narrowed.marks.push_back(task.mark);
    narrowed.marks.back().source = fence::MarkSource::Model;
    narrowed.marks.back().comment = {};
  }
  return narrowed;
}

}  // namespace stet::edit
