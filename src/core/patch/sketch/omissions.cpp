#include "core/patch/sketch/omissions.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/text/wording.h"

namespace stet::patch {
namespace {

using enum Nature::Kind;

/// Steps in a row that change something.
struct ChangedRun {
  std::span<const Step> steps;
  const Step* above = nullptr;  ///< The match next to it in its piece, if there is one.
  const Step* below = nullptr;
  std::vector<std::size_t> deleted;   ///< Rows of the file.
  std::vector<std::size_t> inserted;  ///< Rows of the block.
};

std::vector<ChangedRun> changed_runs(const Block& block, std::span<const Step> steps) {
  const auto changes = [](const Step& step) { return step.kind != Step::Kind::Match && step.kind != Step::Kind::Skip; };
  const auto starts_piece = [&](const Step& step) { return step.takes_row() && block.gap(step.row).is_marked(); };
  std::vector<ChangedRun> runs;
  for (std::size_t begin = 0, end = 0; begin < steps.size(); begin = end) {
    end = begin + 1;
    if (!changes(steps[begin])) continue;
    while (end < steps.size() && changes(steps[end]) && !starts_piece(steps[end])) ++end;
    ChangedRun& run = runs.emplace_back(steps.subspan(begin, end - begin));
    if (begin > 0 && steps[begin - 1].kind == Step::Kind::Match && !starts_piece(steps[begin]))
      run.above = &steps[begin - 1];
    if (end < steps.size() && steps[end].kind == Step::Kind::Match && !starts_piece(steps[end]))
      run.below = &steps[end];
    for (const Step& step : run.steps) {
      if (step.kind == Step::Kind::Insert) run.inserted.push_back(step.row);
      for (std::size_t row = step.file_row; step.kind == Step::Kind::Delete && row < step.file_end; ++row)
        run.deleted.push_back(row);
    }
  }
  return runs;
}

/// `int,long` from `f(int a, long b)`.
std::string parameter_types(std::string_view head) {
  head.remove_prefix(std::min(head.find('('), head.size()));
  std::string types;
  for (const std::string_view parameter : split(head.substr(0, head.find(')')), ',')) {
    const std::size_t colon = parameter.find(": ");
    types += trim(colon != std::string_view::npos ? parameter.substr(colon)
                                                  : parameter.substr(0, parameter.find_last_of(" *&")));
  }
  return types;
}

class Auditor {
 public:
  Auditor(const LineTree& file, const Block& block, const Script& script)
      : file_(file),
        block_(block),
        tree_(block.tree()),
        runs_(changed_runs(block, script.steps)),
        partners_(file.size(), kNoRow),
        steps_(script.steps) {
    for (const Step& step : script.steps) {
      if (step.kind <= Step::Kind::Revise) partners_[step.file_row] = step.row;
      if (step.kind != Step::Kind::Skip) spanned_ += step.file_end - step.file_row;
    }
    is_whole_file_ = !block.is_marked() && spanned_ == file.size();
  }

  [[nodiscard]] std::vector<Omission> omissions() const {
    std::size_t left_out = 0;
    for (const ChangedRun& run : runs_) left_out += rows_left_out(run);
    // JSON has no comments with which to mark a gap.
    const bool is_json = file_.language().traits.is_json;
    const bool saves_no_space = is_whole_file_ && (block_.repeats_functions() || (left_out == 1 && !is_json));
    const bool is_excerpt = !block_.is_marked() && !saves_no_space && left_out * (is_json ? 6 : 4) >= spanned_;
    std::vector<Omission> found;
    for (const ChangedRun& run : runs_) {
      std::optional<Omission> omission = replaced_definition(run);
      if (!omission && !run.deleted.empty()) omission = doubtful_deletion(run, is_excerpt);
      if (omission) found.push_back(std::move(*omission));
    }
    return found;
  }

