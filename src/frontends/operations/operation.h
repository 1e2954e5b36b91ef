// An operation is declared once: a name, a description, and a handler from a Request struct to a Response struct.
// HTTP routes and MCP tools only bind to it, and their schemas and the TypeScript types are made from the two structs.
//
//   Outcome<Greeting> greet(const GreetRequest& request, const Call& call);
//   const Operation kGreet = declare<greet>("greet", Effect::Reads, "Say hello");
#pragma once
#include <expected>
#include <functional>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/codec.h"
#include "frontends/operations/failure.h"
#include "infra/system/run.h"
#include "jobs/services.h"

namespace stet::operations {

/// The coding agent that an MCP server works for. No field of a request can widen what the user allows it.
struct Agent {
  std::vector<std::string> keep;  ///< Globs of files, and names of blocks.
  std::set<std::string> changes;  ///< The ids of those it made. Only for operations that write: they run one at a time.
};

/// What a handler has besides its request.
struct Call {
  const Services& services;
  /// Call it once the request is checked: from then on a client that asked for events gets errors as events too.
  std::function<const Run&()> start;
  std::string usage_hint;    ///< Goes with an error about a field.
  std::string id;            ///< Of the plan, review or the like that the call is addressed to.
  Agent* agent = nullptr;    ///< Set for the operations that are made for one.
  std::stop_token shutdown;  ///< The server's own, for work that outlives its client.

  /// "the field `key` must be `expected`".
  [[nodiscard]] std::unexpected<Error> wrong(std::string_view key, std::string_view expected) const;
  [[nodiscard]] Result<> require_words(std::string_view key, std::string_view text) const;
};

template <class Response>
using Outcome = std::expected<Response, Failure>;

/// The Request of an operation that takes nothing.
struct NoFields {};
BOOST_DESCRIBE_STRUCT(NoFields, (), ())

struct Encoded {
  json::value data;
  std::string text;  ///< For a model to read, if the Response has `as_text()`.
};

enum class Effect {
  Reads,
  Writes,
  Consults,  ///< May call a model, so it runs beside other calls, reports progress and can be cancelled.
};

struct Operation {
  std::string_view name;
  Effect effect = Effect::Reads;
  std::string_view description;
  ShapeRef request = nullptr;
  ShapeRef response = nullptr;
  /// Decodes, calls the handler and encodes.
  Outcome<Encoded> (*run)(const json::value& request, const Call& call) = nullptr;
};

template <auto Handler>
struct Binding;

template <class Request, class Response, Outcome<Response> (*Handler)(const Request&, const Call&)>
struct Binding<Handler> {
  static constexpr ShapeRef kRequest = shape_of<Request>;
  static constexpr ShapeRef kResponse = shape_of<Response>;

  static Outcome<Encoded> run(const json::value& given, const Call& call) {
    const Result<Request> request = from_json<Request>(given);
    if (!request) return fail(request.error().kind, request.error().message, call.usage_hint);
    const Response response = STET_TRY(Handler(*request, call));
    Encoded encoded{to_json(response)};
    if constexpr (requires { response.as_text(); }) encoded.text = response.as_text();
    return encoded;
  }
};

template <auto Handler>
[[nodiscard]] constexpr Operation declare(std::string_view name, Effect effect, std::string_view description) {
  return {name, effect, description, Binding<Handler>::kRequest, Binding<Handler>::kResponse, Binding<Handler>::run};
}

}  // namespace stet::operations
