// Plans, edits, chats and suggestions, as every front end reports them.
#pragma once
#include "core/base/json.h"
#include "jobs/edit/edit.h"

namespace stet::frontend {

/// {type,isActionable,questions,files,marks,options:[{label,marks}],confidence,usedFallback,fallbackReason}.
/// Confidence is from 0 to 1, or null if no model was asked for marks.
[[nodiscard]] json::object plan_json(const edit::Plan& plan);
/// plan_json and `answer`, laid over `settled`: the proposal_json or refusal_json of its Proposal, or nothing.
/// Always has changeId, heldBack and diff, and `files` are those that change.
[[nodiscard]] json::object outcome_json(const edit::Outcome& outcome, json::object settled);
/// {message,response,time,diff,updated,undone}
[[nodiscard]] json::object chat_entry_json(const edit::ChatEntry& entry);

}  // namespace stet::frontend
