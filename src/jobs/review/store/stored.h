// Reviews as they are kept in Records. Fields are only ever added.
#pragma once
#include <cstddef>
#include <utility>

#include "core/base/shape.h"
#include "jobs/review/finding.h"

namespace stet {
BOOST_DESCRIBE_STRUCT(Spend, (), (calls, unpriced_calls, input_tokens, output_tokens, dollars))
BOOST_DESCRIBE_STRUCT(Error, (), (kind, message, hint))

namespace review {

/// Without its verdict, which changes.
struct StoredFinding : Finding {
  std::size_t line_start = 0;
  std::size_t line_end = 0;
};
BOOST_DESCRIBE_STRUCT(StoredFinding, (),
                      (id, file, line_start, line_end, removed, severity, category, description, suggestion, prefix,
                       quote, suffix, has_twins, holds_secret, replacement, unplaced_reason, score, sources, failure,
                       verification, status, block, beside_gap))

/// With its measures among its own fields, and without the diff, which is large and has a record of its own.
struct StoredReview : Review, Measures {};
BOOST_DESCRIBE_STRUCT(StoredReview, (Measures),
                      (id, time_ms, title, base, head, summary, findings, unplaced, quieted, outvoted, skipped,
                       reviewers, unreviewed, spend, branch, since, setup, files, context, refuted, resolved, rejected,
                       stopped))

}  // namespace review

template <>
struct StandIn<review::Finding> {
  using Type = review::StoredFinding;
  static Type of(const review::Finding& finding) { return {finding, finding.lines.first, finding.lines.last}; }
  static review::Finding back(Type stored) {
    stored.lines = {stored.line_start, stored.line_end};
    return std::move(static_cast<review::Finding&>(stored));
  }
};

template <>
struct StandIn<review::Review> {
  using Type = review::StoredReview;
  static Type of(const review::Review& whole) { return {whole, whole.measures}; }
  static review::Review back(Type stored) {
    stored.measures = static_cast<const review::Measures&>(stored);
    return std::move(static_cast<review::Review&>(stored));
  }
};

}  // namespace stet
