#include "jobs/edit/repair/allowance.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/readings.h"
#include "core/text/diff.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::edit {
namespace {

using Role = patch::EditLine::Role;

/// The share of its words that a line has in common with a misremembered or revised version of itself.
constexpr double kLeastLikenessOfVersions = 0.6;

/// Leave to add, remove or show one line, once.
struct Permit {
  std::size_t edit = 0;
  Role role = Role::Context;
  std::string line;      ///< Folded.
  bool is_part = false;  ///< It may be only a part of a line.
  bool is_used = false;
  std::string used_for;  ///< The line of the file or of the result, folded.
};

/// Folded, and without the blank ones, which come and go freely.
std::vector<std::string> folded_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(text)) {
    if (!is_blank(line)) lines.push_back(fold(line));
  }
  return lines;
}

/// An edit's lines by their roles. A block of new text has only added ones.
patch::HunkEdit lines_of_edit(const patch::Edit& edit) {
  patch::HunkEdit hunk;
  if (const auto* given = std::get_if<patch::HunkEdit>(&edit.action)) hunk = *given;
  if (const auto* pair = std::get_if<patch::PairEdit>(&edit.action)) hunk = patch::as_hunk(*pair);
  if (const auto* block = std::get_if<patch::SketchEdit>(&edit.action)) hunk = patch::as_hunk({"", block->text});
  if (const auto* tool = std::get_if<patch::SectionTool>(&edit.action)) {
    hunk = patch::as_hunk({tool->find_text, tool->text});
  }
  const auto elides = [](const patch::EditLine& line) {
    return line.is_added() && patch::elision_of(line.text) != patch::Elision::None;
  };
  if (std::erase_if(hunk.lines, elides) == 0) return hunk;
  // The elision may stand for any of the old lines, so none of them is known to go.
  for (patch::EditLine& line : hunk.lines) {
    if (line.is_removed()) line.role = Role::Context;
  }
  return hunk;
}

class Allowance {
 public:
  Allowance(std::span<const patch::Edit> edits, std::string_view before, std::string_view after)
      : before_(before), edit_count_(edits.size()) {
    for (std::size_t index = 0; index < edits.size(); ++index) permit(index, edits[index]);
    for (const ChangeSet change = diff_lines(before, after); const auto& [span, text] : change.splices()) {
      for (const auto& [lines, side] : {std::pair(span.in(before), &removed_), {text, &added_}}) {
        for (std::string& line : folded_lines(lines)) {
          places_[line].push_back(span);
          side->push_back(std::move(line));
        }
      }
    }
    for (std::string& line : folded_lines(after)) ++copies_after_[std::move(line)];
  }

  std::expected<void, std::string> check() {
    // A line that an edit shows as context may be written again, as when it is indented anew.
    std::erase_if(added_, [&](const std::string& line) {
      const auto old = std::ranges::find(removed_, line);
      if (old == removed_.end() || take_exact(Role::Context, line) == nullptr) return false;
      removed_.erase(old);
      return true;
    });
    std::map<std::size_t, const Permit*> last_placed;
    for (const std::string& line : added_) {
      const Permit* permit = take_exact(Role::Added, line);
      if (permit == nullptr) permit = take_part(line);
      if (permit == nullptr) return amiss("adds {}, which the reply does not", line);
      if (!patch::is_wordy(line) || copies_after_[line] > 1) continue;
      if (std::exchange(last_placed[permit->edit], permit) > permit) return amiss("puts {} out of order", line);
    }
    std::erase_if(removed_, [&](const std::string& line) { return take_exact(Role::Removed, line) != nullptr; });
    for (const std::string& line : removed_) {
      if (!take_version(line)) return amiss("removes {}, which the reply does not", line);
    }
    for (const Permit& permit : permits_) {
      const bool is_left_out = permit.role == Role::Added && !permit.is_used && !copies_after_.contains(permit.line);
      if (is_left_out) return amiss("leaves out {}", permit.line);
      const bool is_kept = permit.role == Role::Removed && !permit.is_used && copies_after_.contains(permit.line);
      if (is_kept && patch::is_wordy(permit.line) && !is_moved(permit))
        return amiss("keeps {}, which the reply removes", permit.line);
    }
    for (std::size_t edit = 0; edit < edit_count_; ++edit) {
      const auto is_made = [&](const Permit& each) {
        return each.edit == edit && each.is_used && each.role != Role::Context;
      };
      if (std::ranges::none_of(permits_, is_made)) return std::unexpected("leaves an edit unmade");
      if (auto replaced = check_replaced(edit); !replaced) return replaced;
    }
    return {};
  }

 private:
  static std::unexpected<std::string> amiss(fmt::format_string<std::string> wording, std::string_view line) {
    return std::unexpected(fmt::format(wording, patch::visible(line)));
  }

