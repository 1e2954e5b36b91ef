// A review as every front end reports it. Secrets are redacted throughout.
#pragma once
#include "core/base/json.h"
#include "frontends/shared/diagnostics.h"
#include "jobs/review/review.h"

namespace stet::frontend {

/// {id,file,lineStart,lineEnd,side,severity,category,description,suggestion,quote,replacement,score,verdict,
/// sources:[{provider,id,severity,category,description,suggestion}]}. `side` is "new" or "old"; `replacement` and
/// `verdict` ("accepted", "rejected") may be null. An unplaced finding has null lines and a `reason`.
[[nodiscard]] json::object finding_json(const review::Finding& finding);
/// {id,time,title,base,head,summary,complete,failures,findings,unplaced,quieted,skipped:[{file,reason}],unreviewed,
/// reviewers:[{name,model,ok,findings,summary,error,usage}],cost,usage}; `cost` is dollars, or null if unknown.
[[nodiscard]] json::object review_json(const review::Review& review);
/// For a list: {id,time,title,summary,complete,findingCount,cost}.
[[nodiscard]] json::object review_heading_json(const review::Review& review);
/// The reviewed diff: [{file,oldFile,status,hunks:[{oldStart,newStart,lines:[{kind,text}]}]}], where `kind` is
/// "context", "added" or "removed" and `text` has no line ending.
[[nodiscard]] json::array review_diff_json(const review::Review& review);

[[nodiscard]] DiagnosticReport diagnostics_of(const review::Review& review);

}  // namespace stet::frontend
