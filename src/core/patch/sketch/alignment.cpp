#include "core/patch/sketch/alignment.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/costs.h"
#include "core/patch/sketch/edges.h"
#include "core/patch/sketch/pairing.h"
#include "core/patch/sketch/search_area.h"

namespace stet::patch {
namespace {

constexpr std::size_t kMostCells = 400'000;
/// Two paths in one state have the same future, so one that is this much dearer can never matter.
constexpr float kRivalry = 2 * cost::kMargin;
/// A path that is further up the file can skip or delete its way down for less than this.
constexpr float kBeam = 45;
/// One that is further down has passed rows that others can still match, but hardly so many.
constexpr float kWideBeam = 90;
constexpr std::size_t kLongestStatement = 8;
constexpr std::uint32_t kNoLink = std::numeric_limits<std::uint32_t>::max();

/// What the last steps were.
enum Mode : std::uint8_t {
  Matched,
  Reindented,
  Changed,
  Deleting,  ///< No row of the file has closed the deletion yet.
  Floating,  ///< Nothing has placed the piece yet.
  Opened,    ///< In a gap, with nothing skipped yet.
  Skipping,
  kModes
};

/// A script so far.
struct Path {
  std::uint64_t text = 0;  ///< A hash of the rows that it gives.
  float cost = 0;
  std::uint32_t link = kNoLink;  ///< Its last step that has been recorded.
  std::uint32_t deleted = 0;     ///< In the present run.
  std::uint32_t unplaced = kNoLink;
  std::uint32_t from = 0;  ///< The stop at which its last step began.
  Step::Kind kind = Step::Kind::Skip;
  bool is_recorded = true;
  bool is_torn = false;
  bool takes_away = false;  ///< In its present piece.
  bool has_left = false;    ///< It has paid for leaving a block in this gap.
};

/// The cheapest paths to one state that give different text, cheapest first.
class Rivals {
 public:
  [[nodiscard]] std::span<Path> paths() { return {paths_.data(), count_}; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  void clear() { count_ = 0; }

  void offer(const Path& path) {
    if (count_ > 0 && path.cost > paths_[0].cost + kRivalry) return;
    std::size_t at = 0;
    while (at < count_ && paths_[at].text != path.text) ++at;
    if (at == kMostScripts) --at;
    if (at < count_ && paths_[at].cost <= path.cost) return;
    count_ = std::max(count_, at + 1);
    for (; at > 0 && paths_[at - 1].cost > path.cost; --at) paths_[at] = paths_[at - 1];
    paths_[at] = path;
    while (paths_[count_ - 1].cost > paths_[0].cost + kRivalry) --count_;
  }

 private:
  std::array<Path, kMostScripts> paths_;
  std::size_t count_ = 0;
};

std::uint64_t with_row(std::uint64_t text, std::uint64_t key, int indent) {
  constexpr std::uint64_t kOddNumber = 0x9E3779B97F4A7C15;
  return (std::rotl(text, 23) ^ (key + static_cast<std::uint64_t>(indent))) * kOddNumber;
}

class Aligner {
 public:
  Aligner(const LineTree& file, const Block& block, NamedPlace named, SearchArea area, Evidence evidence)
      : file_(file),
        block_(block),
        area_(std::move(area)),
        pairing_(file, block, std::span(area_.stops).first(area_.stops.size() - 1), evidence),
        edges_(file, block, named),
        shifts_(block.shifts()) {
    const int shift = named.indent - block[0].indent;
    if (named.row != kNoRow && std::ranges::count(shifts_, shift) == 0) shifts_.push_back(shift);
    for (std::size_t stop = 0; stop + 1 < area_.stops.size(); ++stop) {
      int least = std::numeric_limits<int>::max();
      for (std::size_t row = area_.stops[stop]; row < area_.stops[stop + 1]; ++row) {
        // `} else {` and `) {` go on with the block that they close.
        const bool goes_on = file[row].closes && file[file[row].head].end > row + 1;
        least = std::min(least, file[row].depth + (goes_on ? 1 : 0));
      }
      least_depths_.push_back(least);
    }
  }

  std::vector<Script> run() {
    here_ = states_of(0);
    const int margin = std::ranges::min(block_.tree().rows(), {}, &Row::indent).indent;
    for (std::size_t shift = 0; shift < shifts_.size(); ++shift) {
      const float price = shifts_[shift] == 0 ? 0 : margin == 0 ? cost::kLostMargin : cost::kOtherMargin;
      state(here_, 0, 0, shift, Opened).offer({.cost = price});
    }
    for (row_ = 0; row_ <= block_.size(); ++row_) {
      if (row_ < block_.size()) next_ = states_of(row_ + 1);
      loose_end_ = row_ < block_.size() ? pairing_.cost_of_loose_end(row_) : 0;
      is_closer_ = row_ < block_.size() && is_closer(block_[row_].text);
      best_above_ = std::exchange(best_next_, std::numeric_limits<float>::max()) + (kWideBeam - kBeam);
      for (stop_ = area_.first[row_]; stop_ <= area_.last[row_]; ++stop_) expand();
      std::swap(here_, next_);
    }
    std::vector<Script> scripts;
    for (const Path& path : finished_.paths()) scripts.push_back(script_of(path));
    return scripts;
  }

