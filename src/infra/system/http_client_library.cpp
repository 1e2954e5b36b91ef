#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <stop_token>

#include "core/base/limits.h"
#include "core/base/strings.h"
#include "core/base/url.h"
#include "core/base/version.h"
#include "infra/system/descriptor.h"
#include "infra/system/dynamic_loading.h"
#include "infra/system/environment.h"
#include "infra/system/http_client.h"

namespace stet {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

struct Curl {
  LoadedLibrary library{LoadedLibrary::Name::Curl};
  bool complete = true;

  void* find(const char* name) {
    void* symbol = library.function(name);
    complete = complete && symbol != nullptr;
    return symbol;
  }
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare.
#define STET_CURL(name) decltype(&curl_##name) name = reinterpret_cast<decltype(&curl_##name)>(find("curl_" #name))
  STET_CURL(global_init);
  STET_CURL(easy_init);
  STET_CURL(easy_setopt);
  STET_CURL(easy_getinfo);
  STET_CURL(easy_strerror);
  STET_CURL(easy_cleanup);
  STET_CURL(multi_init);
  STET_CURL(multi_add_handle);
  STET_CURL(multi_remove_handle);
  STET_CURL(multi_perform);
  STET_CURL(multi_wait);
  STET_CURL(multi_info_read);
  STET_CURL(multi_cleanup);
  STET_CURL(slist_append);
  STET_CURL(slist_free_all);
#undef STET_CURL
  bool ready = complete && global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
};

const Curl& libcurl() {
  static const Curl curl;
  return curl;
}

/// Holds a thread's open connections, so that its next call skips the handshake.
CURLM* connection_pool() {
  thread_local const std::unique_ptr<CURLM, decltype(Curl::multi_cleanup)> pool(libcurl().multi_init(),
                                                                                libcurl().multi_cleanup);
  return pool.get();
}

class Transfer {
 public:
  Transfer(const HttpRequest& request, const std::string& url) : request_(request), origin_(url_origin(url)) {
    set_connection(url);
    set_message();
    curl_.multi_add_handle(pool_, handle_);
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl_.multi_remove_handle(pool_, handle_);
    curl_.easy_cleanup(handle_);
    curl_.slist_free_all(headers_);
  }

  Result<HttpResponse> perform(const Run& run) {
    // curl_multi_poll would do this, but RHEL 8's libcurl is older.
    const WakeUp wake;
    const std::stop_callback on_stop(run.stop, [&] { wake.ring(); });
    for (int running = 1;;) {
      STET_TRY(run.check());
      if (curl_.multi_perform(pool_, &running) != CURLM_OK) return failure(CURLE_FAILED_INIT);
      if (running == 0) break;
      if (Clock::now() - last_heard_ > request_.stall_timeout) {
        return fail(ErrorKind::Network, fmt::format("{} sent nothing for {:g} s", origin_,
                                                    static_cast<double>(request_.stall_timeout.count()) / 1000));
      }
      curl_waitfd stopped{wake.descriptor(), CURL_WAIT_POLLIN, 0};
      curl_.multi_wait(pool_, &stopped, 1, 100, nullptr);
    }
    int left = 0;
    const CURLMsg* done = curl_.multi_info_read(pool_, &left);
    if (error_) return std::unexpected(*error_);
    if (done == nullptr || done->data.result != CURLE_OK) {
      return failure(done != nullptr ? done->data.result : CURLE_FAILED_INIT);
    }
    return std::move(response_);
  }

  [[nodiscard]] std::string redirect_url() const {
    char* url = nullptr;
    curl_.easy_getinfo(handle_, CURLINFO_REDIRECT_URL, &url);
    return url != nullptr ? url : "";
  }

 private:
  template <class T>
  void set(CURLoption option, T value) {
    curl_.easy_setopt(handle_, option, value);
  }

  void set_connection(const std::string& url) {
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 20L);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    if (is_loopback_url(url)) set(CURLOPT_NOPROXY, "*");
    // libcurl reads only the lower-case form of this one.
    if (const auto proxy = environment_variable("HTTP_PROXY");
        proxy && origin_.starts_with("http:") && !environment_variable("http_proxy")) {
      set(CURLOPT_PROXY, proxy->c_str());
    }
    for (const char* name : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
      if (const auto file = environment_variable(name)) set(CURLOPT_CAINFO, file->c_str());
    }
    if (const auto folder = environment_variable("SSL_CERT_DIR")) set(CURLOPT_CAPATH, folder->c_str());
  }

