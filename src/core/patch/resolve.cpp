#include "core/patch/resolve.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/paths.h"
#include "core/patch/placing/bulk.h"
#include "core/patch/placing/file_actions.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/new_side.h"
#include "core/patch/placing/order.h"
#include "core/patch/placing/quotes.h"
#include "core/patch/sketch/sketch.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

/// Each refusal costs a search for the nearest lines, and nobody reads more than these.
constexpr std::size_t kMostRefusals = 100;

struct Target {
  Draft draft;
  bool exists = false;
  std::string new_name;
  std::vector<std::size_t> edits;
  std::vector<Doubt> doubts;
  std::optional<BulkPlacer> bulk;
  bool is_presumed_new = false;
  bool is_sized_up = false;  ///< It has been decided whether it gets a BulkPlacer.
};

using Outcome = std::expected<void, Refusal>;

/// As the second block of "Use this: ... instead of: ..." does, in any language.
bool shows_old_text(const Edit& edit, const Draft& draft) {
  const auto* block = std::get_if<SketchEdit>(&edit.action);
  return block != nullptr && edit.may_be_recap && with_endings(draft.base().text, "\n").contains(trim(block->text));
}

/// As the second of two ways to make one change does, in any language.
bool rewrites_earlier_edit(const Edit& edit, Draft& draft, const ChangeSet& change) {
  if (!edit.may_be_recap || !std::holds_alternative<SketchEdit>(edit.action)) return false;
  const ChangeSet undoing = draft.changes().invert(draft.base().text);
  return std::ranges::any_of(change.splices(), [&](const Splice& later) {
    const auto is_overwritten = [&](const Splice& earlier) {
      const Span both{std::max(earlier.span.begin, later.span.begin), std::min(earlier.span.end, later.span.end)};
      return both.begin < both.end && is_wordy(both.in(draft.text()));
    };
    return std::ranges::any_of(undoing.splices(), is_overwritten);
  });
}

/// Then it is no recap of an earlier edit, and may be lines that are to go.
bool was_there_all_along(const Edit& edit, const Draft& draft) {
  const auto* block = std::get_if<SketchEdit>(&edit.action);
  const auto is_old = [&](std::string_view line) { return draft.base().text.contains(line); };
  return block != nullptr && !find_elision(block->text) && std::ranges::all_of(wordy_lines(block->text), is_old);
}

bool asks_the_same(const Edit& a, const Edit& b) { return a.file == b.file && a.action == b.action; }

class Resolver {
 public:
  Resolver(std::vector<Edit> edits, std::string_view default_file, const Reader& read,
           std::span<const std::size_t> readings)
      : default_file_(default_file), read_(read), choices_{readings}, edits_(std::move(edits)) {}

  Result<Resolution> resolve() && {
    resolution_.edit_count = edits_.size();
    if (auto refusal = fault_of_whole_reply()) {
      resolution_.refusals.push_back(std::move(*refusal));
      return std::move(resolution_);
    }
    for (; next_ < edits_.size() && resolution_.refusals.size() < kMostRefusals; ++next_) STET_TRY(take_edit());
    STET_TRY(check_choices());
    for (Target& target : targets_) finish(target);
    return std::move(resolution_);
  }

 private:
  [[nodiscard]] std::optional<Refusal> fault_of_whole_reply() const {
    if (edits_.empty()) {
      return refused(RefusalCode::NoEdits, "there is no edit in it",
                     "Give the file's name on a line, then <<<<<<< SEARCH, the old lines, =======, the new lines and "
                     ">>>>>>> REPLACE. A diff, JSON pairs, or a fenced block under the file's name will do too.")
          .error();
    }
    std::set<std::string_view> names;
    for (const Edit& edit : edits_) names.insert(edit.file);
    if (names.size() <= limits::kFilesInReply) return std::nullopt;
    return refused(RefusalCode::Limit, fmt::format("it names {} files, and the limit is 1,000", names.size()),
                   "Send it in parts.")
        .error();
  }

  [[nodiscard]] Result<> check_choices() const {
    for (const std::size_t number : choices_.chosen) {
      if (std::ranges::count(choices_.taken, number) > 0) continue;
      if (number > 0 && number <= choices_.offered) {
        return fail(ErrorKind::Usage, fmt::format("reading {} is of an edit that has one chosen already", number),
                    "Choose one reading for each edit.");
      }
      return fail(ErrorKind::Usage,
                  fmt::format("there is no reading {}: the reply has {}", number, counted(choices_.offered, "reading")),
                  "Apply the reply without choosing one, to see them.");
    }
    return {};
  }

