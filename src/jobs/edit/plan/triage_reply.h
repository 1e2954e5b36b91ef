// What an annotator said, read from JSON or from directive comments in a copy of the file. Nothing is located yet.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/anchor/anchor.h"
#include "core/fence/mark.h"
#include "jobs/edit/request.h"
#include "jobs/edit/source.h"

namespace stet::edit {

struct Annotation {
  fence::Directive directive = fence::Directive::Modify;
  std::string file;           ///< A hint; may be empty.
  anchor::Anchor anchor;      ///< The start of the block, or its name. Empty below the last line.
  std::size_t line = 0;       ///< The block's number, or beside a quote a hint; 0 for none.
  std::size_t last_line = 0;  ///< Of a range of blocks.
  std::string words;          ///< Quoted from the block that `line` numbers.
  bool is_whole_file = false;
  std::string reason;
  std::size_t option = 0;   ///< The reading that it belongs to, from 1; 0 for all.
  bool as_comment = false;  ///< It stood between the lines of the anchor's prefix and its quote.
};

struct TriageReply {
  std::optional<RequestType> type;
  std::vector<std::string> questions;  ///< Empty if the request is actionable.
  std::vector<Annotation> annotations;
};

/// Never fails: what cannot be read is left out. A directive that the files already hold is not the annotator's.
[[nodiscard]] TriageReply read_triage_reply(std::string_view reply, const Sources& sources);

}  // namespace stet::edit
