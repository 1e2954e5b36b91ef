// Boost.Beast on one thread, with handlers on two pools of workers.
// g++ 12 miscompiles an aggregate temporary inside a co_await expression, so such values are named first.
#include "frontends/http/transport.h"
#include "infra/system/descriptor.h"

#include <array>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>
#include <charconv>
#include <chrono>
#include <set>

namespace stet::http {
namespace {
namespace asio = boost::asio;
namespace beast = boost::beast;
using namespace std::chrono_literals;
using asio::awaitable;
using asio::ip::tcp;
using boost::system::error_code;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr auto kIdleTime = 75s;  // Longer than a load balancer's usual minute, so that it is the one to hang up.
constexpr auto kTransferTime = 60s;
constexpr auto kLingerTime = 5s;
constexpr auto kShutdownTime = 2s;
constexpr auto kHeartbeatTime = 15s;
constexpr std::size_t kHeaderBytes = 32 * 1024;
constexpr std::size_t kReadBytes = 16 * 1024;
constexpr std::size_t kQuickWorkers = 8;
constexpr std::size_t kSlowWorkers = 64;
constexpr std::size_t kMostRequestsInLane = 512;

auto into(error_code& error) { return asio::redirect_error(asio::use_awaitable, error); }

std::string head_text(const Response& response, const std::string& framing, bool keep_alive) {
  std::string text = "HTTP/1.1 " + std::to_string(response.status) + " ";
  const auto reason = beast::http::obsolete_reason(static_cast<beast::http::status>(response.status));
  text.append(reason.data(), reason.size()).append("\r\n");
  for (const auto& [name, value] : response.headers) text.append(name).append(": ").append(value).append("\r\n");
  return text + framing + (keep_alive ? "Connection: keep-alive\r\n\r\n" : "Connection: close\r\n\r\n");
}

std::string as_chunk(const std::string& piece) {
  if (piece.empty()) return {};
  std::array<char, 16> size{};
  char* end = std::to_chars(size.data(), size.data() + size.size(), piece.size(), 16).ptr;
  return std::string(size.data(), end) + "\r\n" + piece + "\r\n";
}

Request head_of(const Parser& parser) {
  const auto& message = parser.get();
  Request request{std::string(message.method_string()), std::string(message.target())};
  if (request.method == "HEAD") request.method = "GET";
  for (const auto& header : message) request.headers.emplace_back(header.name_string(), header.value());
  return request;
}

struct Workers {
  explicit Workers(std::size_t count) : pool(count) {}
  asio::thread_pool pool;
  std::size_t requests = 0;
};

/// What a worker has produced so far. Only the network thread touches it, apart from `stop`.
struct Work {
  explicit Work(asio::io_context& context) : wake(context) {}
  asio::steady_timer wake;
  std::stop_source stop;
  std::optional<Response> head;
  std::string pieces;
  std::optional<Response> result;
};

class Connection;

struct Shared {
  asio::io_context& context;
  Handler& handler;
  std::size_t most_body_bytes;
  Workers quick{kQuickWorkers};
  Workers slow{kSlowWorkers};
  std::set<Connection*> connections;
  bool stopping = false;
};

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Shared& shared, tcp::socket socket)
      : shared_(shared), socket_(std::move(socket)), deadline_(shared.context) {
    shared_.connections.insert(this);
  }
  ~Connection() { shared_.connections.erase(this); }

  static awaitable<void> run(std::shared_ptr<Connection> self) {
    do {
      co_await self->serve_one();
    } while (self->keep_alive_ && !self->shared_.stopping);
    self->deadline_.cancel();
    error_code ignored;
    self->socket_.close(ignored);
  }

  void shut_down() {
    if (const auto work = work_.lock()) {
      work->stop.request_stop();
    } else {
      allow(idle_ ? 0s : kShutdownTime);
    }
  }

 private:
  /// Fails whatever is waiting on the socket once `time` has passed.
  void allow(std::chrono::seconds time) {
    deadline_.expires_after(shared_.stopping ? std::min(time, kShutdownTime) : time);
    deadline_.async_wait([weak = weak_from_this()](error_code error) {
      const auto self = weak.lock();
      if (error || !self || self->deadline_.expiry() > std::chrono::steady_clock::now()) return;
      self->timed_out_ = true;
      self->socket_.cancel(error);
    });
  }