  /// Each name is read once, and all the names of one file share one Target.
  const Result<Target*>& target_named(std::string_view name) {
    if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
    const auto load = [&]() -> Result<Target*> {
      Snapshot file = STET_TRY(read_(name));
      if (const auto known = by_name_.find(file.name); known != by_name_.end() && known->second) return known->second;
      const bool exists = file.exists;
      Target* target = &targets_.emplace_back(Target{Draft(std::move(file)), exists});
      by_name_.insert_or_assign(target->draft.base().name, target);
      return target;
    };
    Result<Target*> target = load();
    return by_name_.insert_or_assign(std::string(name), std::move(target)).first->second;
  }

  bool is_file(std::string_view name) {
    const auto& target = target_named(name);
    return target && (*target)->exists;
  }

  std::expected<std::string, Refusal> path_for(std::string_view name) {
    return path_meant_by(name, [&](std::string_view path) { return is_file(path); });
  }

  std::expected<std::string, Refusal> file_of(const Edit& edit) {
    if (edit.file.empty()) {
      return refused(RefusalCode::NoFile, "it does not say which file it is for",
                     "Put the file's path, spelled as it is, on the line above the edit, or pass --file.");
    }
    const std::string name = STET_TRY(path_for(edit.file));
    const bool is_tail = !std::holds_alternative<CreateEdit>(edit.action) && default_file_.ends_with("/" + name);
    return is_tail && !is_file(name) ? std::string(default_file_) : name;
  }

  Result<> take_edit() {
    const std::size_t first = next_;
    if (first > 0 && last_repeat_ == first - 1 && asks_the_same(edits_[first], edits_[first - 1])) {
      last_repeat_ = first;
      return {};
    }
    if (is_in_later_whole_file(first)) return {};
    const auto file = file_of(edits_[first]);
    std::string name = file.value_or(edits_[first].file);
    Outcome outcome = file ? Outcome() : std::unexpected(file.error());
    if (file) {
      const auto& target = target_named(name);
      if (!target && target.error().kind != ErrorKind::Refused) return std::unexpected(target.error());
      if (target) name = (*target)->draft.base().name;
      outcome = target ? make(**target) : refused(RefusalCode::BadPath, target.error().message, target.error().hint);
      const bool is_done = !outcome && outcome.error().code == RefusalCode::AlreadyApplied;
      if (is_done && edits_[first].may_be_recap && !(*target)->edits.empty() &&
          !was_there_all_along(edits_[first], (*target)->draft)) {
        resolution_.notices.push_back(fmt::format("edit {} only shows an earlier one, and was skipped", first + 1));
        return {};
      }
    }
    // Of hunks in order, a copy is meant for another place.
    const bool may_repeat = !outcome && !(edits_[first].follows_last && outcome.error().code == RefusalCode::Ambiguous);
    if (outcome || (may_repeat && repeats_earlier_edit(first))) return {};
    outcome.error().index = first + std::max<std::size_t>(outcome.error().index, 1);
    outcome.error().file = std::move(name);
    resolution_.refusals.push_back(std::move(outcome.error()));
    return {};
  }

  /// Models repeat themselves. The copy finds its work done, or else the first has been refused already.
  bool repeats_earlier_edit(std::size_t index) {
    const auto earlier = std::span(edits_).first(index);
    const auto twin =
        std::ranges::find_if(earlier, [&](const Edit& edit) { return asks_the_same(edit, edits_[index]); });
    if (twin == earlier.end() || std::holds_alternative<SectionTool>(twin->action)) return false;
    last_repeat_ = index;
    resolution_.notices.push_back(
        fmt::format("edit {} repeats edit {}, and was skipped", index + 1, twin - earlier.begin() + 1));
    return true;
  }

