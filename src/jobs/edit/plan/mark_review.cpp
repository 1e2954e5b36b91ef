// What the user may do with the marks between plan and generate.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "jobs/edit/plan/marks.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/stats/ledger.h"

namespace stet::edit {
namespace {

void note_verdict(const Services& services, const Plan& plan, bool right) {
  if (plan.confidence && !plan.used_fallback()) note_edit(services, plan.id, {.marks_right = right});
}

const fence::Mark* equal_among(const std::vector<fence::Mark>& marks, const fence::Mark& mark) {
  const auto found = std::ranges::find_if(marks, [&](const fence::Mark& other) { return same_mark(mark, other); });
  return found == marks.end() ? nullptr : &*found;
}

}  // namespace

void accept_marks(const Services& services, const Plan& plan) { note_verdict(services, plan, true); }

Result<> choose_option(const Services& services, Plan& plan, std::size_t index) {
  if (index >= plan.options.size()) {
    return fail(ErrorKind::Usage, fmt::format("there is no option {}", index + 1),
                fmt::format("This request has {}.", counted(plan.options.size(), "option")));
  }
  plan.marks = plan.options[index].marks;
  note_verdict(services, plan, true);
  return {};
}

Result<> replace_marks(const Services& services, Plan& plan, const std::vector<MarkChoice>& choices) {
  const Sources sources = sources_of(plan.request.files);
  std::vector<fence::Mark> marks = plan.marks;
  std::erase_if(marks, [](const auto& mark) { return mark.source == fence::MarkSource::User || by_model(mark); });
  for (const auto& choice : choices) {
    for (auto& mark : STET_TRY(place_choice(choice, sources))) {
      if (equal_among(marks, mark) == nullptr) marks.push_back(std::move(mark));
    }
  }
  const auto opens_the_same = [](const auto& some, const auto& others) {
    return std::ranges::all_of(some,
                               [&](const auto& mark) { return !opens(mark) || equal_among(others, mark) != nullptr; });
  };
  const bool right = opens_the_same(marks, plan.marks) && opens_the_same(plan.marks, marks);
  for (auto& mark : marks) {
    const auto* old = equal_among(plan.marks, mark);
    if (old == nullptr) continue;
    if (mark.reason.empty()) mark.reason = old->reason;
    // Beside a mark of the user's, one of the model's could only narrow it, so a changed fence is all the user's.
    if (right) mark.source = old->source;
  }
  note_verdict(services, plan, right);
  if (!right) plan.doubt.clear();
  plan.marks = std::move(marks);
  return {};
}

}  // namespace stet::edit
