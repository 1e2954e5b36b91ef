// Editing by request: plan() finds where a request applies, and generate() turns the plan into a Proposal.
// Nothing here writes a file; jobs/landing does.
// Code outside this folder includes only this header.
#pragma once
// IWYU pragma: begin_exports
#include "jobs/edit/chat/chat.h"
#include "jobs/edit/chat/conversation.h"
#include "jobs/edit/eval/eval.h"
#include "jobs/edit/generate/generate.h"
#include "jobs/edit/plan/arguments.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/repair/repair.h"
#include "jobs/edit/request.h"
#include "jobs/edit/selection.h"
#include "jobs/edit/stats/metrics.h"
#include "jobs/edit/suggest/suggest.h"
#include "jobs/edit/testing/testing.h"
#include "jobs/edit/thread/thread.h"
// IWYU pragma: end_exports