 private:
  struct Link {
    std::uint32_t before = kNoLink;
    std::uint32_t row = 0;
    std::uint32_t from = 0;
    std::int16_t shift = 0;
    Step::Kind kind = Step::Kind::Skip;
  };

  [[nodiscard]] std::vector<Rivals> states_of(std::size_t row) {
    std::vector<Rivals> states = std::move(next_);
    states.resize((area_.last[row] - area_.first[row] + 1) * shifts_.size() * kModes);
    for (Rivals& each : states) each.clear();
    return states;
  }
  Rivals& state(std::vector<Rivals>& states, std::size_t row, std::size_t stop, std::size_t shift, Mode mode) {
    return states[((stop - area_.first[row]) * shifts_.size() + shift) * kModes + mode];
  }
  [[nodiscard]] std::size_t file_row() const { return area_.stops[stop_]; }

  /// Takes each step that can be taken from this cell. The modes are in such an order that gaps open before they are
  /// passed.
  void expand() {
    pair_.reset();
    is_paired_ = false;
    const Gap& gap = block_.gap(row_);
    Rivals* const states = &state(here_, row_, stop_, 0, Matched);
    for (std::uint8_t each = 0; each < kModes; ++each) {
      const auto mode = static_cast<Mode>(each);
      for (std::size_t shift = 0; shift < shifts_.size(); ++shift) {
        Rivals& rivals = states[shift * kModes + mode];
        if (rivals.empty()) continue;
        for (Path& path : rivals.paths()) {
          best_above_ = std::min(best_above_, path.cost);
          if (path.cost > best_above_ + kBeam) break;
          record(path, shifts_[shift]);
          if (mode < Opened) {
            pass(path, shift, mode, Step::Kind::Delete);
            if (gap.kind != Gap::Kind::None) open(path, shift, mode);
            if (!gap.ends_piece()) take_row(path, shift, mode);
            continue;
          }
          pass(path, shift, mode, Step::Kind::Skip);
          if (mode == Opened && gap.kind == Gap::Kind::Seam) continue;
          Path past = path;
          if (mode == Opened) past.cost += cost_of_empty(gap);
          if (row_ < block_.size()) take_row(past, shift, mode);
          if (row_ == block_.size() && file_row() == file_.size()) finished_.offer(past);
        }
      }
    }
  }

  [[nodiscard]] float cost_of_empty(const Gap& gap) const {
    if (gap.kind == Gap::Kind::Hint) return cost::kEmptyHint;
    return gap.kind == Gap::Kind::Elision && row_ > 0 && row_ < block_.size() ? cost::kEmptyElision : 0;
  }

  /// Steps are stored only for the paths that go on, and a run of skips or of deletions as one.
  void record(Path& path, int shift) {
    if (std::exchange(path.is_recorded, true)) return;
    const bool takes_row = path.kind <= Step::Kind::Insert;
    if (!takes_row && path.link != kNoLink && links_[path.link].kind == path.kind && links_[path.link].row == row_)
      return;
    links_.push_back({path.link, static_cast<std::uint32_t>(row_ - (takes_row ? 1 : 0)), path.from,
                      static_cast<std::int16_t>(shift), path.kind});
    path.link = static_cast<std::uint32_t>(links_.size() - 1);
  }

  [[nodiscard]] Path stepped(Path path, Step::Kind kind, float price) const {
    path.kind = kind;
    path.cost += price;
    path.from = static_cast<std::uint32_t>(stop_);
    path.is_recorded = false;
    path.takes_away |= kind == Step::Kind::Revise || kind == Step::Kind::Delete;
    return path;
  }

