// Looking after an installation: `init`, `doctor`, `stats` and `store copy`.
// Code outside this folder includes only this header.
#pragma once
// IWYU pragma: begin_exports
#include "jobs/admin/doctor.h"
#include "jobs/admin/init.h"
#include "jobs/admin/stats.h"
#include "jobs/admin/store_copy.h"
// IWYU pragma: end_exports
