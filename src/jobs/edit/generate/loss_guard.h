// A model's mark on a title or a class opens nearly all of a file, and with no marks all of it is open. Such a fence
// cannot tell a small edit from one that wipes the file, so this does.
#pragma once
#include "jobs/edit/generate/brief.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/source.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

/// Holds back every change if, under one mark of a model's or under none, they remove more than half of a file and put
/// it nowhere else. Not so if the request plainly asks for that, or if the user drew the fence.
void hold_back_sweeping_loss(const Plan& plan, const Sources& sources, landing::Proposal& proposal);
/// Where all of a document or of a part is open, and the request is not to remove anything, holds back a change that
/// drops a section from a text that `is_written_out` anew, or any block in a pass such as proofreading or translating.
void hold_back_omissions(const Assignment& assignment, bool is_written_out, landing::Proposal& proposal);

}  // namespace stet::edit
