// A waiting Proposal as a client shows it, change by change.
#pragma once
#include "frontends/http/route.h"
#include "jobs/landing/landing.h"

namespace stet::http {

/// Keeps it, and gives {id,notices,changes:[{kind,file,newFile,section,heldBack,reason,hunks}]}. Lines are as in
/// review_diff_json(), with `words`: the ranges that differ.
[[nodiscard]] Result<json::object> offer_proposal(const Services& services, landing::PendingProposal pending);
/// 422, with the reason for each edit.
[[nodiscard]] Reply refusal_reply(const landing::Proposal& proposal);

}  // namespace stet::http
