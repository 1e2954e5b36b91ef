// Ways of asking that several jobs share.
#pragma once
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "infra/model/model.h"

namespace stet::model {

/// The JSON object or array in a reply: the whole text, a fence, or the largest one among prose. Tolerates comments
/// and trailing commas. Never a piece of a larger value that is broken or cut off.
[[nodiscard]] std::optional<json::value> json_in(std::string_view text);
/// Each of them, in order.
[[nodiscard]] std::vector<json::value> all_json_in(std::string_view text);

/// ask(), then json_in(). Fails (Reply) if there is none. The caller checks its shape.
[[nodiscard]] Result<json::value> ask_json(Model& model, const Request& request, const Run& run);

/// `wanted` tokens of prompt, or fewer if the model's window needs the room for its reply.
[[nodiscard]] std::size_t prompt_budget(const Model& model, std::size_t wanted);

/// Makes a request of about that many tokens at most.
using BuildRequest = std::function<Result<Request>(std::size_t budget)>;
/// Builds for prompt_budget(model, wanted) and asks. On a context overflow, builds again with a smaller budget, a
/// few times, and fails (Context) once the request no longer shrinks.
[[nodiscard]] Result<Reply> ask_shrinking(Model& model, std::size_t wanted, const BuildRequest& build, const Run& run);

/// The calls to `tools` that a server without tools wrote as JSON in its text, as {name, arguments}. They have no id.
[[nodiscard]] std::vector<ToolCall> written_calls(std::string_view text, const std::vector<Tool>& tools);

/// What the model is told of its call. An Error's message goes back as a failed result, and the loop goes on.
using ToolHandler = std::function<Result<std::string>(const ToolCall&)>;
/// For tools that only record what they are told. Asks and hands each call to `handle`; while any fails, sends the
/// results back, until `most_turns` replies were read. Gives the last reply, with the usage of all. Calls that a server
/// without tools wrote as JSON in its text, as {name, arguments}, are handled too, and end the loop.
[[nodiscard]] Result<Reply> run_tool_loop(Model& model, Request request, const ToolHandler& handle,
                                          std::size_t most_turns, const Run& run);

}  // namespace stet::model
