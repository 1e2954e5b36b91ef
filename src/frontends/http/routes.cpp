#include <array>

#include "frontends/http/openapi.h"
#include "frontends/http/route.h"
#include "frontends/operations/operations.h"

namespace stet::http {
namespace {

operations::Outcome<json::object> describe_api(const operations::NoFields& /*request*/,
                                               const operations::Call& /*call*/) {
  return openapi_document(all_routes());
}

constexpr auto kOpenApi = operations::declare<describe_api>("openapi", operations::Effect::Reads, "This description");

}  // namespace

std::span<const Route> all_routes() {
  using namespace operations;
  static constexpr auto kRoutes = std::to_array<Route>({
      {"GET", "/api/openapi.json", &kOpenApi},
      {"GET", "/api/status", &kStatus},
      {"GET", "/api/stats", &kStats},
      {"GET", "/api/activity", &kActivity},

      {"POST", "/api/locate", &kLocate},
      {"POST", "/api/suggest", &kSuggest},
      {"POST", "/api/apply", &kApply},
      {"POST", "/api/outline", &kOutline},
      {"POST", "/api/edit", &kEdit},

      {"POST", "/api/gadfly/analyze", &kAnalyze},
      {"GET", "/api/gadfly/dismissals", &kDismissals},
      {"PUT", "/api/gadfly/dismissals/{id}", &kDismiss},
      {"DELETE", "/api/gadfly/dismissals/{id}", &kRestore},
      {"GET", "/api/gadfly/rules", &kRules},
      {"PUT", "/api/gadfly/rules/{id}", &kMute},

      {"POST", "/api/sessions", &kCreateSession},
      {"GET", "/api/sessions/{id}", &kSession},
      {"DELETE", "/api/sessions/{id}", &kDeleteSession},
      {"POST", "/api/sessions/{id}/undo", &kUndoInSession},
      {"POST", "/api/chat", &kChat},

      {"GET", "/api/files", &kFiles},
      {"POST", "/api/files", &kCreateFile},
      {"POST", "/api/files/find", &kFindText},
      {"GET", "/api/file", &kFile},
      {"PUT", "/api/file", &kSaveFile},
      {"GET", "/api/file/revision", &kRevision},
      {"POST", "/api/references", &kReferences},
      {"GET", "/api/file/locks", &kLocks},
      {"PUT", "/api/file/locks", &kSetLock},

      {"GET", "/api/thread", &kThread},
      {"POST", "/api/thread/clear", &kClearThread},
      {"PUT", "/api/turns/{id}", &kAsk},
      {"POST", "/api/turns/{id}/generate", &kGoOn},
      {"POST", "/api/turns/{id}/decide", &kDecide},

      {"POST", "/api/plans", &kPlan},
      {"POST", "/api/plans/{id}/generate", &kGenerate},
      {"POST", "/api/proposals/{id}/commit", &kCommit},
      {"GET", "/api/history", &kHistory},
      {"GET", "/api/history/{id}", &kPastChange},
      {"POST", "/api/history/{id}/undo-hunk", &kUndoHunk},
      {"POST", "/api/history/{id}/undo", &kUndo},
      {"POST", "/api/history/{id}/redo", &kRedo},

      {"GET", "/api/reviews", &kReviews},
      {"POST", "/api/reviews", &kReview},
      {"GET", "/api/reviews/{id}", &kPastReview},
      {"GET", "/api/reviews/{id}/file", &kReviewedText},
      {"GET", "/api/reviews/{id}/report", &kReviewReport},
      {"GET", "/api/review-runs", &kRuns},
      {"PUT", "/api/review-runs/{id}", &kBeginRun},
      {"DELETE", "/api/review-runs/{id}", &kEndRun},
      {"PUT", "/api/findings/{id}/verdict", &kVerdict},
      {"POST", "/api/findings/{id}/fix", &kFix},
      {"GET", "/api/learned", &kLessons},
      {"DELETE", "/api/learned/{id}", &kForgetLesson},
  });
  return kRoutes;
}

}  // namespace stet::http