 private:
  [[nodiscard]] std::optional<Omission> doubtful_deletion(const ChangedRun& run, bool is_excerpt) const {
    const auto omission = [&](std::string_view what) {
      return Omission{run.deleted.front(), run.deleted.back() + 1, RefusalCode::Fragment,
                      fmt::format("the block leaves out {}, and does not say whether that is to stay", what)};
    };
    if (is_at_edge(run)) return omission("the lines after it");
    if (is_at_top_edge(run)) return omission("the lines before it");
    const std::size_t dropped = dropped_definition(run);
    const std::string name = dropped == kNoRow ? "" : visible(file_.nature(dropped).label);
    for (const std::size_t row : run.deleted) {
      if ((row == dropped || file_.function_around(row) == kNoRow) && is_dropped(row) && is_still_used(row))
        return omission(visible(file_.nature(row).label) + ", which is still used");
    }
    // A block that does nothing else can mean nothing else.
    const auto is_comment = [&](std::size_t row) { return tree_.nature(row).kind == Comment; };
    const auto is_revision = [](const Step& step) { return step.kind == Step::Kind::Revise; };
    if (runs_.size() == 1 && std::ranges::all_of(run.inserted, is_comment) &&
        std::ranges::none_of(run.steps, is_revision))
      return std::nullopt;
    if (const std::size_t comment = comment_for_code(run); comment != kNoRow) {
      return Omission{run.deleted.front(), run.deleted.back() + 1, RefusalCode::Elision,
                      holds_elision(tree_[comment].text).error().message};
    }
    if (is_excerpt && rows_left_out(run) > 0) return omission(name.empty() ? "these lines" : name);
    if (is_whole_file_) return std::nullopt;
    // A block that has other work may leave a definition out because it has moved, or is of no interest.
    if (dropped != kNoRow && (file_.nature(dropped).kind != Section || !block_.is_marked() || is_between_changes(run)))
      return omission(name);
    if (shows_only_changes(run)) return omission("the other lines of a block that it shows");
    if (passes_members(run)) return omission("members of a block that it shows");
    return drops_lead(run) ? std::optional(omission("what stands above a definition that it shows")) : std::nullopt;
  }

  /// Nothing of the file follows the deletion, unless it is the old end of a function that the block ends anew.
  [[nodiscard]] bool is_at_edge(const ChangedRun& run) const {
    const Step& last = run.steps.back();
    if (run.below != nullptr || (last.kind == Step::Kind::Revise && is_closer(tree_[last.row].text))) return false;
    const auto is_later_revision = [&](const Step& step) {
      return step.kind == Step::Kind::Revise && step.file_row > run.deleted.back();
    };
    const std::size_t function = file_.function_around(run.deleted.back());
    const bool ends_function =
        function != kNoRow && partners_[function] != kNoRow && file_[function].end == last.file_end;
    if (!ends_function) {
      const std::size_t head = file_[run.deleted.front()].head;
      const auto revision = std::ranges::find_if(run.steps, is_later_revision);
      if (revision == run.steps.end())
        return head == kNoRow || file_[head].end != last.file_end || run.inserted.size() < run.deleted.size();
      const std::string_view label = tree_.nature(revision->row).label;
      return label != file_.nature(revision->file_row).label ||
             (label.empty() && run.deleted.size() > run.inserted.size() + 1);
    }
    const std::size_t row = last.takes_row() ? last.row : last.row - 1;
    const bool returns = is_among(outline::leading_identifier(trim(tree_[row].text)), "return raise") &&
                         tree_[row].head == partners_[function];
    const auto own_rows = static_cast<std::size_t>(std::ranges::count_if(run.steps, &Step::takes_row));
    const auto starts_statement = [&](std::size_t each) {
      const std::size_t head = file_[each].head;
      return head == kNoRow ||
             (!file_[each].closes && (head == function || !trim_end(file_[head].text).ends_with('(')));
    };
    return !returns &&
           2 * own_rows < static_cast<std::size_t>(std::ranges::count_if(run.deleted, starts_statement)) + 1;
  }

  /// No row of the file comes before the deletion in its piece, nor a version of one.
  [[nodiscard]] bool is_at_top_edge(const ChangedRun& run) const {
    const auto holds_it = [&](const Step& step) {
      return step.kind == Step::Kind::Revise && step.file_row < run.deleted.front();
    };
    return run.above == nullptr && run.deleted.front() > 0 && std::ranges::none_of(run.steps, holds_it);
  }

