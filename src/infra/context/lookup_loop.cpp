#include "infra/context/lookup_loop.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "core/base/embedded.h"
#include "core/base/strings.h"
#include "infra/model/asking.h"
#include "infra/model/meter.h"
#include "infra/model/wire/features.h"

namespace stet::context {
namespace {

using model::Message;
using model::Reply;
using model::Request;
using model::ToolCall;

constexpr std::size_t kMostResultTokens = 4000;
constexpr std::size_t kFewestResultTokens = 150;
constexpr std::size_t kMostCallsAtOnce = 12;

std::string built_in_prompt(std::string_view name) {
  return std::string(trim(embedded_file("prompts/model/" + std::string(name) + ".md").value()));
}

std::size_t tokens_of(const Request& request) {
  std::size_t tokens = model::estimate_tokens(request.system);
  for (const Message& message : request.messages) {
    tokens += model::estimate_tokens(message.text);
    for (const model::ToolResult& result : message.tool_results) tokens += model::estimate_tokens(result.content);
  }
  return tokens;
}

/// A quarter of the window stays free for the reply.
std::size_t room_for_results(const model::Model& model, const Request& request, std::size_t wanted) {
  const auto window = model.info().context_window;
  return window ? std::min(wanted, *window * 3 / 4 - std::min(*window * 3 / 4, tokens_of(request))) : wanted;
}

/// Whether this call and an answer after it leave a quarter of the Run's money, which other calls may share.
bool can_afford_a_round(const model::Model& model, const Request& request, const Run& run) {
  constexpr std::size_t kUsualReply = 1000;
  const auto limit = run.budget->most_dollars();
  const auto cost = model.estimate_cost(2 * tokens_of(request) + kMostResultTokens, 2 * kUsualReply);
  return !limit || !cost || run.budget->spent().dollars + *cost <= *limit * 3 / 4;
}

Request with_lookups(Request request) {
  std::ranges::move(lookup_tools(), std::back_inserter(request.tools));
  if (!request.plain_instructions.empty()) request.plain_instructions += "\n\n" + built_in_prompt("lookups");
  return request;
}

bool is_lookup(const ToolCall& call) { return std::ranges::count(lookup_tools(), call.name, &model::Tool::name) > 0; }

/// Servers refuse a history with calls to tools that are not offered, so those turns become text.
Request without_lookups(Request request, bool has_looked) {
  const auto has_lookup = [](const Message& message) { return std::ranges::any_of(message.tool_calls, is_lookup); };
  if (std::ranges::any_of(request.messages, has_lookup))
    std::ranges::for_each(request.messages, model::write_calls_as_text);
  if (has_looked) request.messages.back().text += "\n\n" + built_in_prompt("answer_now");
  return request;
}

/// Calls in a reply that also has an answer, such as an edit of a file that holds a call, are part of that answer.
std::vector<ToolCall> lookups_written_in(std::string_view text) {
  constexpr std::size_t kMostOtherBytes = 400;
  auto calls = model::written_calls(text, lookup_tools());
  std::size_t bytes = kMostOtherBytes;
  for (const ToolCall& call : calls) bytes += 2 * (write_json(call.arguments).size() + call.name.size() + 20);
  return text.size() <= bytes ? calls : std::vector<ToolCall>();
}

/// Passes a streamed reply on as far as it cannot be a written look-up.
class HeldText {
 public:
  explicit HeldText(std::function<void(std::string_view)> sink) : sink_(std::move(sink)) {}

  void add(std::string_view piece) {
    constexpr std::size_t kLongestHeld = 2000;
    held_ += piece;
    const std::size_t opening =
        held_.size() > kLongestHeld ? held_.size() : std::min(held_.find("```"), held_.find("{\""));
    const std::size_t safe = std::min(opening, held_.find_last_not_of("`{[") + 1);
    if (safe > 0) sink_(std::string_view(held_).substr(0, safe));
    held_.erase(0, safe);
  }
  void release() {
    if (!held_.empty()) sink_(std::exchange(held_, {}));
  }

 private:
  std::function<void(std::string_view)> sink_;
  std::string held_;
};

}  // namespace

Message LookingModel::results_of(const std::vector<ToolCall>& calls, std::size_t& room, const Run& run) {
  constexpr std::size_t kBytesInToken = 4;
  Message results;
  for (const ToolCall& call : calls) {
    if (room < kFewestResultTokens || results.tool_results.size() >= kMostCallsAtOnce) {
      results.tool_results.push_back({call.id, call.name, "There is no room for this result.", true});
      continue;
    }
    auto [lookup, result] = look_up(tree_, call, mask_, std::min(room, kMostResultTokens) * kBytesInToken, run);
    room -= std::min(room, model::estimate_tokens(result.content));
    run.progress(stage_, lookup.label());
    lookups_.push_back(std::move(lookup));
    results.tool_results.push_back(std::move(result));
  }
  return results;
}

Result<Reply> LookingModel::send(const Request& request, const Run& run) {
  Request asked = request;
  std::size_t room = room_for_results(model_, request, limits_.tokens);
  model::Usage total{.dollars = 0};
  for (std::size_t round = 0;; ++round) {
    const bool must_answer =
        round >= limits_.rounds || room < kFewestResultTokens || !can_afford_a_round(model_, asked, run);
    history_ = asked.messages;
    Request sent = must_answer ? without_lookups(asked, round > 0) : with_lookups(asked);
    HeldText stream(request.on_text);
    if (request.on_text) sent.on_text = [&](std::string_view piece) { stream.add(piece); };
    Reply reply = STET_TRY(model_.send(sent, run));
    model::add_usage(total, reply.usage);
    reply.usage = total;

    const bool is_written = reply.tool_calls.empty();
    const auto calls = is_written ? lookups_written_in(reply.text) : reply.tool_calls;
    const bool has_finished = reply.stop == model::Stop::Done || reply.stop == model::Stop::Tool;
    if (must_answer || !has_finished || calls.empty() || !std::ranges::all_of(calls, is_lookup)) {
      stream.release();
      // The provider's own form of the turn would bring back calls that get no result.
      if (std::erase_if(reply.tool_calls, is_lookup) > 0) reply.native = nullptr;
      return reply;
    }
    Message results = results_of(calls, room, run);
    STET_TRY(run.check());
    if (is_written) model::write_calls_as_text(results);
    if (request.on_text && !is_blank(reply.text)) request.on_text("\n");
    asked.messages.push_back(reply.as_message());
    asked.messages.push_back(std::move(results));
  }
}

}  // namespace stet::context
