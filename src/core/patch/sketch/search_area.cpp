#include "core/patch/sketch/search_area.h"

#include <algorithm>
#include <string_view>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/text/diff.h"

namespace stet::patch {
namespace {

/// A table this small is searched in full.
constexpr std::size_t kSmallTable = 4'000;
/// In one this large, equal runs are taken as they are.
constexpr std::size_t kLargeTable = 60'000;

std::vector<std::size_t> stops_near_seeds(const LineTree& file, const Block& block, std::size_t named_row) {
  constexpr std::size_t kRare = 8;
  constexpr std::size_t kSlack = 8;
  const std::size_t size = file.size();
  std::vector<char> is_stop(size + 1, static_cast<char>(size * block.size() <= kSmallTable));
  const auto mark = [&](std::size_t row, std::size_t above, std::size_t below) {
    std::fill(is_stop.begin() + static_cast<std::ptrdiff_t>(row - std::min(row, above)),
              is_stop.begin() + static_cast<std::ptrdiff_t>(std::min(size, row + below)) + 1, 1);
  };
  const auto relatives = [&](std::size_t row) {
    return block.copies(row).empty() ? block.namesakes(row) : block.copies(row);
  };
  for (std::size_t begin = 0, end = 0; begin < block.size(); begin = end) {
    std::size_t fewest = kNoRow;
    for (; end < block.size() && block.piece_of(end) == begin; ++end) {
      if (!relatives(end).empty()) fewest = std::min(fewest, relatives(end).size());
    }
    // A piece with no row of the file's may revise any.
    if (fewest == kNoRow && size * block.size() <= kLargeTable) mark(0, 0, size);
    const std::size_t reach = std::min<std::size_t>(end - begin, 100) + kSlack;
    for (std::size_t row = begin; row < end; ++row) {
      if (relatives(row).size() > std::max(kRare, fewest)) continue;
      for (const std::size_t seed : relatives(row)) {
        mark(seed, reach, reach);
        for (std::size_t head = seed; head != kNoRow; head = file[head].head) {
          mark(head, 1, 2);
          mark(file[head].end, 3, 2);
        }
      }
    }
  }
  mark(0, 0, kSlack);
  mark(size, 3, 0);
  if (named_row != kNoRow) mark(named_row, 2, 2);
  std::vector<std::size_t> stops;
  for (std::size_t row = 0; row <= size; ++row) {
    if (is_stop[row] != 0) stops.push_back(row);
  }
  return stops;
}

/// Holds the script to the rows in the middle of each equal run, `margin` rows from its ends.
void pin_equal_runs(const LineTree& file, const Block& block, std::size_t margin, SearchArea& area) {
  const auto trimmed = [](const LineTree& tree) {
    std::vector<std::string_view> lines;
    for (const Row& row : tree.rows()) lines.push_back(trim(row.text));
    return lines;
  };
  auto runs = diff_items(trimmed(file), trimmed(block.tree()));
  runs.push_back({file.size(), file.size(), block.size(), block.size()});
  DiffRun above;
  for (const DiffRun& run : runs) {
    bool is_rare = false;
    for (std::size_t row = above.new_end; row < run.new_begin; ++row) is_rare |= block.copies(row).size() == 1;
    for (std::size_t row = above.new_end + margin; (is_rare || margin == 0) && row + margin < run.new_begin; ++row) {
      const std::size_t file_row = above.old_end + row - above.new_end;
      const auto stop = static_cast<std::size_t>(std::ranges::lower_bound(area.stops, file_row) - area.stops.begin());
      if (area.stops[stop] != file_row || area.stops[stop + 1] != file_row + 1) continue;
      area.last[row] = stop;
      area.first[row + 1] = stop + 1;
    }
    above = run;
  }
  for (std::size_t row = 1; row <= block.size(); ++row)
    area.first[row] = std::max(area.first[row], area.first[row - 1]);
  for (std::size_t row = block.size(); row-- > 0;) area.last[row] = std::min(area.last[row], area.last[row + 1]);
}

}  // namespace

std::size_t SearchArea::cells() const {
  std::size_t count = 0;
  for (std::size_t row = 0; row < first.size(); ++row) count += last[row] - first[row] + 1;
  return count;
}

SearchArea search_area(const LineTree& file, const Block& block, std::size_t named_row) {
  SearchArea area{stops_near_seeds(file, block, named_row), std::vector<std::size_t>(block.size() + 1, 0)};
  area.last.assign(block.size() + 1, area.stops.size() - 1);
  for (const std::size_t margin : {6U, 0U}) {
    if (area.cells() > kLargeTable + 4 * block.size()) pin_equal_runs(file, block, margin, area);
  }
  return area;
}

}  // namespace stet::patch
