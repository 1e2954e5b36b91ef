// What the user asks of `stet edit`, and what rules alone can tell about it.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enums.h"
#include "core/base/shape.h"
#include "core/text/snapshot.h"
#include "core/text/span.h"

namespace stet::edit {

enum class RequestType { New, Add, Modify, Delete, Question };
constexpr auto spellings_of(RequestType /*tag*/) {
  return std::to_array<std::string_view>({"NEW", "ADD", "MODIFY", "DELETE", "QUESTION"});
}

/// Reads a name in any case.
[[nodiscard]] std::optional<RequestType> request_type_named(std::string_view name);

/// One message of the conversation so far.
struct Turn {
  bool from_user = true;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Turn, (), (from_user, text))

struct Request {
  std::string message;  ///< May be empty when the files hold typed directives.
  /// What may change. One that does not exist is created. If `on_disk`, the paths in the message join them, and with
  /// none given the planner may open any file.
  std::vector<Snapshot> files;
  std::vector<Snapshot> context;  ///< Read-only.
  std::vector<std::string> only;  ///< Blocks, as `--only` names them.
  std::vector<std::string> keep;
  std::vector<Turn> history;  ///< Oldest first.
  /// The files belong to the workspace, so AGENTS.md and search hits are context. False for a text that a client sent.
  bool on_disk = false;
  bool require_fence = false;    ///< Fail (NeedsUser) rather than edit with everything open.
  std::optional<bool> annotate;  ///< Overrides `annotation.enabled` and `annotation.sample`.
  /// Carry out only the directive typed on this line, and leave the others where they are.
  std::optional<std::size_t> directive_line;
  bool is_tested = false;           ///< `--test` was given.
  bool remembered = true;           ///< False keeps it out of `stet stats`, and earlier verdicts out of its prompt.
  std::vector<std::string> within;  ///< Globs, from folders and globs given as arguments. The planner chooses in them.
  bool files_are_final = false;     ///< The user has corrected the list, so nothing joins it.
  bool hides_dotfiles = false;      ///< As the server does, so that a client cannot have a model read them out.
  std::optional<Span> selection;    ///< Set by open_selection().

  /// Among `files` or `context`.
  [[nodiscard]] bool has(std::string_view name) const;
};
BOOST_DESCRIBE_STRUCT(Request, (),
                      (message, files, context, only, keep, history, on_disk, require_fence, hides_dotfiles))

/// A name for a text that has only a language, such as "python" or "md". An empty language is Strudel.
[[nodiscard]] std::string name_for_language(std::string_view language);

/// By whole words and the leading verb. An unclear request on a text that is not empty is Modify.
[[nodiscard]] RequestType classify(std::string_view message, bool text_is_empty);
/// Whether it speaks of text that is already there, so that a missing file is a mistake and not one to create.
[[nodiscard]] bool presumes_text(std::string_view message);
/// Whether it asks for many places by its own words: "all", "every".
[[nodiscard]] bool is_broad(std::string_view message);
/// Whether it is about a text from end to end: "translate this page", "the whole readme".
[[nodiscard]] bool covers_whole(std::string_view message);
/// Whether it asks for many places and does not say where: "remove all prints", "use tabs in every file".
[[nodiscard]] bool spans_project(std::string_view message);
/// The old name in "rename the function old_name to new_name", unless the request confines that to a block or a file.
[[nodiscard]] std::optional<std::string> renamed_in(std::string_view message);
/// Whether it plainly asks for most of a text to go: "start over", "keep only the summary", "shorten the document".
[[nodiscard]] bool asks_to_cut_most(std::string_view message);
/// Whether it asks to remove, shorten or rewrite what is called `name`, and not only something in it.
[[nodiscard]] bool asks_to_cut(std::string_view message, std::string_view name);

}  // namespace stet::edit
