// A conversation about a stored Markdown document. No update is lost when several arrive at once.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/shape.h"
#include "jobs/edit/generate/generate.h"

namespace stet::edit {

/// A Splice, as sessions store one.
struct UndoSplice {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(UndoSplice, (), (begin, end, text))

struct ChatEntry {
  std::string message;
  std::string response;
  std::int64_t time_ms = 0;
  std::string diff;  ///< Empty if the document did not change.
  bool undone = false;
  std::vector<UndoSplice> inverse;  ///< Takes the change back.

  static constexpr auto kFields = std::to_array<FieldNote>({
      {.member = "time_ms", .key = "time"},
      {.member = "diff", .presence = Presence::OmitEmpty},
      {.member = "undone", .presence = Presence::OmitEmpty},
      {.member = "inverse", .presence = Presence::OmitEmpty},
  });
};
BOOST_DESCRIBE_STRUCT(ChatEntry, (), (message, response, time_ms, diff, undone, inverse))

struct Session {
  std::string id;
  std::string document;
  std::vector<ChatEntry> history;  ///< Oldest first.
};
BOOST_DESCRIBE_STRUCT(Session, (), (document, history))

struct ChatReply {
  std::string response;  ///< The answer, the questions, what was done, or why nothing was.
  std::string document;  ///< As it is now.
  bool updated = false;
  Outcome outcome;  ///< Its Proposal is over the document as it was just before the change.
};

[[nodiscard]] Result<Session> create_session(const Services& services, std::string document);
/// An unknown id is NotFound, here and below.
[[nodiscard]] Result<Session> read_session(const Services& services, std::string_view id);
[[nodiscard]] Result<> delete_session(const Services& services, std::string_view id);
/// Stores the changes inside the fence. `block`, if not empty, acts as `--only`. A refused edit is no Error.
[[nodiscard]] Result<ChatReply> chat(const Services& services, std::string_view id, const std::string& message,
                                     const std::string& block, const Run& run);
/// Takes back the last change that is not yet undone. Refused if there is none.
[[nodiscard]] Result<Session> undo_in_session(const Services& services, std::string_view id);

}  // namespace stet::edit
