// Reviews that go on when their client has left. Their state is in the store, so any tab or server can show or stop
// one.
#include <algorithm>
#include <chrono>
#include <mutex>
#include <tuple>

#include "frontends/operations/operations.h"
#include "frontends/operations/review_request.h"
#include "infra/store/bodies.h"
#include "infra/store/store.h"
#include "infra/system/environment.h"
#include "infra/system/fan_out.h"
#include "infra/workspace/project_keys.h"
#include "infra/workspace/workspace.h"

namespace stet::operations {
namespace {

constexpr std::string_view kRunRecord = "review-run";
constexpr std::chrono::milliseconds kRunReportEvery{400};
constexpr std::int64_t kRunLostAfterMs = 20'000;
constexpr std::int64_t kRunKeptMs = std::int64_t{24} * 60 * 60 * 1000;

struct RunLine {
  enum class Kind { Progress, Notice, Warning };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, Progress, Notice, Warning)
  Kind kind = Kind::Progress;
  std::string stage;
  std::string text;
  std::size_t done = 0;
  std::size_t total = 0;
};
BOOST_DESCRIBE_STRUCT(RunLine, (), (kind, stage, text, done, total))

struct ReviewRun {
  std::string id;
  std::int64_t started_ms = 0;
  std::int64_t reported_ms = 0;
  std::vector<RunLine> lines;
  Usage usage;
  bool stopping = false;
  bool ended = false;
  std::string review_id;
  std::optional<ErrorDetail> error;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"lines", "The latest of each stage, and every other notice."},
      {"review_id", "Empty until it has ended, and if it failed or there was nothing to review."},
  });
};
BOOST_DESCRIBE_STRUCT(ReviewRun, (), (id, started_ms, reported_ms, lines, usage, stopping, ended, review_id, error))

struct ReviewRuns {
  std::vector<ReviewRun> runs;
};
BOOST_DESCRIBE_STRUCT(ReviewRuns, (), (runs))

class RunLog {
 public:
  void add(const Event& event) {
    if (event.kind == Event::Kind::Text) return;
    using enum RunLine::Kind;
    const auto kind = event.kind == Event::Kind::Progress ? Progress
                      : event.kind == Event::Kind::Notice ? Notice
                                                          : Warning;
    const std::lock_guard lock(mutex_);
    const auto same = event.stage.empty() ? lines_.end() : std::ranges::find(lines_, event.stage, &RunLine::stage);
    (same == lines_.end() ? lines_.emplace_back() : *same) = {kind, event.stage, event.text, event.done, event.total};
  }

  [[nodiscard]] std::vector<RunLine> lines() const {
    const std::lock_guard lock(mutex_);
    return lines_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<RunLine> lines_;
};

Result<store::Record> run_record(const Call& call, const ReviewRun& run) {
  const std::string key = STET_TRY(workspace::project_key(call.services.store, call.services.workspace.root()));
  return store::Record{std::string(kRunRecord), run.id, key, to_json(run)};
}

/// Stores it, and learns whether someone has asked it to stop.
Result<> report_run(const Call& call, ReviewRun& run) {
  run.reported_ms = now_ms();
  auto* records = STET_TRY(call.services.store.records());
  STET_TRY(records->update(STET_TRY(run_record(call, run)), [&](json::value& body) -> Result<> {
    run.stopping = from_json_leniently<ReviewRun>(body).stopping;
    body = to_json(run);
    return {};
  }));
  return {};
}

ReviewRun ended_if_lost(ReviewRun run) {
  if (run.ended || now_ms() - run.reported_ms < kRunLostAfterMs) return run;
  run.ended = true;
  run.error = error_body_of(Error{ErrorKind::Io, "the server ended during this review", "Start it again."}).error;
  return run;
}

Result<ReviewRun> stored_run(const Call& call) {
  const auto run = STET_TRY(store::get_body<ReviewRun>(*STET_TRY(call.services.store.records()), kRunRecord, call.id));
  if (!run) return fail(ErrorKind::NotFound, "there is no such run of a review", "Runs are kept for a day.");
  return ended_if_lost(*run);
}

Outcome<ReviewRun> begin_run(const ReviewRequest& request, const Call& call) {
  const review::Request asked = STET_TRY(review_request(request, call));
  ReviewRun state{.id = call.id, .started_ms = now_ms(), .reported_ms = now_ms()};
  auto* records = STET_TRY(call.services.store.records());
  STET_TRY(records->expire(kRunRecord, now_ms() - kRunKeptMs));
  if (!STET_TRY(records->add(STET_TRY(run_record(call, state))))) return STET_TRY(stored_run(call));

  RunLog log;
  std::stop_source stop;
  const std::stop_callback on_shutdown(call.shutdown, [&] { stop.request_stop(); });
  Run run = call.start();
  run.stop = stop.get_token();
  run.sink = [&](const Event& event) { log.add(event); };
  auto work = in_background([&] { return review::review_changes(call.services, asked, run); });
  while (!state.ended) {
    state.ended = work.wait_for(kRunReportEvery) == std::future_status::ready;
    state.lines = log.lines();
    state.usage = usage_of(run.budget->spent());
    // A store that fails for a moment must not cost the review.
    if (!state.ended && report_run(call, state) && state.stopping) stop.request_stop();
  }
  if (const auto review = work.get(); !review) {
    state.error = error_body_of(review.error()).error;
  } else if (review::past_review(call.services, review->id)) {
    state.review_id = review->id;
  }
  STET_TRY(report_run(call, state));
  return state;
}

Outcome<ReviewRuns> list_runs(const NoFields& /*request*/, const Call& call) {
  const std::string key = STET_TRY(workspace::project_key(call.services.store, call.services.workspace.root()));
  auto* records = STET_TRY(call.services.store.records());
  return ReviewRuns{
      list_of(STET_TRY(store::list_bodies<ReviewRun>(*records, {std::string(kRunRecord), key})), ended_if_lost)};
}

Outcome<ReviewRun> end_run(const NoFields& /*request*/, const Call& call) {
  ReviewRun run = STET_TRY(stored_run(call));
  auto* records = STET_TRY(call.services.store.records());
  if (run.ended) {
    std::ignore = STET_TRY(records->remove(kRunRecord, call.id));
    return run;
  }
  STET_TRY(records->update(STET_TRY(run_record(call, run)), [&](json::value& body) -> Result<> {
    run = from_json_leniently<ReviewRun>(body);
    run.stopping = true;
    body = to_json(run);
    return {};
  }));
  return run;
}

}  // namespace

const Operation kBeginRun =
    declare<begin_run>("beginReviewRun", Effect::Consults, "Run a review that goes on if the client leaves");
const Operation kRuns = declare<list_runs>("reviewRuns", Effect::Reads, "Such runs, with their progress");
const Operation kEndRun = declare<end_run>("endReviewRun", Effect::Writes, "Stop a run, or forget one that has ended");

}  // namespace stet::operations
