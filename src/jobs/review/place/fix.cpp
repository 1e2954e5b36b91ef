// A finding on a file that has moved on since its review.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/anchor/locator.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/outline/outline.h"
#include "core/text/fold.h"
#include "core/text/lines.h"
#include "infra/workspace/workspace.h"
#include "jobs/landing/landing.h"
#include "jobs/review/place/excerpt.h"
#include "jobs/review/place/place.h"
#include "jobs/review/store/history.h"

namespace stet::review {
namespace {

/// The finding's own lines, which must be unchanged. If they had twins, so must the lines around them: once one twin
/// is fixed, the other would pass for it.
std::optional<LineRange> unchanged_lines(const Finding& finding, std::string_view text) {
  const std::string own = finding.own_lines();
  auto places = places_of_lines(text, finding.prefix + finding.quote + finding.suffix);
  std::size_t lines_before =
      split_lines(std::string_view(finding.prefix).substr(0, finding.prefix.size() - finding.head().size())).size();
  if (places.empty() && !finding.has_twins) {
    places = places_of_lines(text, own);
    lines_before = 0;
  }
  if (places.size() != 1) return std::nullopt;
  const std::size_t first = LineIndex(text).line_of(places.front().begin) + lines_before;
  return LineRange{first, first + split_lines(own).size() - 1};
}

/// The quote within its lines, by columns: line endings may have changed, and secrets are not redacted here.
Span quote_within(const Finding& finding, std::string_view text, LineRange lines) {
  const Span whole = LineIndex(text).span_of(lines);
  return {whole.begin + finding.head().size(),
          whole.begin + without_ending(whole.in(text)).size() - finding.tail().size()};
}

/// A replacement that adds to its quote leaves the quote there to be found again.
bool is_applied_already(std::string_view text, Span span, std::string_view replacement) {
  for (auto at = replacement.find(span.in(text)); at != std::string_view::npos;
       at = replacement.find(span.in(text), at + 1)) {
    if (at <= span.begin && text.substr(span.begin - at).starts_with(replacement)) return true;
  }
  return false;
}

fence::Mark mark_around(const Snapshot& file, const outline::Outline& blocks, Span span) {
  const outline::Block* block = blocks.named_around(span);
  return {.file = file.name,
          .span = block != nullptr ? block->span : whole_lines(file.text, span),
          .target = block != nullptr ? block->label() : ""};
}

/// Whether `span` is a copy of the finding's lines elsewhere. A block that is gone may only have been renamed.
bool is_outside_its_block(const Finding& finding, const outline::Outline& blocks, Span span) {
  const outline::Block* around = blocks.named_around(span);
  return !finding.block.empty() && (around == nullptr || around->name != finding.block) &&
         std::ranges::count(blocks.blocks(), finding.block, &outline::Block::name) > 0;
}

/// Whether the fix stands between the lines that were around the finding.
bool is_applied(const Finding& finding, std::string_view text) {
  if (!finding.replacement) return false;
  const std::string before = finding.prefix + finding.quote + finding.suffix;
  std::string after = finding.prefix + *finding.replacement + finding.suffix;
  if (finding.deletes()) {
    const Span own = line_around(after, finding.prefix.size());
    after.erase(own.begin, own.size());
  }
  return !places_of_lines(text, after).empty() &&
         (after.size() > before.size() || places_of_lines(text, before).empty());
}

/// Nothing if the diff removes that line.
std::optional<std::size_t> line_after(const git::FileDiff& diff, std::size_t line) {
  std::size_t moved = line;
  for (const Hunk& hunk : diff.hunks) {
    std::size_t old_line = hunk.old_start;
    for (const HunkLine& each : hunk.lines) {
      if (old_line > line) return moved;
      if (each.kind == HunkLine::Kind::Added) ++moved;
      if (each.kind == HunkLine::Kind::Removed && old_line == line) return std::nullopt;
      if (each.kind == HunkLine::Kind::Removed) --moved;
      if (each.kind != HunkLine::Kind::Added) ++old_line;
    }
  }
  return moved;
}

/// Nothing unless all of them stand, with no new one between them.
std::optional<LineRange> lines_after(const git::FileDiff& diff, LineRange lines) {
  const auto first = line_after(diff, lines.first);
  for (std::size_t i = 1; first && lines.first + i <= lines.last; ++i) {
    if (line_after(diff, lines.first + i) != *first + i) return std::nullopt;
  }
  return first ? std::optional(LineRange{*first, *first + lines.last - lines.first}) : std::nullopt;
}

/// Where the branch still removes the lines of a finding.
std::optional<LineRange> lines_still_removed(const Plan& plan, const Finding& finding) {
  for (const ChangedFile& file : plan.all_files()) {
    if (file.diff.path != finding.file) continue;
    const Excerpt old_side(file.diff, true);
    for (const Span place : places_of_lines(old_side.text(), finding.own_lines())) {
      if (old_side.is_changed(place)) return old_side.lines_of(place);
    }
  }
  return std::nullopt;
}

/// Puts the finding on new lines of any file that are its own but for their indentation or a comment after them.
bool follow_moved_lines(const Plan& plan, Finding& finding) {
  for (const git::FileDiff& diff : plan.memory.since_last) {
    const Excerpt added(diff, false);
    const anchor::Location there = anchor::locate(added.text(), {finding.own_lines()});
    if (!there.writable() || !added.lines_of(there.span) || !added.is_changed(there.span)) continue;
    Finding moved = finding;
    moved.file = diff.path;
    moved.block.clear();
    moved.replacement.reset();
    added.anchor(moved, there.span);
    const std::string_view comment = outline::language_of(diff.path).line_comment;
    const std::string_view tail = trim(moved.tail());
    if (!is_blank(moved.head()) || !(tail.empty() || (!comment.empty() && tail.starts_with(comment)))) continue;
    finding = std::move(moved);
    return true;
  }
  return false;
}

}  // namespace

bool follow_finding(const Plan& plan, const context::Tree& tree, Finding& finding) {
  const auto diff = std::ranges::find(plan.memory.since_last, finding.file, &git::FileDiff::old_path);
  if (diff == plan.memory.since_last.end()) return true;
  finding.file = diff->path;
  if (!finding.placed()) return diff->status != git::FileDiff::Status::Deleted;
  auto lines = finding.removed ? lines_still_removed(plan, finding) : lines_after(*diff, finding.lines);
  if (!finding.removed) {
    const std::string text = tree.read(finding.file).value_or(Snapshot{}).text;
    if (!lines) lines = unchanged_lines(finding, redact(text));
    if (lines && !text.empty() && is_fixed(finding, text, quote_within(finding, text, *lines))) return false;
    if (!lines && finding.beside_gap) {
      finding.unplace("the lines beside the removed ones have changed");
      return true;
    }
    if (!lines) {
      // A fix that wraps the lines in a guard indents them too.
      const std::string fixed = finding.replacement ? fold(finding.fixed_lines()) : "";
      const bool is_wrapped = fixed.contains(fold(trim(finding.own_lines()))) && fold(text).contains(fixed);
      return !is_wrapped && follow_moved_lines(plan, finding);
    }
  }
  finding.lines = lines.value_or(finding.lines);
  return lines.has_value();
}

void compare_with_work_tree(const Services& services, Review& review) {
  // A patch may never have been applied here.
  if (review.base.empty()) return;
  std::map<std::string, std::string> texts;
  for (Finding& finding : review.findings) {
    if (finding.removed) continue;
    const auto [entry, is_new] = texts.try_emplace(finding.file);
    if (is_new) entry->second = redact(services.workspace.read(finding.file).value_or(Snapshot{}).text);
    const std::string& text = entry->second;
    finding.applied = is_applied(finding, text);
    finding.outdated = finding.applied || !unchanged_lines(finding, text);
  }
}

std::optional<Span> find_again(const Finding& finding, std::string_view text) {
  if (!finding.placed() || finding.removed) return std::nullopt;
  const std::string redacted = redact(text);
  if (const auto lines = unchanged_lines(finding, redacted)) return quote_within(finding, text, *lines);
  if (finding.holds_secret) return std::nullopt;
  const std::size_t near = LineIndex(text).start_of(finding.lines.first) + finding.head().size();
  const anchor::Location location = anchor::locate(text, {finding.quote, finding.prefix, finding.suffix, near});
  return location.found() ? std::optional(location.span) : std::nullopt;
}

bool is_fixed(const Finding& finding, std::string_view text, Span span) {
  if (!finding.replacement) return false;
  const std::string quote = fold(finding.quote);
  const std::string fix = fold(*finding.replacement);
  if (fold(span.in(text)) == quote && !fix.contains(quote)) return false;
  const std::size_t reach = fix.contains(quote) ? finding.replacement->size() : 0;
  const Span around{span.begin - std::min(span.begin, reach), std::min(text.size(), span.end + reach)};
  return fold(whole_lines(text, around).in(text)).contains(fix);
}

Result<landing::Proposal> propose_fix(const Services& services, const Finding& finding, const Snapshot& current) {
  if (!finding.replacement) {
    return fail(ErrorKind::Refused, fmt::format("finding {} has no replacement that is safe to apply", finding.id),
                "Make the change yourself, or ask for it with `stet edit`.");
  }
  const auto lines = unchanged_lines(finding, redact(current.text));
  const outline::Outline blocks(current.name, current.text);
  if (!lines || is_outside_its_block(finding, blocks, quote_within(finding, current.text, *lines))) {
    return fail(ErrorKind::Refused,
                fmt::format("the lines of finding {} have changed in {}, or can no longer be told from others",
                            finding.id, current.name),
                "Review the change again.");
  }
  const Span span =
      finding.deletes() ? LineIndex(current.text).span_of(*lines) : quote_within(finding, current.text, *lines);
  std::string replacement = with_endings(*finding.replacement, ending_near(current.text, span.begin));
  if (finding.holds_secret) {
    std::size_t number = 0;
    for (const Secret& secret : find_secrets(span.in(current.text))) {
      replacement = replace_all(replacement, secret_slot(++number), secret.text);
    }
    if (replacement.contains("[secret ")) {
      return fail(ErrorKind::Refused, fmt::format("the secret in the lines of finding {} is gone", finding.id),
                  "Review the change again.");
    }
  }
  if (is_applied_already(current.text, span, replacement)) {
    return fail(ErrorKind::Refused, fmt::format("the fix of finding {} is in {} already", finding.id, current.name));
  }
  return landing::propose(
      services,
      {.placed = {{current.name, {span, std::move(replacement)}}}, .marks = {mark_around(current, blocks, span)}},
      landing::snapshot_reader({current}));
}

}  // namespace stet::review
