// Reviews, verdicts on their findings, and fixes.
#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/http/routes/changes_json.h"
#include "frontends/http/routes/routes.h"
#include "frontends/shared/review_json.h"
#include "jobs/landing/landing.h"
#include "jobs/review/review.h"

namespace stet::http {
namespace {

constexpr std::size_t kReviewsShown = 100;

/// With no `target`, the field that only one target takes names it.
Result<std::string> read_target(const Fields& body) {
  if (std::string given = STET_TRY(body.optional_text("target")); !given.empty()) return given;
  std::vector<std::string> implied;
  if (body.has("base")) implied.emplace_back("branch");
  if (body.has("diff")) implied.emplace_back("diff");
  if (body.has("pull")) implied.emplace_back("pr");
  if (implied.size() > 1) return body.wrong("target", join(implied, " or "));
  return implied.empty() ? std::string("uncommitted") : implied.front();
}

Result<review::Request> read_review_request(const Fields& body) {
  using Target = review::Request::Target;
  review::Request request;
  request.instructions = STET_TRY(body.optional_text("instructions"));
  const std::string target = STET_TRY(read_target(body));
  if (target == "staged") {
    request.target = Target::Staged;
  } else if (target == "branch") {
    request.target = Target::Branch;
    request.base = STET_TRY(body.words("base"));
  } else if (target == "diff") {
    request.target = Target::Diff;
    request.diff = STET_TRY(body.words("diff"));
  } else if (target == "pr") {
    request.target = Target::PullRequest;
    request.pull = STET_TRY(body.optional_count("pull")).value_or(0);
    if (request.pull == 0) return body.wrong("pull", "the number of a pull request");
  } else if (target != "uncommitted") {
    return body.wrong("target", "uncommitted, staged, branch, diff or pr");
  }
  return request;
}

Reply review_reply(const Services& services, const review::Review& review) {
  json::object reply = frontend::review_json(review);
  json::array files;
  for (json::value& file : frontend::review_diff_json(review)) {
    if (landing::visible_name(services, string_field(file, "file").value_or(""))) files.push_back(std::move(file));
  }
  reply["files"] = std::move(files);
  return {std::move(reply)};
}

Result<Reply> get_reviews(const Call& call) {
  const auto reviews = STET_TRY(review::past_reviews(call.services, kReviewsShown));
  const auto heading = [](const review::Review& review) { return frontend::review_heading_json(review); };
  return Reply{json::object{{"reviews", json_array(reviews, heading)}}};
}

Result<Reply> post_reviews(const Call& call) {
  const review::Request request = STET_TRY(read_review_request(call.body));
  return review_reply(call.services, STET_TRY(review::review_changes(call.services, request, call.start())));
}

Result<Reply> get_review(const Call& call) {
  return review_reply(call.services, STET_TRY(review::past_review(call.services, call.ids[0])));
}

Result<Reply> put_verdict(const Call& call) {
  const std::string name = STET_TRY(call.body.text("verdict"));
  review::Verdict verdict = review::Verdict::None;
  if (name == "accepted") {
    verdict = review::Verdict::Accepted;
  } else if (name == "rejected") {
    verdict = review::Verdict::Rejected;
  } else if (name != "none") {
    return call.body.wrong("verdict", "accepted, rejected or none");
  }
  return Reply{frontend::finding_json(STET_TRY(review::give_feedback(call.services, call.ids[0], verdict)))};
}

Result<Reply> post_fix(const Call& call) {
  const review::Finding finding = STET_TRY(review::past_finding(call.services, call.ids[0]));
  const Snapshot file = STET_TRY(landing::read_visible(call.services, finding.file));
  landing::Proposal proposal = STET_TRY(review::propose_fix(call.services, finding, file));
  if (proposal.refused()) return refusal_reply(proposal);
  const std::string summary = fmt::format("fix: {}", shortened(finding.description, 100));
  return Reply{STET_TRY(offer_proposal(call.services, {.proposal = std::move(proposal), .summary = summary}))};
}

}  // namespace

std::vector<Route> review_routes() {
  return {
      {"GET", "/api/reviews", get_reviews},         {"POST", "/api/reviews", post_reviews, Lane::Slow},
      {"GET", "/api/reviews/{id}", get_review},     {"PUT", "/api/findings/{id}/verdict", put_verdict},
      {"POST", "/api/findings/{id}/fix", post_fix},
  };
}

}  // namespace stet::http
