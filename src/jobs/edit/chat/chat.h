// A conversation about a stored Markdown document. No update is lost when several arrive at once.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/edit/generate/generate.h"

namespace stet::edit {

struct ChatEntry {
  std::string message;
  std::string response;
  std::int64_t time_ms = 0;
  std::string diff;  ///< Empty if the document did not change.
  bool undone = false;
};

struct Session {
  std::string id;
  std::string document;
  std::vector<ChatEntry> history;  ///< Oldest first.
};

struct ChatReply {
  std::string response;  ///< The answer, the questions, what was done, or why nothing was.
  std::string document;  ///< As it is now.
  bool updated = false;
  Outcome outcome;  ///< Its Proposal is over the document as it was just before the change.
};

[[nodiscard]] Result<Session> create_session(const Services& services, std::string document);
/// An unknown id is NotFound, here and below.
[[nodiscard]] Result<Session> read_session(const Services& services, std::string_view id);
/// Stores the changes inside the fence. `block`, if not empty, acts as `--only`. A refused edit is no Error.
[[nodiscard]] Result<ChatReply> chat(const Services& services, std::string_view id, const std::string& message,
                                     const std::string& block, const Run& run);
/// Takes back the last change that is not yet undone. Refused if there is none.
[[nodiscard]] Result<Session> undo_in_session(const Services& services, std::string_view id);

}  // namespace stet::edit