  /// Whether a deleted row is a definition outside the functions that the block shows, which it has nowhere else.
  [[nodiscard]] bool is_dropped(std::size_t row) const {
    const std::size_t function = file_.function_around(row);
    return file_.nature(row).is_definition() && (function == kNoRow || partners_[function] == kNoRow) && !is_shown(row);
  }

  [[nodiscard]] std::size_t dropped_definition(const ChangedRun& run) const {
    const auto row = std::ranges::find_if(run.deleted, [&](std::size_t each) { return is_dropped(each); });
    return row == run.deleted.end() ? kNoRow : *row;
  }

  [[nodiscard]] bool is_shown(std::size_t file_row) const {
    const std::string_view label = file_.nature(file_row).label;
    return std::ranges::any_of(runs_, [&](const ChangedRun& run) {
      return std::ranges::any_of(run.inserted, [&](std::size_t row) { return tree_.nature(row).label == label; });
    });
  }

  /// Whether the result, with the rows that the block does not show, has the name in its code and no source for it.
  [[nodiscard]] bool is_still_used(std::size_t definition) const {
    const std::string_view name = file_.nature(definition).label;
    bool is_used = false;
    bool has_source = false;
    const auto look_at = [&](const LineTree& tree, std::size_t row) {
      if (!tree[row].text.contains(name) || std::ranges::count(names_in(tree[row].text), name) == 0) return;
      has_source |= tree.nature(row).kind == Import || tree.nature(row).label == name;
      is_used |= tree.nature(row).kind != Comment;
    };
    for (std::size_t row = 0; row < tree_.size(); ++row) look_at(tree_, row);
    if (is_used && !has_source && !block_.is_marked()) return true;
    if (file_.nature(definition).kind == Section) return false;
    for (const Step& step : steps_) {
      for (std::size_t row = step.file_row; step.kind == Step::Kind::Skip && row < step.file_end; ++row)
        look_at(file_, row);
    }
    return is_used && !has_source;
  }

  /// A comment that stands alone where code was may stand for it, in whatever words.
  [[nodiscard]] std::size_t comment_for_code(const ChangedRun& run) const {
    const auto is_code = [](const LineTree& tree) {
      return [&](std::size_t row) { return tree.nature(row).kind != Comment; };
    };
    const auto code = std::ranges::count_if(run.deleted, is_code(file_));
    if (code <= std::ranges::count_if(run.inserted, is_code(tree_))) return kNoRow;
    const auto stands_alone = [&](std::size_t row) {
      const bool heads_new_row = row + 1 < tree_.size() && tree_.blanks_above(row + 1).empty() &&
                                 !tree_[row + 1].closes && (run.below == nullptr || run.below->row != row + 1);
      const bool may_stand_for_code =
          !heads_new_row || (code > 1 && run.inserted.size() == 1) || Wording(tree_[row].text).is("says unchanged");
      return !is_code(tree_)(row) && may_stand_for_code && block_.copies(row).empty() &&
             !trim(tree_[row].text).starts_with('*');
    };
    const auto comment = std::ranges::find_if(run.inserted, stands_alone);
    return comment == run.inserted.end() ? kNoRow : *comment;
  }

  /// What the run deletes from the parts of the file that the block does not give anew, less what it puts there.
  [[nodiscard]] std::size_t rows_left_out(const ChangedRun& run) const {
    std::size_t count = 0;
    bool is_in_function = false;
    for (const std::size_t row : run.deleted) {
      std::size_t head = file_[row].head;
      while (head != kNoRow && partners_[head] == kNoRow && head >= run.deleted.front()) head = file_[head].head;
      const std::size_t function = file_.function_around(run.deleted.front());
      const bool is_rewritten =
          head != kNoRow && partners_[head] != kNoRow &&
          (file_[head].key != tree_[partners_[head]].key ||
           (file_.nature(head).kind == Section && file_.nature(row).kind != Section && file_[row].head == head));
      is_in_function = function != kNoRow;
      count += is_rewritten || (is_in_function && partners_[function] != kNoRow) ? 0 : 1;
    }
    count -= std::min(count, run.inserted.size());
    return is_in_function && count <= block_.size() ? 0 : count;
  }

