#include "core/patch/placing/draft.h"

#include <algorithm>
#include <bit>

#include "core/base/strings.h"
#include "core/text/hunks.h"

namespace stet::patch {

Draft::Draft(Snapshot base) : Draft(std::move(base), nullptr) {}

Draft::Draft(Snapshot base, const outline::Language* language)
    : base_(std::move(base)),
      language_(language != nullptr ? language : &outline::language_of(base_.name, base_.text)) {
  const std::size_t size = base_.text.size();
  if (size == 0 || !ending_of(base_.text).empty()) return;
  lacked_newline_ = true;
  ends_in_newline_ = false;
  apply(ChangeSet({{size, size}, std::string(ending_near(base_.text, size))}));
}

std::string_view Draft::text() const {
  if (!text_ && steps_taken_ > 0) text_ = steps_.back().apply(base_.text);
  return text_ ? *text_ : base_.text;
}

void Draft::apply(ChangeSet change) {
  if (change.empty()) return;
  const std::string_view before = text();
  const bool keeps_ending = change.splices().back().span.end < before.size();
  if (text_ && change.splices().size() == 1) {
    const Splice& only = change.splices().front();
    text_->replace(only.span.begin, only.span.size(), only.text);
  } else if (text_ || !keeps_ending) {
    text_ = change.apply(before);
  }
  inverse_.reset();
  for (int carries = std::countr_one(steps_taken_++); carries > 0 && !steps_.empty(); --carries) {
    change = steps_.back().compose(change);
    steps_.pop_back();
  }
  steps_.push_back(std::move(change));
  if (keeps_ending) return;
  if (const std::size_t size = text_->size(); size > 0 && ending_of(*text_).empty()) {
    apply(ChangeSet({{size, size}, std::string(ending_near(*text_, size))}));
  }
}

void Draft::set_final_newline(FinalNewline wanted) {
  if (wanted != FinalNewline::Keep) ends_in_newline_ = wanted == FinalNewline::Add;
}

const ChangeSet& Draft::changes() {
  if (steps_.empty()) steps_.emplace_back();
  for (; steps_.size() > 1; steps_.pop_back()) steps_.end()[-2] = steps_.end()[-2].compose(steps_.back());
  return steps_.front();
}

const LineIndex& Draft::disk_lines() {
  if (!disk_lines_) disk_lines_.emplace(base_.text);
  return *disk_lines_;
}

std::size_t Draft::offset_of_disk_line(std::size_t line, Side side) {
  std::size_t offset = disk_lines().start_of(line);
  for (const ChangeSet& step : steps_) offset = step.map(offset, side);
  return offset;
}

bool Draft::is_disk_line(std::size_t offset, std::size_t line) {
  return line > 0 && line <= disk_lines().count() && offset_of_disk_line(line) == line_around(text(), offset).begin;
}

Candidate Draft::candidate(Span span) {
  constexpr std::size_t kMostBytesShown = 6000;
  span = whole_lines(text(), span);
  if (!inverse_) inverse_ = changes().invert(base_.text);
  const LineRange lines = disk_lines().lines_of(inverse_->map(span));
  return {lines, shortened(span.in(text()), kMostBytesShown)};
}

void Draft::doubt(Span span, Refusal refusal) {
  refusal.candidates = {candidate(span)};
  doubts.push_back({disk_lines().span_of(refusal.candidates[0].lines), std::move(refusal)});
}

std::pair<Snapshot, ChangeSet> Draft::finish() && {
  ChangeSet all = changes();
  if (!ends_in_newline_) all = all.compose(ChangeSet({{without_ending(text()).size(), text().size()}, ""}));
  all = as_whole_lines(base_.text, all);
  return {std::move(base_), std::move(all)};
}

}  // namespace stet::patch
