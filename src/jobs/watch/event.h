// What an agent's hook says, and what it is answered, in no agent's own words.
#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stet::watch {

struct Replacement {
  std::string old_text;
  std::string new_text;
  bool everywhere = false;
};

struct CellEdit {
  std::string mode;  ///< "replace", "insert" or "delete".
  std::string id;
  std::string type;
  std::string source;
};

/// With only a path, its result is not known.
struct FileEdit {
  std::string path;
  std::optional<std::string> whole_text;
  std::vector<Replacement> replacements;
  std::optional<CellEdit> cell;
};

struct ToolCall {
  enum class Reach { Nothing, NamedFiles, Anything };
  std::string id;
  Reach reach = Reach::Anything;  ///< What it may write.
  std::optional<FileEdit> edit;
  std::string patch;                   ///< In the format that starts with "*** Begin Patch".
  std::string command;                 ///< A shell's. It is read only for the names of files.
  std::optional<std::int64_t> ran_ms;  ///< Without the wait for the user's permission.
};

struct Event {
  enum class Kind {
    Other,
    TurnStart,
    BeforeCall,
    Asking,  ///< The latest call waits for the user's permission.
    AfterCall,
    CallsOver,  ///< Those of `over` that have had no AfterCall never ran.
    TurnEnd,
    SessionEnd,
  };
  Kind kind = Kind::Other;
  std::string agent;
  std::string session;
  std::filesystem::path folder;  ///< Where relative paths start.
  std::string prompt;
  ToolCall call;
  std::vector<std::string> over;
};

/// All are empty if there is nothing to say.
struct Answer {
  std::string denial;     ///< Only for BeforeCall.
  std::string for_agent;  ///< Only for AfterCall and TurnEnd.
  std::string for_user;
};

/// The files that make the agents call Stet.
struct HookSettings {
  std::vector<std::filesystem::path> files;
  std::function<bool(std::string_view before, std::string_view after)> are_weakened;
};

}  // namespace stet::watch
