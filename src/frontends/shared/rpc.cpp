#include "frontends/shared/rpc.h"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "infra/system/peer_channel.h"

namespace stet::frontend::rpc {
namespace {

constexpr std::chrono::seconds kTimeToFinish{2};

/// A bug in one request must not take the server down.
template <class Value, class Call>
Value guarded(Call call) {
  try {
    return call();
  } catch (const std::exception& error) {
    return failure(kInternalError, std::string("internal error: ") + error.what());
  }
}

Reply reply_in(const json::value& response) {
  const json::value& error = field(response, "error");
  if (error.is_null()) return field(response, "result");
  return failure(static_cast<int>(integer_field(error, "code").value_or(kInternalError)),
                 string_field(error, "message").value_or(""), field(error, "data"));
}

}  // namespace

class Connection::State {
 public:
  explicit State(Options options) : options_(options), channel_(options.input, options.output) {}

  Result<> serve(const Handlers& handlers, const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { close(); });
    Result<> outcome = read_all(handlers);
    std::unique_lock lock(mutex_);
    input_ended_ = true;
    changed_.notify_all();
    changed_.wait_for(lock, channel_.closed(), kTimeToFinish, [this] { return tasks_.empty(); });
    auto unfinished = tasks_;
    lock.unlock();
    for (auto& [id, task] : unfinished) task.request_stop();
    close();
    workers_.clear();
    return outcome;
  }

  void close() { channel_.close(); }

  void send(json::object message) {
    message["jsonrpc"] = "2.0";
    channel_.send(framed(options_.framing, write_json(json::value(std::move(message)))));
  }

  Reply request(std::string_view method, json::value params, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const std::int64_t id = ++last_asked_;
    const auto awaited = asked_.emplace(id, std::nullopt).first;
    lock.unlock();
    send({{"id", id}, {"method", method}, {"params", std::move(params)}});
    lock.lock();
    changed_.wait(lock, stop, [&] { return awaited->second || input_ended_; });
    return asked_.extract(awaited).mapped().value_or(failure(kCancelled, "the client did not answer"));
  }

  void cancel(const json::value& id) {
    std::unique_lock lock(mutex_);
    const auto found = tasks_.find(write_json(id));
    if (found == tasks_.end()) return;
    std::stop_source task = found->second;
    lock.unlock();
    task.request_stop();
  }

 private:
  struct Waiting {
    json::value id;
    Task task;
    std::stop_token stop;
  };

  Result<> read_all(const Handlers& handlers) {
    FrameReader reader(options_.framing);
    for (bool more = true; more;) {
      const std::string_view bytes = STET_TRY(channel_.receive());
      more = !bytes.empty();
      more ? reader.feed(bytes) : reader.finish();
      for (auto frame = reader.next(); frame && !channel_.closed().stop_requested(); frame = reader.next()) {
        receive(*frame, handlers);
      }
    }
    return {};
  }

  void receive(const Result<std::string>& frame, const Handlers& handlers) {
    Result<json::value> parsed = frame ? parse_json(*frame) : std::unexpected(frame.error());
    if (!parsed) {
      const bool too_long = !frame && frame.error().kind == ErrorKind::Limit;
      respond({}, failure(too_long ? kInvalidRequest : kParseError, parsed.error().message));
      if (handlers.lost) handlers.lost();
    } else if (json::object* message = parsed->if_object(); message == nullptr) {
      respond({}, failure(kInvalidRequest, "a message must be one JSON object; batches are not supported"));
    } else if (!message->contains("method") && (message->contains("result") || message->contains("error"))) {
      take_response(*parsed);
    } else {
      dispatch(*parsed, handlers);
    }
  }

  void dispatch(json::value& received, const Handlers& handlers) {
    const json::value id = field(received, "id");
    const bool has_id = id.is_string() || id.is_number();
    const auto method = string_field(received, "method");
    if (!method || string_field(received, "jsonrpc") != "2.0" || (!has_id && received.as_object().contains("id"))) {
      respond(
          has_id ? id : json::value(),
          failure(kInvalidRequest, R"(a request needs "jsonrpc":"2.0", a method, and a string or number as its id)"));
      return;
    }
    const Message message{*method, std::move(received.as_object()["params"])};
    Answer answer = guarded<Answer>([&]() -> Answer {
      if (has_id) return handlers.request(message);
      if (handlers.notification) handlers.notification(message);
      return Reply();
    });
    if (!has_id) return;
    if (Task* task = std::get_if<Task>(&answer)) {
      if (Reply started = start(id, std::move(*task)); !started) respond(id, std::move(started));
    } else {
      respond(id, std::get<Reply>(std::move(answer)));
    }
  }

  void take_response(const json::value& response) {
    const std::scoped_lock lock(mutex_);
    const auto awaited = asked_.find(integer_field(response, "id").value_or(0));
    if (awaited == asked_.end()) return;
    awaited->second = reply_in(response);
    changed_.notify_all();
  }

  void respond(const json::value& id, Reply reply) {
    json::object response;
    response["id"] = id;
    if (reply) {
      response["result"] = *std::move(reply);
    } else {
      json::object error{{"code", reply.error().code}, {"message", reply.error().message}};
      if (!reply.error().data.is_null()) error["data"] = reply.error().data;
      response["error"] = std::move(error);
    }
    send(std::move(response));
  }

  Reply start(const json::value& id, Task task) {
    const std::scoped_lock lock(mutex_);
    if (tasks_.size() >= options_.most_tasks) return failure(kBusy, "too many requests are waiting; try again later");
    const auto [entry, is_new] = tasks_.try_emplace(write_json(id));
    if (!is_new) return failure(kInvalidRequest, "a request with this id is still running");
    waiting_.push_back({id, std::move(task), entry->second.get_token()});
    if (workers_.size() < std::min(tasks_.size(), options_.workers)) workers_.emplace_back([this] { work(); });
    changed_.notify_all();
    return {};
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, channel_.closed(), [this] { return !waiting_.empty(); })) {
      const Waiting next = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      Reply reply = next.stop.stop_requested() ? Reply() : guarded<Reply>([&] { return next.task(next.stop); });
      if (next.stop.stop_requested()) reply = failure(kCancelled, "the request was cancelled");
      lock.lock();
      // The id is free before the client can learn so.
      tasks_.erase(write_json(next.id));
      lock.unlock();
      if (options_.answers_cancelled || !next.stop.stop_requested()) respond(next.id, std::move(reply));
      changed_.notify_all();
      lock.lock();
    }
  }

  Options options_;
  PeerChannel channel_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool input_ended_ = false;
  std::map<std::string, std::stop_source> tasks_;  ///< By the JSON of their ids.
  std::deque<Waiting> waiting_;
  std::int64_t last_asked_ = 0;
  std::map<std::int64_t, std::optional<Reply>> asked_;
  std::vector<std::jthread> workers_;
};

Connection::Connection(Options options) : state_(std::make_unique<State>(options)) {}
Connection::~Connection() = default;

Result<> Connection::serve(const Handlers& handlers, const std::stop_token& stop) {
  return state_->serve(handlers, stop);
}
void Connection::close() { state_->close(); }
void Connection::cancel(const json::value& id) { state_->cancel(id); }

void Connection::notify(std::string_view method, json::value params) {
  state_->send({{"method", method}, {"params", std::move(params)}});
}

Reply Connection::request(std::string_view method, json::value params, const std::stop_token& stop) {
  return state_->request(method, std::move(params), stop);
}

}  // namespace stet::frontend::rpc
