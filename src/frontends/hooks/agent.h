// What differs between agents: where their settings lie, what their hooks say, and how they want to be answered.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/json.h"
#include "jobs/watch/watch.h"

namespace stet::hooks {

struct Agent {
  std::string name;
  std::string title;
  std::filesystem::path project_file;  ///< From the root.
  std::filesystem::path user_file;
  std::vector<std::pair<std::string, watch::Event::Kind>> events;
  /// Fills in what only its payload has: the tool call above all.
  void (*read)(const json::value& payload, watch::Event& event) = nullptr;
  /// Empty to say nothing.
  json::object (*write)(const watch::Answer& answer, const json::value& payload) = nullptr;
  bool has_flat_settings = false;  ///< An event lists commands, and not groups of them.
  std::string caveat;              ///< What the user must still do, or know.
};

// Each is defined in the file of its name.
[[nodiscard]] Agent claude();
[[nodiscard]] Agent codex();
[[nodiscard]] Agent gemini();
[[nodiscard]] Agent cursor();

[[nodiscard]] std::vector<Agent> all_agents();
[[nodiscard]] Result<Agent> agent_named(std::string_view name);
/// The error (Usage) says what is wrong with the payload.
[[nodiscard]] Result<watch::Event> event_of(const Agent& agent, const json::value& payload);

/// The folder that `variable` names, or else `name` in the user's home.
[[nodiscard]] std::filesystem::path user_folder(const std::string& variable, std::string_view name);
/// For a tool that writes one file, from `file_path` and either `content` or `old_string` and `new_string`.
void read_edit(const json::value& input, watch::ToolCall& call);
/// Claude Code's form of an answer, which Codex takes too.
[[nodiscard]] json::object claude_answer(const watch::Answer& answer, const json::value& payload);

}  // namespace stet::hooks
