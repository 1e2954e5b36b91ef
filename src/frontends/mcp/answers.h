// Every result of a tool passes through here, and so fits a client's limit. Claude Code refuses one of over 25,000
// tokens, and other clients show the model both of its forms.
#pragma once
#include <cstddef>
#include <deque>
#include <mutex>
#include <string>
#include <utility>

#include "frontends/mcp/tool.h"

namespace stet::mcp {

/// Safe to share between threads.
class Answers {
 public:
  /// What `tools/call` gives. If lists had to be cut, its `more` says how to get the rest.
  [[nodiscard]] json::object result_of(const Tool& tool, ToolOutcome outcome);
  /// What an earlier answer left for later. Only the last few are kept.
  [[nodiscard]] ToolOutcome rest_at(const Tool& tool, const json::value& cursor);

 private:
  [[nodiscard]] json::object first_part(const Tool& tool, json::object whole);
  [[nodiscard]] std::string keep(const Tool& tool, json::object rest);

  std::mutex mutex_;
  std::deque<std::pair<std::string, json::object>> rests_;  ///< With their cursors, oldest first.
};

}  // namespace stet::mcp
