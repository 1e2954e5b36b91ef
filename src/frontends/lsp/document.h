// An editor's buffer, and the remarks that follow its text.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/fence/locks.h"
#include "core/text/change_set.h"
#include "core/text/snapshot.h"
#include "frontends/lsp/positions.h"
#include "jobs/gadfly/gadfly.h"
#include "jobs/review/review.h"

namespace stet::lsp {

struct PlacedFinding {
  review::Finding finding;
  Span span;
};

/// Text that a lock binds.
struct LockedSpan {
  fence::LockKind kind = fence::LockKind::Keep;
  Span span;
  std::string why;  ///< For people.
};

/// What a critic has yet to read. Unset means everything.
using Unread = std::optional<std::vector<Span>>;

/// One version of a buffer, which leads to the next once there is one. It lasts while a copy of that Document, or of an
/// earlier one, does.
struct Moment {
  std::vector<ChangeSet> then_typed;
  std::shared_ptr<Moment> next;
};

struct Document {
  std::string uri;
  Snapshot note;
  std::int64_t version = 0;
  std::shared_ptr<Moment> moment = std::make_shared<Moment>();
  const Services* services = nullptr;  ///< Of its project.
  bool is_critiqued = false;
  bool is_critiqued_by_model = false;

  std::vector<gadfly::Annotation> annotations;
  std::vector<PlacedFinding> findings;
  Unread unread_by_builtin;
  Unread unread_by_model;

  /// Stopped, and replaced, whenever work that began on this document has gone stale.
  std::stop_source freshness;

  /// Applies one of `contentChanges`. False if it is malformed.
  [[nodiscard]] bool change(const json::value& content_change, PositionEncoding encoding);
  /// After the last change of a message.
  void begin_version(std::int64_t number);
  void invalidate_work();
  /// Where a span of an earlier copy lies in this one. Nothing if the buffer was opened again in between.
  [[nodiscard]] std::optional<Span> place_of(Span span, const Document& earlier) const;

 private:
  void follow(const ChangeSet& change);
};

/// The findings of `review` that are about this text and still open. `before` says where they were last seen.
[[nodiscard]] std::vector<PlacedFinding> place_findings(const review::Review& review, const Snapshot& note,
                                                        const std::vector<PlacedFinding>& before);
/// By the `.stetlocks` on disk, and the text in the buffer.
[[nodiscard]] Result<std::vector<LockedSpan>> locked_spans(const Document& document);

}  // namespace stet::lsp
