// The writing critic: analyze() gives annotations, and the guard withholds wording that a model offers.
// Code outside this folder includes only this header.
#pragma once
// IWYU pragma: begin_exports
#include "jobs/gadfly/analyze.h"
#include "jobs/gadfly/annotation.h"
#include "jobs/gadfly/brief.h"
#include "jobs/gadfly/critic/catalogue.h"
#include "jobs/gadfly/feedback.h"
#include "jobs/gadfly/guard/guard.h"
#include "jobs/gadfly/metrics.h"
#include "jobs/gadfly/notes.h"
#include "jobs/gadfly/ranges.h"
// IWYU pragma: end_exports
