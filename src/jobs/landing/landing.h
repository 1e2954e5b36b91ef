// From edits to a written file: propose() resolves, fences and checks them, commit() writes what was accepted, and
// undo() takes it back. Every write of a user's file ends here.
// Code outside this folder includes only this header.
#pragma once
// IWYU pragma: begin_exports
#include "jobs/landing/buffers.h"
#include "jobs/landing/commit.h"
#include "jobs/landing/diffs.h"
#include "jobs/landing/kept.h"
#include "jobs/landing/land.h"
#include "jobs/landing/lock_book.h"
#include "jobs/landing/locking.h"
#include "jobs/landing/outside.h"
#include "jobs/landing/pending.h"
#include "jobs/landing/piecemeal.h"
#include "jobs/landing/proposal.h"
#include "jobs/landing/propose.h"
#include "jobs/landing/stacking.h"
#include "jobs/landing/undo.h"
// IWYU pragma: end_exports
