#include "frontends/lsp/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/anchor/anchor.h"
#include "core/text/diff.h"
#include "jobs/landing/landing.h"
#include "jobs/review/review.h"

namespace stet::lsp {
namespace {

void mark_unread(Unread& unread, const ChangeSet& change) {
  if (!unread) return;
  for (Span& span : *unread) span = change.map(span);
  for (std::size_t i = 0; i < change.splices().size(); ++i) {
    const Span span = change.span_after(i);
    if (!unread->empty() && unread->back().touches(span)) {
      unread->back() = {std::min(unread->back().begin, span.begin), std::max(unread->back().end, span.end)};
    } else {
      unread->push_back(span);
    }
  }
}

std::string why_locked(const landing::BindingLock& lock) {
  const std::string what = lock.block.empty() ? "this file" : lock.block;
  if (lock.origin.empty()) return what + " is marked KEEP AS-IS";
  if (lock.spans.empty()) {
    return fmt::format("{} locks \"{}\", which fits no block, so all of this file is locked until that is corrected",
                       lock.origin, lock.block);
  }
  return fmt::format("{} is {} by {}", what, lock.kind == fence::LockKind::Keep ? "locked" : "made add-only",
                     lock.origin);
}

}  // namespace

bool Document::change(const json::value& content_change, PositionEncoding encoding) {
  const auto text = string_field(content_change, "text");
  const json::value& range = field(content_change, "range");
  const auto span = range.is_null() ? Span{0, note.text.size()} : Positions(note.text, encoding).span_of(range);
  if (!text || !span) return false;
  // Editors often replace a whole line, or the whole text, to change a word of it.
  ChangeSet change;
  const ChangeSet within = diff_words(span->in(note.text), *text);
  for (const Splice& splice : within.splices()) {
    change.append({{span->begin + splice.span.begin, span->begin + splice.span.end}, splice.text});
  }
  follow(change);
  note.text.replace(span->begin, span->size(), *text);
  moment->then_typed.push_back(std::move(change));
  return true;
}

void Document::follow(const ChangeSet& change) {
  std::erase_if(annotations, [&](const gadfly::Annotation& annotation) {
    return change.alters(annotation.span) || (annotation.related && change.alters(annotation.related->span));
  });
  for (gadfly::Annotation& annotation : annotations) {
    annotation.span = change.map(annotation.span);
    if (annotation.related) annotation.related->span = change.map(annotation.related->span);
  }
  for (PlacedFinding& placed : findings) placed.span = anchor::carry(placed.span, change).value_or(Span{});
  std::erase_if(findings, [](const PlacedFinding& placed) { return placed.span.empty(); });
  mark_unread(unread_by_builtin, change);
  mark_unread(unread_by_model, change);
}

void Document::begin_version(std::int64_t number) {
  version = number;
  const auto last = std::exchange(moment, std::make_shared<Moment>());
  last->next = moment;
}

void Document::invalidate_work() { std::exchange(freshness, {}).request_stop(); }

std::optional<Span> Document::place_of(Span span, const Document& earlier) const {
  for (const Moment* past = earlier.moment.get(); past != moment.get(); past = past->next.get()) {
    if (!past->next) return std::nullopt;
    for (const ChangeSet& typed : past->then_typed) span = typed.map(span);
  }
  return span;
}

std::vector<PlacedFinding> place_findings(const review::Review& review, const Snapshot& note,
                                          const std::vector<PlacedFinding>& before) {
  std::vector<PlacedFinding> placed;
  for (const review::Finding& finding : review.findings) {
    if (finding.file != note.name || finding.removed || finding.verdict == review::Verdict::Rejected) continue;
    const auto seen =
        std::ranges::find_if(before, [&](const PlacedFinding& was) { return was.finding.id == finding.id; });
    const bool intact = seen != before.end() && seen->span.in(note.text) == finding.quote;
    const auto span = intact ? seen->span : review::find_again(finding, note.text);
    if (span && !review::is_fixed(finding, note.text, *span)) placed.push_back({finding, *span});
  }
  return placed;
}

Result<std::vector<LockedSpan>> locked_spans(const Document& document) {
  std::vector<LockedSpan> all;
  for (const landing::BindingLock& lock : STET_TRY(landing::locks_on(*document.services, document.note))) {
    if (lock.spans.empty()) all.push_back({fence::LockKind::Keep, {0, document.note.text.size()}, why_locked(lock)});
    for (const Span span : lock.spans) all.push_back({lock.kind, span, why_locked(lock)});
  }
  return all;
}

}  // namespace stet::lsp