  /// An edit that replaces lines does not become an insertion, or a move.
  [[nodiscard]] std::expected<void, std::string> check_replaced(std::size_t edit) const {
    std::vector<Permit> own;
    std::ranges::copy_if(permits_, std::back_inserter(own), [&](const Permit& each) { return each.edit == edit; });
    const auto goes = [&](const Permit& each) {
      return each.role == Role::Removed && patch::is_wordy(each.line) && !is_moved(each);
    };
    const auto first_gone = std::ranges::find_if(own, goes);
    if (first_gone == own.end()) return {};
    if (std::ranges::none_of(own, [&](const Permit& each) { return goes(each) && each.is_used; })) {
      return amiss("removes nothing like {}, which the reply removes", first_gone->line);
    }
    // Context parts an edit's runs of changed lines, and the file may have gained lines there.
    Span run{before_.size(), 0};
    for (const Permit& each : own) {
      if (each.role == Role::Context) run = {before_.size(), 0};
      const auto places = places_.find(each.used_for);
      if (each.role == Role::Context || places == places_.end() || places->second.size() != 1) continue;
      const Span place = places->second.front();
      const bool is_apart = run.begin <= run.end && !run.touches(place);
      const Span gap{std::min(run.end, place.end), std::max(run.begin, place.begin)};
      for (const std::string& line : folded_lines(is_apart ? gap.in(before_) : "")) {
        const bool is_its_own = places_.contains(line) || std::ranges::count(own, line, &Permit::line) > 0;
        if (patch::is_wordy(line) && !is_its_own)
          return amiss("puts {} apart from the lines beside it in the reply", each.line);
      }
      run = {std::min(run.begin, place.begin), std::max(run.end, place.end)};
    }
    return {};
  }

  void permit(std::size_t index, const patch::Edit& edit) {
    const auto* pair = std::get_if<patch::PairEdit>(&edit.action);
    const bool is_part =
        (pair != nullptr && pair->substring) || std::holds_alternative<patch::SectionTool>(edit.action);
    const patch::HunkEdit hunk = lines_of_edit(edit);
    const bool is_block = std::holds_alternative<patch::SketchEdit>(edit.action);
    for (const patch::EditLine& line : hunk.lines) {
      if (is_blank(line.text)) continue;
      permits_.push_back({index, line.role, fold(line.text), is_part});
      if (is_block) revisable_.push_back(permits_.size() - 1);
    }
  }

  Permit* take_exact(Role role, std::string_view line) {
    const auto found = std::ranges::find_if(
        permits_, [&](const Permit& each) { return !each.is_used && each.role == role && each.line == line; });
    if (found == permits_.end()) return nullptr;
    found->is_used = true;
    found->used_for = line;
    return &*found;
  }

  /// For new text that stands between the start and the end of a line that it replaces. What lay between those is then
  /// all that counts as removed.
  Permit* take_part(std::string_view line) {
    for (Permit& permit : permits_) {
      const std::size_t at = line.find(permit.line);
      if (permit.is_used || !permit.is_part || permit.role != Role::Added || at == std::string_view::npos) continue;
      const std::string_view start = line.substr(0, at);
      const std::string_view end = line.substr(at + permit.line.size());
      const auto old = std::ranges::find_if(removed_, [&](std::string_view each) {
        return each.size() > start.size() + end.size() && each.starts_with(start) && each.ends_with(end);
      });
      if (old == removed_.end()) continue;
      *old = old->substr(start.size(), old->size() - start.size() - end.size());
      permit.is_used = true;
      return &permit;
    }
    return nullptr;
  }

  /// The diff of the texts may show a line that an edit moves as standing still.
  [[nodiscard]] bool is_moved(const Permit& removed) const {
    return std::ranges::any_of(
        permits_, [&](const Permit& each) { return each.role == Role::Added && each.line == removed.line; });
  }

  bool take_version(std::string_view line) {
    const auto is_version = [&](const Permit& permit) {
      return patch::likeness(permit.line, line) >= kLeastLikenessOfVersions;
    };
    for (Permit& permit : permits_) {
      if (permit.role != Role::Removed || permit.is_used || !is_version(permit)) continue;
      permit.is_used = true;
      permit.used_for = line;
      return true;
    }
    const auto revised = std::ranges::find_if(
        revisable_, [&](std::size_t index) { return permits_[index].is_used && is_version(permits_[index]); });
    if (revised == revisable_.end()) return false;
    revisable_.erase(revised);
    return true;
  }

  std::string_view before_;
  std::size_t edit_count_;
  std::vector<Permit> permits_;
  std::vector<std::size_t> revisable_;  ///< The permits of blocks, each of which may replace its old version.
  std::vector<std::string> removed_;
  std::vector<std::string> added_;
  std::map<std::string, std::vector<Span>> places_;  ///< Where in `before_` each line was added or removed.
  std::map<std::string, std::size_t> copies_after_;
};

}  // namespace

std::expected<void, std::string> check_placement(std::span<const patch::Edit> edits, std::string_view before,
                                                 std::string_view after) {
  return Allowance(edits, before, after).check();
}

}  // namespace stet::edit