  void set_message() {
    set(CURLOPT_USERAGENT, fmt::format("stet/{}", version()).c_str());
    set(CURLOPT_ACCEPT_ENCODING, "");
    if (request_.method != "GET") {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
      set(CURLOPT_POSTFIELDS, request_.body.data());
      set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    }
    headers_ = curl_.slist_append(headers_, "Expect:");
    for (const auto& [name, value] : request_.headers) {
      headers_ = curl_.slist_append(headers_, fmt::format("{}: {}", name, value).c_str());
    }
    set(CURLOPT_HTTPHEADER, headers_);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, &receive<&Transfer::on_header>);
    set(CURLOPT_WRITEFUNCTION, &receive<&Transfer::on_body>);
  }

  template <Result<> (Transfer::*Handler)(std::string_view)>
  static std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* self) noexcept {
    auto& transfer = *static_cast<Transfer*>(self);
    const Result<> done = (transfer.*Handler)({data, size});
    transfer.last_heard_ = Clock::now();
    if (!done) transfer.error_ = done.error();
    return done ? size : 0;
  }

  Result<> on_header(std::string_view line) {
    if (line.starts_with("HTTP/")) {
      response_ = {.status = static_cast<int>(parse_count(line.substr(line.find(' ') + 1, 3)).value_or(0))};
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      response_.headers.emplace_back(line.substr(0, colon), trim(line.substr(colon + 1)));
    }
    return count(line.size(), limits::kMessageBytes);
  }

  Result<> on_body(std::string_view piece) {
    // A stream wraps each few characters in an event, so its reader bounds what it keeps.
    constexpr std::size_t kStreamBytes = 16 * limits::kMessageBytes;
    const bool streamed = request_.on_body && response_.status / 100 == 2;
    STET_TRY(count(piece.size(), streamed ? kStreamBytes : limits::kMessageBytes));
    if (streamed) return request_.on_body(response_, piece);
    response_.body.append(piece);
    return {};
  }

  Result<> count(std::size_t bytes, std::size_t most) {
    received_ += bytes;
    if (received_ <= most) return {};
    return fail(ErrorKind::Limit, fmt::format("{} sent more than the limit of {} MiB", origin_, most / limits::kMiB));
  }

  [[nodiscard]] std::unexpected<Error> failure(CURLcode code) const {
    const std::string cause = to_lower(curl_.easy_strerror(code));
    constexpr int kWrongHostName = 51;  // Before libcurl 7.62, this had a code of its own.
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE || code == kWrongHostName) {
      return fail(ErrorKind::Network, fmt::format("the certificate of {} is not trusted", origin_),
                  "Add its authority to the system's certificates, or set SSL_CERT_FILE.");
    }
    if (response_.status != 0 || code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR) {
      return fail(ErrorKind::Network, fmt::format("the connection to {} broke: {}", origin_, cause));
    }
    return fail(ErrorKind::Network, fmt::format("cannot reach {}: {}", origin_, cause),
                is_loopback_url(origin_) ? "Start the server, or correct its URL."
                                         : "Check the URL, the network and any proxy.");
  }

  const Curl& curl_ = libcurl();
  CURLM* pool_ = connection_pool();
  CURL* handle_ = curl_.easy_init();
  curl_slist* headers_ = nullptr;
  const HttpRequest& request_;
  std::string origin_;
  HttpResponse response_;
  std::optional<Error> error_;
  std::size_t received_ = 0;
  Clock::time_point last_heard_ = Clock::now();
};

Result<> check_sendable(const HttpRequest& request) {
  if (url_origin(request.url).empty()) return fail(ErrorKind::Config, "the address is not an http or https URL");
  for (const auto& [name, value] : request.headers) {
    if (std::ranges::any_of(value, [](char c) { return static_cast<unsigned char>(c) < ' '; })) {
      return fail(ErrorKind::Config, fmt::format("the value for the {} header holds a control character", name),
                  "Copy the key again, as one line.");
    }
  }
  if (const Curl& curl = libcurl(); !curl.ready) {
    return fail(ErrorKind::Config, fmt::format("cannot load {}", curl.library.file()), curl.library.how_to_install());
  }
  return {};
}

std::optional<double> non_negative_number(const std::optional<std::string>& text) {
  if (!text || text->empty() || !is_digit(text->front())) return {};
  return std::min(std::strtod(text->c_str(), nullptr), 1e9);
}

}  // namespace

std::optional<std::string> HttpResponse::header(std::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (equals_ignoring_case(key, name)) return value;
  }
  return {};
}

Result<HttpResponse> http_fetch(const HttpRequest& request, const Run& run) {
  constexpr int kMostRedirects = 5;
  STET_TRY(check_sendable(request));
  std::string url = request.url;
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    Transfer transfer(request, url);
    HttpResponse response = STET_TRY(transfer.perform(run));
    url = transfer.redirect_url();
    if (url.empty()) return response;
    if (url_origin(url) != url_origin(request.url)) {
      return fail(ErrorKind::Request,
                  fmt::format("{} redirects to another host, {}, so nothing was sent there", url_origin(request.url),
                              url_origin(url)),
                  "If you trust that host, configure its URL.");
    }
  }
  return fail(ErrorKind::Request, url_origin(request.url) + " redirects in a circle", "Check the URL.");
}

std::optional<milliseconds> retry_after(const HttpResponse& response) {
  if (const auto ms = non_negative_number(response.header("retry-after-ms"))) {
    return milliseconds(static_cast<std::int64_t>(*ms));
  }
  const auto text = response.header("retry-after");
  if (const auto seconds = non_negative_number(text)) return milliseconds(static_cast<std::int64_t>(*seconds * 1000));
  std::tm date{};
  if (!text || strptime(text->c_str(), "%a, %d %b %Y %H:%M:%S", &date) == nullptr) return {};
  return milliseconds(std::max<std::int64_t>(0, timegm(&date) * 1000 - now_ms()));
}

}  // namespace stet