  awaitable<void> serve_one() {
    keep_alive_ = headers_only_ = timed_out_ = false;
    Parser parser;
    parser.header_limit(kHeaderBytes);
    parser.body_limit(shared_.most_body_bytes);
    idle_ = true;
    allow(kIdleTime);
    error_code error = co_await read(parser, true);
    idle_ = false;
    if (error) co_return co_await refuse(error, parser.got_some());

    Request request = head_of(parser);
    headers_only_ = parser.get().method() == beast::http::verb::head;
    auto lane = shared_.handler.admit(request);
    if (!lane && !parser.is_done()) co_return co_await send_and_linger(std::move(lane.error()));
    if (!parser.is_done()) {
      if (parser.get().count(beast::http::field::expect) > 0) co_await write("HTTP/1.1 100 Continue\r\n\r\n");
      allow(kTransferTime);
      error = co_await read(parser, false);
      if (error) co_return co_await refuse(error, true);
    }
    keep_alive_ = parser.get().keep_alive();
    chunked_ = parser.get().version() >= 11;
    if (!lane) co_return co_await send(std::move(lane.error()));
    request.body = std::move(parser.get().body());
    co_await answer(std::move(request), *lane == Lane::Slow ? shared_.slow : shared_.quick);
  }

  awaitable<error_code> read(Parser& parser, bool head_only) {
    error_code error;
    while (!(head_only ? parser.is_header_done() : parser.is_done())) {
      if (buffer_.size() > 0) {
        buffer_.consume(parser.put(buffer_.data(), error));
        if (!error) continue;
        if (error != beast::http::error::need_more) break;
        // The parser sets no limit on a chunk's own header or on trailers.
        if (buffer_.size() > kHeaderBytes) co_return beast::http::error::header_limit;
      }
      if (timed_out_) co_return asio::error::timed_out;
      const auto space = buffer_.prepare(kReadBytes);
      const std::size_t count = co_await socket_.async_read_some(space, into(error));
      buffer_.commit(count);
      if (error) break;
    }
    co_return error;
  }

  awaitable<void> refuse(error_code error, bool started) {
    const bool malformed = error.category() == make_error_code(beast::http::error::need_more).category();
    if (!started || shared_.stopping || !(malformed || timed_out_)) co_return;
    int status = malformed ? 400 : 408;
    if (error == beast::http::error::body_limit) status = 413;
    if (error == beast::http::error::header_limit) status = 431;
    Response response = shared_.handler.refuse(status);
    co_await send_and_linger(std::move(response));
  }

  /// Closing with unread input would reset the connection, and the client might never see the response.
  awaitable<void> send_and_linger(Response response) {
    co_await send(std::move(response));
    error_code error;
    socket_.shutdown(tcp::socket::shutdown_send, error);
    timed_out_ = false;
    allow(kLingerTime);
    const auto space = buffer_.prepare(kReadBytes);
    while (!error && !timed_out_) co_await socket_.async_read_some(space, into(error));
  }

  awaitable<void> send(Response response) {
    const bool bodiless = response.status == 204 || response.status == 304;
    const std::string length = bodiless ? "" : "Content-Length: " + std::to_string(response.body.size()) + "\r\n";
    std::string text = head_text(response, length, keep_alive_ && !shared_.stopping);
    if (!headers_only_ && !bodiless) text += response.body;
    co_await write(std::move(text));
  }

  awaitable<void> write(std::string bytes) {
    error_code error;
    allow(kTransferTime);
    const auto buffer = asio::buffer(bytes);
    co_await asio::async_write(socket_, buffer, into(error));
    deadline_.expires_at(asio::steady_timer::time_point::max());
    if (!error) co_return;
    keep_alive_ = false;
    socket_.close(error);
    if (const auto work = work_.lock()) work->stop.request_stop();
  }

  awaitable<void> answer(Request request, Workers& workers) {
    if (workers.requests >= kMostRequestsInLane || shared_.stopping) {
      Response busy = shared_.handler.refuse(503);
      co_return co_await send(std::move(busy));
    }
    deadline_.expires_at(asio::steady_timer::time_point::max());
    const auto work = std::make_shared<Work>(shared_.context);
    work_ = work;
    ++workers.requests;
    start(work, std::move(request), workers);
    watch_for_leaving(work);
    co_await relay(*work);
    --workers.requests;
    work_.reset();
    error_code ignored;
    socket_.cancel(ignored);
  }

  void start(const std::shared_ptr<Work>& work, Request request, Workers& workers) {
    // The coroutine keeps the Work until its result arrives, which is the last thing that a worker posts.
    const auto deliver = [&context = shared_.context, work = work.get()](std::function<void(Work&)> change) {
      asio::post(context, [work, change = std::move(change)] {
        change(*work);
        work->wake.cancel();
      });
    };
    Channel channel;
    channel.stop = work->stop.get_token();
    channel.open = [deliver](Response head) { deliver([head = std::move(head)](Work& to) { to.head = head; }); };
    channel.write = [deliver](std::string piece) {
      deliver([piece = std::move(piece)](Work& to) { to.pieces += piece; });
    };
    asio::post(workers.pool, [&handler = shared_.handler, request = std::move(request), channel, deliver] {
      deliver([result = handler.handle(request, channel)](Work& to) mutable { to.result = std::move(result); });
    });
  }