  /// A reply may show its steps, and then the full file with all of them.
  bool is_in_later_whole_file(std::size_t index) {
    const auto* step = std::get_if<SketchEdit>(&edits_[index].action);
    if (step == nullptr || edits_[index].file.empty()) return false;
    const auto later = std::span(edits_).subspan(index + 1);
    const auto whole = std::ranges::find_if(later, [&](const Edit& edit) {
      const auto* block = std::get_if<SketchEdit>(&edit.action);
      return edit.file == edits_[index].file && block != nullptr && block->claim == SketchEdit::Claim::Described;
    });
    if (whole == later.end()) return false;
    const auto lines = wordy_lines(std::get<SketchEdit>(whole->action).text);
    const std::set<std::string_view> shown(lines.begin(), lines.end());
    if (!std::ranges::all_of(wordy_lines(step->text), [&](auto line) { return shown.contains(line); })) return false;
    resolution_.notices.push_back(
        fmt::format("edit {} is a part of the full file below it, and was skipped", index + 1));
    return true;
  }

  Outcome make(Target& target) {
    const Edit& edit = edits_[next_];
    const std::size_t first = next_;
    Draft& draft = target.draft;
    const auto mended = with_plain_indents(draft, edit.action);
    const Edit::Action& action = mended ? *mended : edit.action;
    STET_TRY(check_new_side(draft, action));
    if (target.exists && !mended && make_in_bulk(target)) {
      target.edits.push_back(first + 1);
      return {};
    }
    const auto appendix = target.exists ? as_appendix(action, draft) : std::nullopt;
    if (const auto created = appendix ? std::nullopt : text_to_create(action, draft, target.exists)) {
      target.bulk.reset();
      const auto* block = std::get_if<SketchEdit>(&action);
      target.is_presumed_new = block != nullptr && block->claim != SketchEdit::Claim::Declared && !block->is_called_new;
      draft.apply(STET_TRY(place_new_file(draft, *created, target.exists)));
      target.exists = true;
    } else if (!target.exists) {
      return refused(RefusalCode::MissingFile, "there is no such file",
                     "Give its path from the root. To create a file, send its whole text with an empty old side.");
    } else if (const auto* deletion = std::get_if<DeleteEdit>(&action)) {
      STET_TRY(check_deletion(draft, *deletion));
      target.exists = false;
    } else if (const auto* rename = std::get_if<RenameEdit>(&action)) {
      STET_TRY(rename_to(target, rename->new_name));
    } else {
      ChangeSet change = STET_TRY(appendix ? place_hunk(draft, *appendix) : place(draft, action));
      if (appendix) draft.notices.push_back(fmt::format("edit {} has an empty SEARCH, and went at the end", first + 1));
      if (!change.empty() && !target.edits.empty() && shows_old_text(edit, draft)) {
        return refused(RefusalCode::Ambiguous, "the block has the file's old lines, and would undo an earlier edit",
                       "Leave it out, or send a SEARCH/REPLACE block.");
      }
      if (!target.edits.empty() && rewrites_earlier_edit(edit, draft, change)) {
        return refused(RefusalCode::Ambiguous, "the block rewrites an earlier edit, and may be an alternative to it",
                       "Send only the one that is to be made.");
      }
      if (change.empty() && draft.notices.empty()) {
        draft.notices.push_back(fmt::format("edit {} changes nothing", first + 1));
      }
      if (target.bulk) target.bulk->follow(change);
      draft.apply(std::move(change));
    }
    for (const std::string& notice : std::exchange(draft.notices, {})) {
      resolution_.notices.push_back(fmt::format("{}: {}", draft.base().name, notice));
    }
    for (Doubt& doubt : std::exchange(draft.doubts, {})) {
      std::tie(doubt.refusal.index, doubt.refusal.file) = std::pair(first + 1, draft.base().name);
      target.doubts.push_back(std::move(doubt));
    }
    for (std::size_t index = first; index <= next_; ++index) target.edits.push_back(index + 1);
    return {};
  }

  /// If it gives false, the draft is up to date.
  bool make_in_bulk(Target& target) {
    if (!std::exchange(target.is_sized_up, true)) target.bulk = BulkPlacer::of(target.draft, edits_, next_);
    if (!target.bulk) return false;
    if (target.bulk->make(target.draft, next_, edits_[next_].action)) return true;
    target.bulk->flush(target.draft);
    return false;
  }

