// Holds the locks against another program's writes, and keeps each of its turns for undo. It judges the disk, and
// never a command. Code outside this folder includes only this header.
#pragma once
// IWYU pragma: begin_exports
#include "jobs/watch/check.h"
#include "jobs/watch/event.h"
#include "jobs/watch/sessions.h"
#include "jobs/watch/watcher.h"
// IWYU pragma: end_exports
