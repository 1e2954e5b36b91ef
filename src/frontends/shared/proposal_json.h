// Errors, proposals and spending, as every front end reports them.
#pragma once
#include <vector>

#include "core/base/json.h"
#include "infra/system/run.h"
#include "jobs/landing/landing.h"

namespace stet::frontend {

/// {error:{kind,message,hint}}
[[nodiscard]] json::object error_json(const Error& error);
/// The same, with error.edits:[{index,file,code,message,hint,candidates}].
[[nodiscard]] json::object refusal_json(const std::vector<patch::Refusal>& refusals);
/// {changeId,files,edits,heldBack,diff,notices}, where `diff` shows the accepted changes and `heldBack` the
/// held-back ones that are not among them.
[[nodiscard]] json::object proposal_json(const landing::Proposal& proposal, const landing::Accepted& accepted,
                                         std::string_view change_id);
/// {directive,source,file,startLine,endLine,target,reason}; `text` is the marked file's.
[[nodiscard]] json::object mark_json(const fence::Mark& mark, std::string_view text);
/// {id,time,summary,files,undone}
[[nodiscard]] json::object history_json(const landing::HistoryEntry& entry);
/// {changeId,summary,files,undone,diff}
[[nodiscard]] json::object reverted_json(const landing::Reverted& reverted);
/// {calls,inputTokens,outputTokens,cost,unpricedCalls}; cost is null when no call had a price.
[[nodiscard]] json::object spend_json(const Spend& spend);

}  // namespace stet::frontend