  /// Ends the piece here.
  void open(Path path, std::size_t shift, Mode mode) {
    const int by = shifts_[shift];
    if (mode == Floating) {
      const float price = edges_.cost_of_place(row_, file_row(), by, path.takes_away);
      path.cost += price;
      if (price > cost::kUsualPlace || path.takes_away) path.unplaced = static_cast<std::uint32_t>(row_ - 1);
    }
    if (path.deleted > 0 && !edges_.ends_block(row_, file_row(), by)) path.cost += cost::kDeletionAtEdge;
    if (mode == Reindented) path.cost += cost::kReindent;
    if (mode != Matched && edges_.tears_below(row_, file_row(), by, path.kind == Step::Kind::Revise)) tear(path);
    path.cost += edges_.cost_of_tail(row_, file_row(), by, mode == Matched);
    if (block_.gap(row_).kind == Gap::Kind::Seam) path.cost += cost::kUnmarkedSkip;
    path.deleted = 0;
    path.takes_away = false;
    path.has_left = false;
    // A member stays under its class.
    const std::size_t head = row_ < block_.size() ? block_[row_].head : kNoRow;
    const bool may_shift =
        row_ < block_.size() && (head == kNoRow || block_.tree().nature(head).kind != Nature::Kind::Class);
    for (std::size_t other = 0; other < shifts_.size(); ++other) {
      Path shifted = path;
      if (other != shift) shifted.cost += cost::kOtherMargin;
      if (other == shift || may_shift) state(here_, row_, stop_, other, Opened).offer(shifted);
    }
  }

  static void tear(Path& path) {
    path.cost += cost::kTorn;
    path.is_torn = true;
  }

  /// Skips or deletes the rows up to the next stop.
  void pass(const Path& from, std::size_t shift, Mode mode, Step::Kind kind) {
    if (stop_ == area_.last[row_]) return;
    const std::size_t count = area_.stops[stop_ + 1] - file_row();
    const float leaving = from.has_left ? 0 : edges_.cost_of_leaving(row_, least_depths_[stop_], shifts_[shift]);
    Path path = stepped(from, kind, leaving);
    path.has_left |= leaving > 0;
    if (kind == Step::Kind::Skip) {
      path.text = with_row(path.text, file_[file_row()].key + count - 1, file_[file_row()].indent);
      return state(here_, row_, stop_ + 1, shift, Skipping).offer(path);
    }
    if (edges_.is_rewritten(row_, file_row(), count)) {
      path.cost += cost::kRewrittenRow;
      return state(here_, row_, stop_ + 1, shift, mode == Floating ? Floating : Deleting).offer(path);
    }
    path.deleted += static_cast<std::uint32_t>(count);
    const float growth = static_cast<float>(path.deleted) / static_cast<float>(std::max(from.deleted, 1U));
    path.cost += (from.deleted == 0 ? cost::kDeletion : 0) + cost::kLongerDeletion * std::log(growth);
    if (from.deleted == 0 && block_.gap(row_).kind == Gap::Kind::Seam) path.cost += cost::kDeletionAtSeam;
    if (file_.nature(file_row()).is_definition()) path.cost += cost::kDeletedDefinition;
    state(here_, row_, stop_ + 1, shift, mode == Floating ? Floating : Deleting).offer(path);
  }

  /// Inserts the block's next row, or pairs it with the file's.
  void take_row(const Path& from, std::size_t shift, Mode mode) {
    const Row& row = block_[row_];
    const int indent = row.indent + shifts_[shift];
    const bool is_first = mode >= Opened;
    const bool floats = is_first || mode == Floating;
    if (indent < 0 && shifts_[shift] != 0) return;
    const auto give = [&](Path path, std::size_t stop, Mode next) {
      path.text = with_row(path.text, row.key, indent);
      path.has_left = false;
      if (stop < area_.first[row_ + 1]) return;
      best_next_ = std::min(best_next_, path.cost);
      state(next_, row_ + 1, stop, shift, next).offer(path);
    };
    Path inserted = stepped(from, Step::Kind::Insert, loose_end_);
    if (block_.gap(row_ + 1).is_marked() && row.end > row_ + 1 && block_[row_ + 1].closes) tear(inserted);
    if (is_first && edges_.tears_above(row_, file_row(), shifts_[shift])) tear(inserted);
    give(inserted, stop_, floats ? Floating : mode == Deleting ? Deleting : Changed);

    if (stop_ == area_.last[row_ + 1] || area_.stops[stop_ + 1] != file_row() + 1) return;
    if (!std::exchange(is_paired_, true)) pair_ = pairing_.of(row_, file_row());
    if (!pair_) return;
    Path paired = stepped(from, pair_->is_same ? Step::Kind::Match : Step::Kind::Revise,
                          pair_->cost + (pair_->is_same ? 0 : loose_end_));
    const bool is_in_line = indent == file_[file_row()].indent;
    if (!is_in_line) {
      if (pair_->cost > 0 || (is_closer_ && !row.closes && mode != Reindented && !is_wordy(row.text))) return;
      // At the top of a piece, nothing could explain another depth, but that its first row alone has lost its indent.
      if (is_first ? row_ > 0 || row.indent > 0 : row_ == 1 && mode == Reindented) return;
      paired.cost += mode == Reindented ? 0 : is_first ? cost::kLostIndent : cost::kReindent;
    }
    // One row may stand for a statement of several. That can raise a doubt, but it is no evidence.
    const std::size_t count = file_[file_row()].end - file_row();
    if (!pair_->is_same && count > 1 && count <= kLongestStatement && !block_.tree().opens(row_) && is_in_line &&
        stop_ + count <= area_.last[row_ + 1] && area_.stops[stop_ + count] == file_row() + count) {
      const float price =
          std::max(pair_->cost + cost::kDeletion + cost::kLongerDeletion * std::log(static_cast<float>(count)), 0.F);
      give(stepped(from, Step::Kind::Revise, price + loose_end_), stop_ + count, floats ? Floating : Changed);
    }
    const bool closes_deletion = pair_->is_same || pair_->cost <= -cost::kMargin || is_closer_;
    if (closes_deletion) paired.deleted = 0;
    const Mode placed = paired.deleted > 0 ? Deleting : !is_in_line ? Reindented : pair_->is_same ? Matched : Changed;
    give(paired, stop_ + 1, floats && !pair_->places ? Floating : placed);
  }

