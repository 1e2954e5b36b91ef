// An editor's buffer, and the remarks that follow its text.
#pragma once
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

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

/// What a critic has yet to read. Unset means everything.
using Unread = std::optional<std::vector<Span>>;

struct Document {
  std::string uri;
  Snapshot note;
  std::int64_t version = 0;
  bool is_prose = false;

  std::vector<gadfly::Annotation> annotations;
  std::vector<PlacedFinding> findings;
  Unread unread_by_builtin;
  Unread unread_by_model;

  /// Stopped, and replaced, whenever work that began on this document has gone stale.
  std::stop_source freshness;

  /// Applies one of `contentChanges`. False if it is malformed.
  [[nodiscard]] bool change(const json::value& content_change, PositionEncoding encoding);
  void invalidate_work();

 private:
  void follow(const ChangeSet& change);
};

/// The findings of `review` that are about this text and still open. `before` says where they were last seen.
[[nodiscard]] std::vector<PlacedFinding> place_findings(const review::Review& review, const Snapshot& note,
                                                        const std::vector<PlacedFinding>& before);

}  // namespace stet::lsp