  /// A socket that turns readable with nothing to read has been closed by the client.
  void watch_for_leaving(const std::shared_ptr<Work>& work) {
    socket_.async_wait(tcp::socket::wait_read, [self = shared_from_this(), work](error_code error) {
      if (error || work->result) return;
      char next = 0;
      self->socket_.receive(asio::buffer(&next, 1), tcp::socket::message_peek, error);
      if (error == asio::error::would_block) {
        self->watch_for_leaving(work);
      } else if (error) {
        work->stop.request_stop();
      }
    });
  }

  awaitable<void> relay(Work& work) {
    bool streaming = false;
    while (true) {
      if (work.head && !streaming) {
        streaming = true;
        keep_alive_ = keep_alive_ && chunked_;
        std::string head = head_text(*work.head, chunked_ ? "Transfer-Encoding: chunked\r\n" : "", keep_alive_);
        co_await write(std::move(head));
      } else if (streaming && !work.pieces.empty()) {
        std::string piece = framed(std::exchange(work.pieces, {}));
        co_await write(std::move(piece));
      } else if (work.result) {
        break;
      } else {
        error_code woken;
        work.wake.expires_after(kHeartbeatTime);
        co_await work.wake.async_wait(into(woken));
        if (!woken && streaming) work.pieces += work.head->body;
      }
    }
    if (!streaming) co_return co_await send(std::move(*work.result));
    std::string last = framed(work.result->body) + (chunked_ ? "0\r\n\r\n" : "");
    co_await write(std::move(last));
  }

  [[nodiscard]] std::string framed(const std::string& piece) const { return chunked_ ? as_chunk(piece) : piece; }

  Shared& shared_;
  tcp::socket socket_;
  asio::steady_timer deadline_;
  beast::flat_buffer buffer_;
  std::weak_ptr<Work> work_;
  bool idle_ = true;
  bool timed_out_ = false;
  bool keep_alive_ = false;
  bool headers_only_ = false;
  bool chunked_ = true;
};

class BeastListener final : public Listener {
 public:
  error_code listen(const std::string& host, std::uint16_t port) {
    error_code error;
    const tcp::endpoint endpoint(asio::ip::make_address(host, error), port);
    if (!error) acceptor_.open(endpoint.protocol(), error);
    if (!error) acceptor_.set_option(asio::socket_base::reuse_address(true), error);
    if (!error) acceptor_.bind(endpoint, error);
    if (!error) acceptor_.listen(asio::socket_base::max_listen_connections, error);
    if (!error) keep_from_children(acceptor_.native_handle());
    return error;
  }

  [[nodiscard]] std::uint16_t port() const override { return acceptor_.local_endpoint().port(); }

  void serve(Handler& handler, std::size_t most_body_bytes, std::stop_token stop) override {
    Shared shared{context_, handler, most_body_bytes};
    asio::co_spawn(context_, accept(shared), asio::detached);
    const std::stop_callback on_stop(stop, [&] { asio::post(context_, [&] { shut_down(shared); }); });
    context_.run();
  }

 private:
  awaitable<void> accept(Shared& shared) {
    asio::steady_timer pause(context_);
    while (!shared.stopping) {
      error_code error;
      tcp::socket socket(context_);
      co_await acceptor_.async_accept(socket, into(error));
      if (shared.stopping) break;
      if (error) {  // Most likely out of descriptors, until some connection ends.
        pause.expires_after(50ms);
        co_await pause.async_wait(into(error));
        continue;
      }
      keep_from_children(socket.native_handle());
      socket.set_option(tcp::no_delay(true), error);
      socket.non_blocking(true, error);
      auto connection = std::make_shared<Connection>(shared, std::move(socket));
      asio::co_spawn(context_, Connection::run(std::move(connection)), asio::detached);
    }
  }

  void shut_down(Shared& shared) {
    shared.stopping = true;
    error_code ignored;
    acceptor_.close(ignored);
    for (Connection* connection : shared.connections) connection->shut_down();
  }

  asio::io_context context_{1};
  tcp::acceptor acceptor_{context_};
};

}  // namespace

std::expected<std::unique_ptr<Listener>, std::error_code> Listener::open(const std::string& address,
                                                                         std::uint16_t port) {
  auto listener = std::make_unique<BeastListener>();
  if (const error_code error = listener->listen(address, port)) {
    return std::unexpected(std::error_code(error.value(), std::generic_category()));
  }
  return listener;
}

}  // namespace stet::http
