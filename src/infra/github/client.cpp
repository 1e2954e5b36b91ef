#include "infra/github/client.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "core/base/codec.h"
#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/url.h"
#include "infra/git/repository.h"
#include "infra/github/answers.h"
#include "infra/system/environment.h"
#include "infra/system/http_client.h"

namespace stet::github {
namespace {

using std::chrono::milliseconds;
using namespace std::chrono_literals;

constexpr int kMostAttempts = 4;
constexpr milliseconds kLongestWait = 5min;
constexpr std::size_t kMostPages = 100;

/// Nothing unless the response says that a rate limit was hit.
std::optional<milliseconds> rate_limit_wait(const HttpResponse& response, int attempt) {
  if (response.status != 403 && response.status != 429) return std::nullopt;
  if (const auto asked = retry_after(response)) return asked;
  if (response.header("x-ratelimit-remaining") == "0") {
    const auto reset = parse_count(response.header("x-ratelimit-reset").value_or("")).value_or(0);
    return std::max<milliseconds>(
        1s, std::chrono::seconds(std::min<std::size_t>(reset, 1UL << 40)) - milliseconds(now_ms()));
  }
  if (response.status == 429 || to_lower(response.body).contains("rate limit")) return 1min * attempt;
  return std::nullopt;
}

std::string cause_in(const answers::Failure& failure) {
  std::string cause = failure.message;
  for (const json::value& error : failure.errors) {
    cause += ": " + (error.is_string() ? std::string(error.get_string())
                                       : string_field(error, "message").value_or(write_json(error)));
  }
  return cause;
}

std::string next_page(const HttpResponse& response) {
  static const Regex next(R"(<([^>]+)>;\s*rel="next")");
  const std::string links = response.header("link").value_or("");
  const auto match = next.search(links);
  return match ? std::string((*match)[1]) : "";
}

std::vector<Post> posts_in(const json::array& items) {
  std::vector<Post> posts;
  for (const json::value& item : items) {
    const auto comment = from_json_leniently<answers::Comment>(item);
    const std::string& standing = comment.author_association;
    const bool insider =
        comment.user.type == "Bot" || standing == "OWNER" || standing == "MEMBER" || standing == "COLLABORATOR";
    posts.push_back({comment.body, comment.user.login, insider, comment.reactions.thumbs_down > 0});
  }
  return posts;
}

git::FileDiff file_diff_in(const answers::File& item) {
  using Status = git::FileDiff::Status;
  git::FileDiff file{.path = item.filename};
  file.old_path = item.previous_filename.value_or(file.path);
  for (const Status known : {Status::Added, Status::Renamed, Status::Copied}) {
    if (item.status == name_of(known)) file.status = known;
  }
  if (item.status == "removed") file.status = Status::Deleted;
  if (auto parsed = git::parse_diff("--- a\n+++ a\n" + item.patch.value_or("") + '\n')) {
    file.hunks = std::move(parsed->front().hunks);
  }
  file.unreadable = file.hunks.empty() && item.changes > 0;
  file.binary = !item.patch && !file.unreadable && file.status != Status::Renamed;
  return file;
}

json::object comment_json(const InlineComment& comment) {
  const std::string_view side = comment.old_side ? "LEFT" : "RIGHT";
  json::object item{{"path", comment.path}, {"body", comment.body}, {"line", comment.lines.last}, {"side", side}};
  if (comment.lines.first < comment.lines.last) {
    item["start_line"] = comment.lines.first;
    item["start_side"] = side;
  }
  return item;
}

}  // namespace

Result<Client> Client::open(std::string repository, const std::optional<std::string>& remote_url, std::size_t number,
                            Run run) {
  const auto api_url = environment_variable("GITHUB_API_URL");
  if (repository.empty()) repository = environment_variable("GITHUB_REPOSITORY").value_or("");
  if (repository.empty() && remote_url) {
    const std::string remote = git::remote_name_of(*remote_url);
    const std::string host = remote.substr(0, remote.find('/'));
    // A token for another host must not go to github.com.
    if (!api_url && host != "github.com" && host != "ssh.github.com") {
      return fail(ErrorKind::Config, fmt::format("the remote `origin` is {}, which is not on github.com", remote),
                  "For GitHub Enterprise set GITHUB_API_URL; otherwise pass --repo OWNER/NAME.");
    }
    repository = remote.substr(remote.find('/') + 1);
  }
  static const Regex owner_and_name(R"(\A[A-Za-z0-9_-]+/(?!\.\.?\z)[A-Za-z0-9_.-]+\z)");
  if (!owner_and_name.search(repository)) {
    return fail(ErrorKind::Usage,
                repository.empty() ? "there is no remote `origin` to name the repository"
                                   : fmt::format("`{}` is not the name of a repository", repository),
                "Pass --repo OWNER/NAME.");
  }
  Client client;
  client.api_url_ = api_url.value_or("https://api.github.com");
  while (client.api_url_.ends_with('/')) client.api_url_.pop_back();
  client.token_ = trim(environment_variable("GITHUB_TOKEN").value_or(environment_variable("GH_TOKEN").value_or("")));
  client.repository_ = std::move(repository);
  client.number_ = number;
  client.run_ = std::move(run);
  return client;
}

Result<> Client::check_can_post() const {
  if (!token_.empty()) return {};
  return fail(ErrorKind::Config, "posting to GitHub needs a token",
              "Set GITHUB_TOKEN to one that may write to pull requests.");
}

std::string Client::pull_url(std::string_view tail) const {
  return fmt::format("{}/repos/{}/pulls/{}{}", api_url_, repository_, number_, tail);
}

Result<HttpResponse> Client::send(const std::string& url, const std::string& body) const {
  HttpRequest request{.method = body.empty() ? "GET" : "POST", .url = url, .body = body};
  request.headers = {
      {"Accept", url.contains("/contents/") ? "application/vnd.github.raw+json" : "application/vnd.github+json"},
      {"X-GitHub-Api-Version", "2022-11-28"}};
  if (!body.empty()) request.headers.emplace_back("Content-Type", "application/json");
  if (!token_.empty()) request.headers.emplace_back("Authorization", "Bearer " + token_);
  for (int attempt = 1;; ++attempt) {
    auto response = http_fetch(request, run_);
    if (!response && response.error().kind != ErrorKind::Network) return response;
    if (!response) {
      return fail(ErrorKind::Io, "cannot reach GitHub: " + response.error().message, response.error().hint);
    }
    auto wait = rate_limit_wait(*response, attempt);
    if (wait && (attempt == kMostAttempts || *wait > kLongestWait)) {
      return fail(ErrorKind::Io, "GitHub's rate limit is used up",
                  fmt::format("Try again in {}{}.", counted(*wait / 1min + 1, "minute"),
                              token_.empty() ? ", or set GITHUB_TOKEN" : ""));
    }
    // A write that failed on the server may still have happened, so only reads are tried again.
    if (response->status >= 500 && body.empty() && attempt < kMostAttempts) wait = 500ms * attempt;
    if (!wait) return response;
    run_.progress("github", fmt::format("waiting {} s for GitHub", *wait / 1s));
    STET_TRY(run_.sleep_for(*wait));
  }
}

Result<json::value> Client::read(const HttpResponse& response) const {
  auto body = parse_json(response.body);
  if (response.status / 100 == 2 && body) return body;
  const std::string said = body ? cause_in(from_json_leniently<answers::Failure>(*body)) : "the answer is not JSON";
  std::string hint = "Try again later, and check GITHUB_API_URL if you set it.";
  if (response.status == 401) hint = "Check GITHUB_TOKEN.";
  if (response.status == 422) {
    hint = said.contains("pending review")
               ? "Submit or discard your pending review of this pull request, and post again."
               : "The same request would be refused again. If the pull request has changed, review it anew.";
  }
  if (response.status == 403 || response.status == 404) {
    hint =
        "Check the number and GITHUB_TOKEN. Posting needs `pull-requests: write`, which a fork's pull request does not "
        "get.";
  }
  return fail(
      response.status == 422 ? ErrorKind::Refused : ErrorKind::Io,
      fmt::format("GitHub answered {} for {}#{}: {}", response.status, repository_, number_, shortened(said, 300)),
      hint);
}

Result<json::array> Client::all_pages(std::string_view tail) const {
  json::array items;
  std::string url = pull_url(tail) + "?per_page=100";
  for (std::size_t page = 0; !url.empty(); ++page) {
    if (page == kMostPages || url_origin(url) != url_origin(api_url_)) {
      return fail(ErrorKind::Io, "GitHub's pages lead to another host, or never end", "Check GITHUB_API_URL.");
    }
    const HttpResponse response = STET_TRY(send(url));
    const json::value list = STET_TRY(read(response));
    if (!list.is_array()) return fail(ErrorKind::Io, "GitHub's answer is not a list", "Check GITHUB_API_URL.");
    items.insert(items.end(), list.get_array().begin(), list.get_array().end());
    url = next_page(response);
  }
  return items;
}

Result<PullRequest> Client::pull_request() const {
  const HttpResponse response = STET_TRY(send(pull_url("")));
  const auto said = from_json_leniently<answers::Pull>(STET_TRY(read(response)));
  PullRequest pull{said.title,    said.body,     said.base.ref,     said.base.sha,
                   said.head.ref, said.head.sha, said.changed_files};
  static const Regex commit_id(R"(\A[0-9a-f]{40,64}\z)");
  if (commit_id.search(pull.base_sha) && commit_id.search(pull.head_sha)) return pull;
  return fail(ErrorKind::Io, "GitHub's answer does not name the pull request's commits", "Check GITHUB_API_URL.");
}

Result<std::vector<git::FileDiff>> Client::files() const {
  std::vector<git::FileDiff> files;
  for (const json::value& item : STET_TRY(all_pages("/files"))) {
    files.push_back(file_diff_in(from_json_leniently<answers::File>(item)));
  }
  return files;
}

Result<std::optional<std::string>> Client::file_at(std::string_view commit, std::string_view path) const {
  HttpResponse response = STET_TRY(send(fmt::format("{}/repos/{}/contents/{}?ref={}", api_url_, repository_,
                                                    replace_all(url_encoded(path), "%2F", "/"), commit)));
  if (response.status == 404) return std::nullopt;
  if (response.status != 200) STET_TRY(read(response));
  return std::move(response.body);
}

Result<std::vector<Post>> Client::comments() const { return posts_in(STET_TRY(all_pages("/comments"))); }

Result<std::vector<Post>> Client::reviews() const { return posts_in(STET_TRY(all_pages("/reviews"))); }

std::string Client::login() const {
  const auto response = send(api_url_ + "/user");
  return response ? from_json_leniently<answers::User>(read(*response).value_or(nullptr)).login : "";
}

Result<std::string> Client::post_review(std::string_view commit, std::string_view body,
                                        const std::vector<InlineComment>& comments) const {
  const json::object review{
      {"commit_id", commit}, {"event", "COMMENT"}, {"body", body}, {"comments", json_array(comments, comment_json)}};
  const HttpResponse response = STET_TRY(send(pull_url("/reviews"), write_json(review)));
  return from_json_leniently<answers::Comment>(STET_TRY(read(response))).html_url;
}

}  // namespace stet::github