  Placed place(Draft& draft, const Edit::Action& action) {
    if (const auto* hunk = std::get_if<HunkEdit>(&action)) return place_in_order(draft, *hunk);
    if (const auto* pair = std::get_if<PairEdit>(&action)) return place_pair(draft, *pair);
    if (const auto* sketch = std::get_if<SketchEdit>(&action)) return place_sketch(draft, *sketch, choices_);
    // Tools in a row go together, so that a renamed heading still answers to its old name.
    std::vector<SectionTool> tools = {std::get<SectionTool>(action)};
    while (next_ + 1 < edits_.size() && edits_[next_ + 1].file == edits_[next_].file &&
           std::holds_alternative<SectionTool>(edits_[next_ + 1].action)) {
      tools.push_back(std::get<SectionTool>(edits_[++next_].action));
    }
    return place_section_tools(draft, tools);
  }

  /// Order only settles a tie. A hunk that fits once lands wherever it is.
  Placed place_in_order(Draft& draft, const HunkEdit& hunk) {
    Placed placed = place_hunk(draft, hunk);
    if (placed || placed.error().code != RefusalCode::Ambiguous) return placed;
    const bool is_in_series =
        edits_[next_].follows_last || (next_ + 1 < edits_.size() && edits_[next_ + 1].follows_last);
    if (!is_in_series) return placed;
    if (std::ranges::all_of(hunk.lines, &EditLine::is_context)) return ChangeSet();
    if (!lines_by_order_.contains(next_)) {
      std::size_t begin = next_;
      std::size_t end = next_ + 1;
      while (begin > 0 && edits_[begin].follows_last) --begin;
      while (end < edits_.size() && edits_[end].follows_last) ++end;
      for (const std::size_t line : lines_by_order(draft, std::span(edits_).subspan(begin, end - begin))) {
        lines_by_order_[begin++] = line;
      }
    }
    HunkEdit settled = hunk;
    settled.hints.start_line = lines_by_order_[next_];
    if (settled.hints.start_line > 0) return place_hunk(draft, settled);
    if (!edits_[next_].follows_last || !hunk.hints.landmarks.empty()) return placed;
    settled.hints.landmarks = landmarks_in(edits_[next_ - 1]);
    Placed in_scope = settled.hints.landmarks.empty() ? placed : place_hunk(draft, settled);
    return in_scope ? std::move(in_scope) : std::move(placed);
  }

  Outcome rename_to(Target& target, std::string_view spelled) {
    const std::string name = STET_TRY(path_for(spelled));
    const auto& found = target_named(name);
    if (!found) return refused(RefusalCode::BadPath, found.error().message, found.error().hint);
    const Target* const other = *found;
    if (other == &target) {
      if (name != target.draft.base().name) target.draft.notices.push_back(fmt::format("{} is its name already", name));
      return {};
    }
    if (other->exists || other->draft.base().exists) {
      return refused(RefusalCode::FileExists, fmt::format("its new name, {}, is taken", other->draft.base().name),
                     "Choose another name.");
    }
    target.new_name = other->draft.base().name;
    by_name_.insert_or_assign(name, &target);
    by_name_.insert_or_assign(target.new_name, &target);
    return {};
  }

  void finish(Target& target) {
    if (target.edits.empty() || (!target.exists && !target.draft.base().exists)) return;
    if (target.bulk) target.bulk->flush(target.draft);
    auto [base, changes] = std::move(target.draft).finish();
    if (!base.exists && !target.new_name.empty()) base.name = std::exchange(target.new_name, {});
    if (!target.exists) changes = {};
    resolution_.files.push_back({std::move(base), std::move(changes), !target.exists,
                                 target.exists ? target.new_name : "", std::move(target.edits),
                                 std::move(target.doubts), target.is_presumed_new});
  }

  std::string_view default_file_;
  const Reader& read_;
  ReadingChoices choices_;
  std::vector<Edit> edits_;
  std::size_t next_ = 0;
  std::optional<std::size_t> last_repeat_;             ///< Further copies right after it are skipped without a search.
  std::map<std::size_t, std::size_t> lines_by_order_;  ///< By the index of a hunk.
  std::deque<Target> targets_;
  std::map<std::string, Result<Target*>, std::less<>> by_name_;
  Resolution resolution_;
};

}  // namespace

Result<Resolution> resolve(std::vector<Edit> edits, std::string_view default_file, const Reader& read,
                           std::span<const std::size_t> readings) {
  auto resolution = STET_TRY(Resolver(std::move(edits), default_file, read, readings).resolve());
  std::ranges::sort(resolution.files, {}, [](const ResolvedFile& file) { return file.edits.front(); });
  return resolution;
}

}  // namespace stet::patch
