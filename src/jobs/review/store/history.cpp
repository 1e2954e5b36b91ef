#include "jobs/review/store/history.h"

#include <fmt/format.h>

#include <map>

#include "core/base/strings.h"
#include "jobs/review/store/archive.h"
#include "jobs/review/store/lessons.h"

namespace stet::review {

Result<std::vector<Review>> past_reviews(const Services& services, std::size_t most) {
  return STET_TRY(Archive::open(services)).reviews(most);
}

Result<Review> past_review(const Services& services, std::string_view id) {
  const Archive archive = STET_TRY(Archive::open(services));
  std::string wanted(id);
  if (wanted.empty()) {
    const auto last = STET_TRY(archive.reviews(1));
    if (last.empty()) return fail(ErrorKind::NotFound, "this project has no review yet", "Run `stet review`.");
    wanted = last.front().id;
  }
  auto review = STET_TRY(archive.review(wanted));
  if (review) return *std::move(review);
  return fail(ErrorKind::NotFound, fmt::format("this project has no review {}", shortened(id, 80)),
              "`stet review list` shows those it has.");
}

Result<Finding> past_finding(const Services& services, std::string_view id) {
  const Archive archive = STET_TRY(Archive::open(services));
  // Nearly always it is in one of the last few, so the rest are read only if need be.
  for (const std::size_t most : {5, 0}) {
    std::map<std::string, Finding> fits;
    for (Review& review : STET_TRY(archive.reviews(most))) {
      for (const Finding* finding : review.listed_findings()) {
        if (!id.empty() && finding->id.starts_with(id)) fits.emplace(finding->id, *finding);
      }
    }
    if (fits.size() == 1) return fits.begin()->second;
    if (fits.size() > 1) {
      return fail(ErrorKind::Usage, fmt::format("{} findings begin with {}", fits.size(), id), "Give the whole id.");
    }
  }
  return fail(ErrorKind::NotFound, fmt::format("no review of this project has a finding {}", shortened(id, 80)),
              "`stet review show` prints the last review, with its ids.");
}

Result<Finding> give_feedback(const Services& services, std::string_view finding_id, Verdict verdict,
                              std::string_view why) {
  if (!is_blank(why) && verdict != Verdict::Rejected) {
    return fail(ErrorKind::Usage, "only a rejection takes a reason", "Reject the finding, or leave out `why`.");
  }
  Finding finding = STET_TRY(past_finding(services, finding_id));
  const Judgement judgement = STET_TRY(judgement_of(finding, verdict, why));
  STET_TRY(STET_TRY(Archive::open(services)).judge(judgement));
  finding.verdict = verdict;
  return finding;
}

}  // namespace stet::review
