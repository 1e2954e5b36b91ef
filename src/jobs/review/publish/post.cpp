#include "jobs/review/publish/post.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/codec.h"
#include "core/base/hash.h"
#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/template.h"
#include "core/text/lines.h"
#include "jobs/review/place/excerpt.h"
#include "jobs/review/publish/markdown.h"

namespace stet::review {
namespace {

constexpr std::string_view kMarkerStart = "<!-- stet:";
constexpr std::size_t kRoomForClosingWords = 500;

std::string finding_marker(const Finding& finding) {
  std::string text = write_json(to_json(trace_of(finding)));
  for (const auto& [sign, escape] :
       {std::pair{"<", "\\u003c"}, {">", "\\u003e"}, {"--", "-\\u002d"}, {"@", "\\u0040"}}) {
    text = replace_all(text, sign, escape);
  }
  return fmt::format("{}finding {} -->\n\n", kMarkerStart, text);
}

/// Differs when the reviewers that failed, or the files that went unread, do.
std::string state_marker(const Review& review) {
  std::string state = join(review.unreviewed, "\n");
  for (const ReviewerResult& reviewer : review.reviewers) state += reviewer.error ? '\n' + reviewer.name : "";
  return fmt::format("{}review {} -->", kMarkerStart, hash_hex(state, 8));
}

std::vector<Trace> traces_in(const std::vector<github::Post>& posts) {
  static const Regex marker(R"((?m)^<!-- stet:finding (\{.*\}) -->)");
  std::vector<Trace> traces;
  for (const github::Post& post : posts) {
    for (const RegexMatch& match : marker.search_all(post.body)) {
      if (const auto stored = parse_json(match[1])) traces.push_back(from_json_leniently<Trace>(*stored));
    }
  }
  return traces;
}

/// Anyone can write a marker, and it would keep a finding from being posted.
std::vector<github::Post> own_posts(const github::Client& github, std::vector<github::Post> posts) {
  std::erase_if(posts, [](const github::Post& post) { return !post.body.contains(kMarkerStart); });
  if (std::ranges::all_of(posts, &github::Post::by_insider)) return posts;
  const std::string login = github.login();
  std::erase_if(posts,
                [&](const github::Post& post) { return !post.by_insider && (login.empty() || post.author != login); });
  return posts;
}

/// GitHub takes a comment on a wrong line without complaint, so the text must be the same in its own hunk.
bool is_in_a_hunk(const Finding& finding, const std::vector<git::FileDiff>& files) {
  const auto file = std::ranges::find(files, finding.file, &git::FileDiff::path);
  if (!finding.placed() || file == files.end()) return false;
  const Excerpt side(*file, finding.removed);
  const auto span = side.span_of(finding.lines);
  if (!span) return false;
  Finding there;
  side.anchor(there, span_of(trim(span->in(side.text())), side.text()));
  return with_endings(there.own_lines(), "\n") == with_endings(finding.own_lines(), "\n");
}

github::InlineComment inline_comment(const Finding& finding) {
  std::string body = finding_markdown(finding, false);
  if (finding.replacement && !finding.holds_secret && !finding.replacement->contains(kMarkerStart) &&
      finding.fixed_lines().size() < github::kMostBodyBytes / 2) {
    body += fenced(with_endings(finding.fixed_lines(), "\n"), "suggestion") + "\n\n";
  }
  return {finding.file, finding.lines, finding.removed, body + finding_marker(finding)};
}

/// As many as there is room for. They have no marker, so one that comes back is posted.
void add_folded(std::string_view title, const std::vector<Finding>& findings, std::string& body) {
  if (findings.empty()) return;
  body += fmt::format("<details><summary>{} {}</summary>\n\n", counted(findings.size(), "finding"), title);
  for (const Finding& finding : findings) {
    const std::string text = finding_markdown(finding, true);
    if (body.size() + text.size() + kRoomForClosingWords > github::kMostBodyBytes) break;
    body += text;
  }
  body += "</details>\n\n";
}

std::string review_body(const Review& review, const std::vector<const Finding*>& findings, Posted& posted) {
  std::string body = "## Review by Stet\n\n" + overview_markdown(review);
  body += fmt::format("<sub>{}</sub>\n\n", inert_markdown(shortened(join(review.scope(10), " "), 4000)));
  if (posted.repeats > 0) {
    body += fmt::format("Not repeated: {} posted before.\n\n", counted(posted.repeats, "finding"));
  }
  if (!findings.empty()) {
    body += fmt::format("<details open><summary>{} not shown on the diff</summary>\n\n",
                        counted(findings.size(), "finding"));
  }
  posted.in_body = 0;
  for (const Finding* finding : findings) {
    const std::string text = finding_markdown(*finding, true) + finding_marker(*finding);
    if (body.size() + text.size() + kRoomForClosingWords > github::kMostBodyBytes) break;
    body += text;
    ++posted.in_body;
  }
  if (posted.in_body < findings.size()) {
    body += fmt::format("There is no room for {} more.\n\n", findings.size() - posted.in_body);
  }
  if (!findings.empty()) body += "</details>\n\n";
  add_folded("refuted by the second pass", review.refuted, body);
  add_folded("resolved", review.resolved, body);
  return body + state_marker(review);
}

}  // namespace

Result<std::vector<Trace>> voted_down(const github::Client& github) {
  auto comments = STET_TRY(github.comments());
  std::erase_if(comments, [](const github::Post& post) { return !post.thumbs_down; });
  return traces_in(own_posts(github, std::move(comments)));
}

Result<Posted> post_review(const Plan& plan, const Review& review) {
  const github::Client& github = *plan.change.github;
  const auto reviews = own_posts(github, STET_TRY(github.reviews()));
  std::vector<Trace> earlier = traces_in(own_posts(github, STET_TRY(github.comments())));
  std::ranges::move(traces_in(reviews), std::back_inserter(earlier));

  Posted posted;
  std::vector<const Finding*> fresh = review.all_findings();
  posted.repeats = std::erase_if(fresh, [&](const Finding* finding) {
    return std::ranges::any_of(earlier, [&](const Trace& trace) { return is_same_finding(trace, *finding); });
  });
  if (fresh.empty() && !reviews.empty() && reviews.back().body.contains(state_marker(review))) return posted;

  const auto files = STET_TRY(github.files());
  std::vector<github::InlineComment> comments;
  std::vector<const Finding*> rest;
  for (const Finding* finding : fresh) {
    if (comments.size() < plan.change.config.review.max_comments && is_in_a_hunk(*finding, files)) {
      comments.push_back(inline_comment(*finding));
    } else {
      rest.push_back(finding);
    }
  }
  auto url = github.post_review(review.head, review_body(review, rest, posted), comments);
  if (!url && url.error().kind == ErrorKind::Refused && !comments.empty()) {
    // GitHub does not say which comment it refused.
    comments.clear();
    url = github.post_review(review.head, review_body(review, fresh, posted), comments);
  }
  if (!url && url.error().kind == ErrorKind::Refused) url.error().kind = ErrorKind::Io;
  posted.url = STET_TRY(std::move(url));
  posted.posted = true;
  posted.inline_comments = comments.size();
  return posted;
}

}  // namespace stet::review
