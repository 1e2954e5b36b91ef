// Finds the edits in a reply, whatever their formats and whatever prose lies between them.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/patch/edit.h"
#include "core/patch/refusal.h"

namespace stet::reply {

// What a reply is read into.
using patch::CreateEdit;
using patch::DeleteEdit;
using patch::Edit;
using patch::EditLine;
using patch::FinalNewline;
using patch::HunkEdit;
using patch::PairEdit;
using patch::PlaceHints;
using patch::Refusal;
using patch::RefusalCode;
using patch::RenameEdit;
using patch::SectionTool;
using patch::SketchEdit;

/// Tells a file's name from a word of prose.
using IsFile = std::function<bool(std::string_view name)>;

/// Tells a name in a file's code from the name of another file.
using FileHas = std::function<bool(std::string_view file, std::string_view word)>;

struct ParsedReply {
  std::vector<Edit> edits;
  std::optional<Refusal> fault;  ///< It is cut off or malformed, so none of its edits may be made.
  std::vector<std::string> notices;
  std::string explanation;
  /// The reply itself, if it has no marked edit and so may be the default file's new text without a fence.
  std::string bare_text;
};

[[nodiscard]] ParsedReply parse_reply(std::string_view reply, std::string_view default_file, const IsFile& is_file,
                                      const FileHas& file_has = {});

}  // namespace stet::reply
