#include "core/patch/placing/order.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/line_fits.h"
#include "core/patch/placing/readings.h"
#include "core/text/lines.h"

namespace stet::patch {

std::vector<std::size_t> lines_by_order(const Draft& draft, std::span<const Edit> hunks) {
  const Draft untouched(draft.base(), &draft.language());
  std::vector<std::vector<HunkPlace>> places;
  std::vector<std::size_t> lines(hunks.size());
  // A hunk that fits nowhere quotes an earlier one's output, and says nothing about the order.
  std::size_t floor = 0;
  for (const Edit& edit : hunks) {
    auto& fits = places.emplace_back();
    if (const auto* hunk = std::get_if<HunkEdit>(&edit.action)) fits = places_of(untouched.text(), readings_of(*hunk));
    if (fits.empty()) continue;
    std::erase_if(fits, [&](const HunkPlace& fit) { return fit.changed.begin < floor; });
    if (fits.empty()) return lines;
    floor = fits.front().changed.end;
  }
  const LineIndex numbers(untouched.text());
  std::size_t ceiling = untouched.text().size();
  for (std::size_t index = places.size(); index-- > 0;) {
    std::vector<HunkPlace>& fits = places[index];
    std::erase_if(fits, [&](const HunkPlace& fit) { return fit.changed.end > ceiling; });
    if (fits.empty()) continue;
    ceiling = fits.back().changed.begin;
    if (fits.size() == 1) lines[index] = numbers.line_of(fits.front().begin);
  }
  return lines;
}

std::vector<std::string> landmarks_in(const Edit& edit) {
  const auto* hunk = std::get_if<HunkEdit>(&edit.action);
  if (hunk == nullptr || !std::ranges::all_of(hunk->lines, &EditLine::is_context)) return {};
  const auto head = std::ranges::find_if(hunk->lines.rbegin(), hunk->lines.rend(),
                                         [](const EditLine& line) { return is_opener(line.text); });
  if (head == hunk->lines.rend()) return {};
  std::vector<std::string> landmarks = hunk->hints.landmarks;
  landmarks.emplace_back(trim(head->text));
  return landmarks;
}

}  // namespace stet::patch
