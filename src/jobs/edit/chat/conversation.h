// A workspace's last conversation, for the prompt of `stet edit` and for `--continue`.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/base/shape.h"
#include "jobs/edit/generate/generate.h"

namespace stet::edit {

/// What is needed to send a request again.
struct Unfinished {
  std::string message;  ///< Empty if it held a secret, which is never stored.
  std::vector<std::string> only;
  std::vector<std::string> keep;
  bool was_tested = false;  ///< The command itself is not stored, since others may write to a shared store.
};
BOOST_DESCRIBE_STRUCT(Unfinished, (), (message, only, keep, was_tested))

struct Conversation {
  std::vector<std::string> files;  ///< Canonical names.
  std::vector<Turn> turns;
  std::optional<Unfinished> unfinished;  ///< The last request, if it failed or left something undone.
};
BOOST_DESCRIBE_STRUCT(Conversation, (), (files, turns, unfinished))

/// What became of an Outcome's Proposal.
enum class Fate { Unwritten, Drafted, Written };

/// Fails (Usage) if there has been none.
[[nodiscard]] Result<Conversation> last_conversation(const Services& services);
// Each makes the request's history, with this exchange, the last conversation. A failure to store it is only a warning.
Conversation remember_exchange(const Services& services, const Outcome& outcome, Fate fate,
                               const std::vector<std::string>& left_undone = {});
Conversation remember_failure(const Services& services, const Request& request, const Error& error);

/// Makes `request` one about the files as `pending` would leave them.
[[nodiscard]] Result<> follow_up_on(const landing::Proposal& pending, Request& request);

/// What has been typed at this workspace's prompt, oldest first.
[[nodiscard]] std::vector<std::string> typed_lines(const Services& services);
void remember_typed_line(const Services& services, const std::string& line);

}  // namespace stet::edit