  /// A row that is written anew, although it is plainly the one that the file has.
  [[nodiscard]] std::size_t loose_end_of(std::span<const Step> steps) const {
    constexpr std::size_t kNear = 3;
    for (const Step& step : steps) {
      if (!step.takes_row() || step.kind == Step::Kind::Match || block_.copies(step.row).size() != 1) continue;
      const std::size_t copy = block_.copies(step.row)[0];
      const Step& fate = *std::ranges::upper_bound(steps, copy, {}, &Step::file_end);
      const bool is_beside_elision = block_.gap(step.row).is_marked() || block_.gap(step.row + 1).is_marked();
      const float price = is_beside_elision ? pairing_.cost_of_loose_end(step.row) : 0;
      if (price >= cost::kLooseFirmEnd) return step.row;
      if (fate.kind != Step::Kind::Skip) continue;
      if (price >= cost::kLooseUniqueEnd && fate.row - step.row <= 1) return step.row;
      const std::size_t head = block_[step.row].head;
      const bool is_peer = file_[copy].indent == block_[step.row].indent + step.shift && is_wordy(file_[copy].text) &&
                           !file_.nature(copy).leads() && !file_.opens(copy) && !file_.language().is_prose();
      const bool is_near = std::max(copy, step.file_row) - std::min(copy, step.file_row) < kNear;
      const auto is_paired_head = [&](const Step& other) {
        return other.row == head && other.kind <= Step::Kind::Revise;
      };
      if (is_peer && is_near && (head == kNoRow || std::ranges::any_of(steps, is_paired_head))) return step.row;
    }
    return kNoRow;
  }

  [[nodiscard]] Script script_of(const Path& path) const {
    Script script{{}, path.cost, path.unplaced == kNoLink ? kNoRow : path.unplaced, kNoRow, path.is_torn};
    std::size_t end = file_.size();
    for (std::uint32_t at = path.link; at != kNoLink; at = links_[at].before) {
      const Link& link = links_[at];
      if (const std::size_t second = area_.stops[link.from] + 1; link.kind == Step::Kind::Revise && end > second) {
        script.steps.push_back(
            {Step::Kind::Delete, link.row + std::size_t{1}, second, std::exchange(end, second), link.shift});
      }
      script.steps.push_back({link.kind, link.row, area_.stops[link.from], end, link.shift});
      end = area_.stops[link.from];
    }
    std::ranges::reverse(script.steps);
    script.loose_end = loose_end_of(script.steps);
    return script;
  }

  const LineTree& file_;
  const Block& block_;
  SearchArea area_;
  Pairing pairing_;
  Edges edges_;
  std::vector<int> shifts_;
  std::vector<int> least_depths_;  ///< Of the rows from each stop to the next.

  std::size_t row_ = 0;
  std::size_t stop_ = 0;
  float best_above_ = 0;
  float best_next_ = 0;
  bool is_closer_ = false;
  float loose_end_ = 0;
  std::optional<Pair> pair_;
  bool is_paired_ = false;
  std::vector<Rivals> here_;
  std::vector<Rivals> next_;
  Rivals finished_;
  std::vector<Link> links_;
};

}  // namespace

std::vector<Script> align(const LineTree& file, const Block& block, NamedPlace named, Evidence evidence) {
  SearchArea area = search_area(file, block, named.row);
  if (area.cells() > kMostCells + 4 * block.size()) return {};
  return Aligner(file, block, named, std::move(area), evidence).run();
}

}  // namespace stet::patch
