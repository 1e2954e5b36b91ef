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
/// A model that writes a long text out anew may skip a section. Where all of a document or of a part is open, this
/// holds back the change that drops one, unless the request is to remove something.
void hold_back_omitted_sections(const Assignment& assignment, landing::Proposal& proposal);

}  // namespace stet::edit