  [[nodiscard]] bool is_between_changes(const ChangedRun& run) const {
    const std::size_t last = run.steps.back().row + (run.steps.back().takes_row() ? 1 : 0);
    for (std::size_t gap = run.steps.front().row; gap <= last; ++gap) {
      if (block_.is_between_changes(gap) && gap > 0 && gap < block_.size() && run.inserted.empty()) {
        const std::size_t above = tree_[gap - 1].head;
        if (above != kNoRow && above >= block_.piece_of(gap - 1) && !block_.gap(gap + 1).is_marked()) return true;
      }
    }
    return false;
  }

  /// The block has a head of the file with nothing of its old body, and so may show only what is to join that. A
  /// body of statements is given whole, unless a comment may stand for it.
  [[nodiscard]] bool shows_only_changes(const ChangedRun& run) const {
    const std::size_t head = file_[run.deleted.front()].head;
    if (head == kNoRow || partners_[head] == kNoRow || file_[head].depth < 0 || !block_.is_on_path(partners_[head]))
      return false;
    if (!block_.is_known(partners_[head])) return false;
    const auto is_kept = [&](std::size_t row) {
      return partners_[row] != kNoRow && is_wordy(file_[row].text) && !file_[row].closes &&
             tree_[partners_[row]].key == file_[row].key;
    };
    if (std::ranges::any_of(std::views::iota(head + 1, file_[head].end), is_kept)) return false;
    if (file_.language().traits.is_style_sheet) return true;
    const bool lists_members =
        file_.nature(head).is_container() ||
        is_among(outline::leading_identifier(trim(file_[head].text)), "switch match when case select");
    const auto is_comment = [&](std::size_t row) { return tree_.nature(row).kind == Comment; };
    return run.deleted.size() > run.inserted.size() && run.deleted.size() > 1 &&
           (lists_members || std::ranges::any_of(run.inserted, is_comment));
  }

  /// The block names a class or a key only to lead to a later member, or to a new one.
  [[nodiscard]] bool passes_members(const ChangedRun& run) const {
    const std::size_t head = file_[run.deleted.front()].head;
    if (run.above == nullptr || head == kNoRow || partners_[head] == kNoRow || !file_.nature(head).is_container())
      return false;
    const bool follows_head = run.above->file_row == head || trim(file_[run.above->file_row].text) == "{";
    const bool trades_members = !block_.is_marked() && !run.inserted.empty() && file_.nature(head).kind == Keyed;
    return (follows_head || trades_members) && block_.is_on_path(partners_[head]) &&
           file_.function_around(head) == kNoRow && run.deleted.size() > run.inserted.size();
  }

  /// The block shows a definition without the decorators or the comment that it has.
  [[nodiscard]] bool drops_lead(const ChangedRun& run) const {
    const std::size_t head = run.deleted.back() + 1;
    if (head == file_.size() || partners_[head] == kNoRow || !file_.nature(head).is_definition()) return false;
    return file_.lead_of(head) < head && tree_.lead_of(partners_[head]) == partners_[head];
  }

  /// Whether the rows that are matched from this one on, in that direction, include one that the file has once.
  [[nodiscard]] bool is_held(std::size_t row, int direction) const {
    for (; row < file_.size() && partners_[row] != kNoRow; row += static_cast<std::size_t>(direction)) {
      if (block_.copies(partners_[row]).size() == 1 || block_.namesakes(partners_[row]).size() == 1) return true;
    }
    return row >= file_.size();
  }

