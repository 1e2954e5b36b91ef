// Which files Gadfly reads.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/outline/prose.h"
#include "core/text/snapshot.h"
#include "infra/system/run.h"
#include "infra/workspace/workspace.h"

namespace stet::gadfly {

/// By the format that its name shows. What shows none is read as Markdown.
[[nodiscard]] outline::Prose prose_of(const Snapshot& note);
/// Whether a file of this name is a document or plain text.
[[nodiscard]] bool is_prose_file(std::string_view name);
/// Fails (Usage) for a word processor's file or a PDF, saying how to convert it.
[[nodiscard]] Result<> check_readable(std::string_view name);

struct NoteName {
  std::string name;
  std::string typed;  ///< Empty for a file found in a folder.
};

/// For the paths that a user typed: files, folders, or "-" for standard input. Each note once.
[[nodiscard]] Result<std::vector<NoteName>> find_notes(const workspace::Workspace& workspace,
                                                       const std::vector<std::string>& paths, const Run& run);
[[nodiscard]] Result<Snapshot> read_note(const workspace::Workspace& workspace, const NoteName& note);

}  // namespace stet::gadfly
