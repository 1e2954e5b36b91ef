// Which files an edit is about. Rules gather the likely ones, and the planner's marks then add some and drop others.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "infra/context/references.h"
#include "infra/context/tree.h"
#include "jobs/edit/plan/plan.h"

namespace stet::edit {

/// Request::files lists those given as arguments, those that the message names, those of a folder or with a use of a
/// renamed name, and last the guesses of search. Each count includes the groups before it.
struct FileScope {
  context::Tree tree;
  std::size_t given = 0;
  std::size_t named = 0;
  std::size_t sure = 0;
  std::size_t listed = 0;
  bool is_open = false;                  ///< The planner may open files that are not listed.
  std::vector<context::Reference> uses;  ///< Of the name that the request renames, in the listed files.
};

/// Adds to the request's files. It may be left with none, if the planner can still find some.
[[nodiscard]] Result<FileScope> gather_files(const Services& services, Request& request, const Run& run);

/// The files not yet listed that a planner's mark opens by this path or glob. One may be new.
[[nodiscard]] std::vector<Snapshot> files_to_open(const Services& services, const FileScope& scope,
                                                  const Request& request, const std::string& path);
/// What the planner may choose from.
[[nodiscard]] std::vector<std::string> names_in_reach(const FileScope& scope, const Request& request);

/// Drops the files that nobody named and no mark opens. With no marks, the best guesses stay, as far as one prompt
/// holds them. Fails (Usage) if none is left.
[[nodiscard]] Result<> settle_files(const Services& services, const FileScope& scope, Plan& plan);

}  // namespace stet::edit