  /// A definition with another name, or with other parameters where that makes it another, may be meant to join the
  /// one that it resembles. It replaces that one if rows of the file lie on both sides, or if it has that body.
  [[nodiscard]] std::optional<Omission> replaced_definition(const ChangedRun& run) const {
    for (const Step& step : run.steps) {
      if (step.kind != Step::Kind::Revise || is_whole_file_) continue;
      const std::size_t around = file_.function_around(step.file_row);
      if (around != kNoRow && partners_[around] != kNoRow && block_.is_whole(partners_[around])) continue;
      const Nature& old_head = file_.nature(step.file_row);
      const std::size_t end = file_[step.file_row].end;
      const outline::Overloads overloads = file_.language().traits.overloads;
      const bool may_overload = overloads == outline::Overloads::Definitions ||
                                (overloads == outline::Overloads::Signatures && end == step.file_end);
      const bool is_renamed = old_head.label != tree_.nature(step.row).label;
      const bool is_retyped = old_head.kind == Function && may_overload &&
                              parameter_types(file_[step.file_row].text) != parameter_types(tree_[step.row].text);
      if (!(old_head.is_definition() || old_head.kind == Keyed) || !(is_renamed || is_retyped)) continue;
      const bool is_whole = block_.is_whole(step.row);
      if (!is_whole && (!is_renamed || old_head.kind == Keyed)) continue;
      std::size_t body = 0;
      std::size_t same = 0;
      for (std::size_t row = step.file_end; row < end; ++row) {
        body += is_wordy(file_[row].text) && (is_whole || partners_[row] != kNoRow) ? 1 : 0;
        same += is_wordy(file_[row].text) && partners_[row] != kNoRow && tree_[partners_[row]].key == file_[row].key
                    ? 1
                    : 0;
      }
      const std::size_t above = file_.lead_of(step.file_row) - 1;
      const bool is_flanked = above < file_.size() && is_held(above, -1) && is_held(end, 1);
      const bool has_its_lead = above + 1 < step.file_row && run.above != nullptr && &step == run.steps.data() &&
                                is_held(step.file_row - 1, -1) &&
                                std::ranges::all_of(std::views::iota(above + 1, step.file_row), [&](std::size_t row) {
                                  return partners_[row] == kNoRow || tree_[partners_[row]].key == file_[row].key;
                                });
      // Rows that other definitions have too do not tell which one it is.
      const auto is_its_own = [&](std::size_t row) {
        return partners_[row] != kNoRow && block_.copies(partners_[row]).size() == 1;
      };
      const bool has_own_row = std::ranges::any_of(std::views::iota(step.file_end, end), is_its_own);
      const bool is_told = is_whole ? same >= 2 && (has_own_row || !is_renamed) : same == 0 || has_own_row;
      if (is_flanked || has_its_lead || (is_told && (is_renamed ? same == body : 2 * same > body))) continue;
      return Omission{step.file_row, end, RefusalCode::Ambiguous,
                      fmt::format("{} may replace this one or join it", visible(trim(tree_[step.row].text)))};
    }
    return std::nullopt;
  }

  const LineTree& file_;
  const Block& block_;
  const LineTree& tree_;
  std::vector<ChangedRun> runs_;
  std::vector<std::size_t> partners_;  ///< For each row of the file, the row of the block that matches or revises it.
  std::span<const Step> steps_;
  std::size_t spanned_ = 0;
  bool is_whole_file_ = false;
};

}  // namespace

std::vector<Omission> omissions_of(const LineTree& file, const Block& block, const Script& script) {
  return Auditor(file, block, script).omissions();
}

Script keeping(Script script, const std::vector<Omission>& omissions) {
  for (const Omission& omission : omissions) {
    const auto is_inside = [&](const Step& step) {
      return omission.begin <= step.file_row && step.file_end <= omission.end;
    };
    if (omission.code != RefusalCode::Ambiguous) {
      for (Step& step : script.steps)
        step.kind = step.kind == Step::Kind::Delete && is_inside(step) ? Step::Kind::Skip : step.kind;
      continue;
    }
    // The block's definition goes below the file's.
    std::vector<Step> steps;
    for (const Step& step : script.steps) {
      const bool is_its = is_inside(step) && step.file_row < omission.end && step.file_end > omission.begin;
      if (is_its && step.file_row == omission.begin)
        steps.push_back({Step::Kind::Skip, step.row, omission.begin, omission.end, step.shift});
      if (!is_its) steps.push_back(step);
      if (is_its && step.takes_row())
        steps.push_back({Step::Kind::Insert, step.row, omission.end, omission.end, step.shift});
    }
    script.steps = std::move(steps);
  }
  return script;
}

}  // namespace stet::patch
