// Code review by a panel: input/ reads the change, panel/ asks the reviewers, place/ puts each finding on its quote,
// merge/ joins the duplicates, publish/ passes the result on, and store/ keeps it for the next review.
// Code outside this folder includes only this header.
#pragma once
// IWYU pragma: begin_exports
#include "jobs/review/finding.h"
#include "jobs/review/input/plan.h"
#include "jobs/review/input/questions.h"
#include "jobs/review/merge/merge_files.h"
#include "jobs/review/merge/trace.h"
#include "jobs/review/panel/prompt.h"
#include "jobs/review/publish/markdown.h"
#include "jobs/review/publish/post.h"
#include "jobs/review/publish/reports.h"
#include "jobs/review/request.h"
#include "jobs/review/store/history.h"
#include "jobs/review/store/lessons.h"
#include "jobs/review/store/metrics.h"
// IWYU pragma: end_exports
