#include "jobs/review/panel/panel.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "infra/context/lookup_loop.h"
#include "infra/model/asking.h"
#include "infra/system/fan_out.h"
#include "jobs/review/panel/reply.h"
#include "jobs/review/place/place.h"

namespace stet::review {
namespace {

constexpr int kMostOverflowSplits = 6;
/// A model that rambles is cut off however little it is given, and each try costs a whole reply.
constexpr int kMostCutOffSplits = 1;

class Interview {
 public:
  Interview(const Plan& plan, const context::Tree& tree, const Assignment& assignment, const Run& run)
      : plan_(plan),
        tree_(tree),
        assignment_(assignment),
        mask_(plan.mask),
        model_(*assignment.reviewer, tree, mask_, assignment.name),
        run_(run) {
    answer_.result = {.name = assignment.name, .model = model_.info().model};
  }

  Answer conduct() {
    ReviewerResult& result = answer_.result;
    const std::size_t total = assignment_.prompts.size();
    for (std::size_t done = 0; done < total && !hopeless_; ++done) {
      run_.progress(result.name,
                    fmt::format("{} is reviewing, {} spent in all", result.name, cost_of(run_.budget->spent())), done,
                    total > 1 ? total : 0);
      ask(assignment_.prompts[done], 0);
    }
    result.finding_count = answer_.findings.size();
    for (const context::Lookup& lookup : model_.lookups()) result.lookups.push_back(lookup.label());
    if (total > 0 && run_.check()) {
      run_.emit({Event::Kind::Notice, result.name,
                 fmt::format("{} {}: {}", result.error ? "✗" : "✓",
                             result.model.empty() ? result.name : result.name + " (" + result.model + ")",
                             result.error ? "failed"
                                          : counted(result.finding_count, "finding") + ", " + cost_of(result.spend))});
    }
    return std::move(answer_);
  }

 private:
  void ask(const Prompt& prompt, int splits) {
    const auto reply = model_.send(prompt.request, run_);
    if (reply) count(*reply);
    const bool overflowed = !reply && reply.error().kind == ErrorKind::Context;
    const bool cut_off = reply && reply->stop == model::Stop::Truncated;
    if (((overflowed && splits < kMostOverflowSplits) || (cut_off && splits < kMostCutOffSplits)) &&
        ask_in_halves(prompt, splits + 1)) {
      return;
    }
    const Result<> taken = reply ? take(*reply, prompt) : std::unexpected(reply.error());
    if (taken) return;
    Error error = taken.error();
    if (const std::string name = model_.info().provider + ": "; error.message.starts_with(name)) {
      error.message.erase(0, name.size());
    }
    error.message = redact(error.message);
    if (!answer_.result.error) answer_.result.error = std::move(error);
    // Other failures would only repeat, each after its own retries.
    hopeless_ = taken.error().kind != ErrorKind::Reply && taken.error().kind != ErrorKind::Context;
  }

  /// Halves the context, and the diff too unless it is the smaller. False if neither can shrink.
  bool ask_in_halves(const Prompt& prompt, int splits) {
    const bool splits_diff = prompt.pieces.size() > 1 && tokens_of(prompt.pieces) > prompt.context_tokens / 2;
    if (!splits_diff && prompt.context_tokens == 0) return false;
    const std::size_t first = splits_diff ? prompt.pieces.size() / 2 : prompt.pieces.size();
    for (const Pieces half : {prompt.pieces.first(first), prompt.pieces.subspan(first)}) {
      if (half.empty() || hopeless_) continue;
      const auto smaller = prompt_for(plan_, model_.info(), half, prompt.context_tokens / 2);
      if (!smaller) return false;
      ask(*smaller, splits);
    }
    return true;
  }

  void count(const model::Reply& reply) {
    Spend& spend = answer_.result.spend;
    ++spend.calls;
    spend.unpriced_calls += reply.usage.dollars ? 0 : 1;
    spend.input_tokens += reply.usage.input_tokens;
    spend.output_tokens += reply.usage.output_tokens;
    spend.dollars += reply.usage.dollars.value_or(0);
    if (answer_.result.model.empty()) answer_.result.model = reply.model;
  }

  Result<> take(const model::Reply& reply, const Prompt& prompt) {
    if (reply.stop == model::Stop::Truncated) {
      return fail(ErrorKind::Reply, "its reply was cut off", "Raise the provider's `maxTokens`.");
    }
    if (reply.stop == model::Stop::Refused) return fail(ErrorKind::Reply, "it declined to review this");
    const auto value = model::json_in(reply.text);
    // Prose can hold a `[]`, as in code, which must not pass for "no findings".
    const bool stray_list = value && value->is_array() && value->get_array().empty() && trim(reply.text).size() > 16;
    if (!value || stray_list) return fail(ErrorKind::Reply, "its reply holds no findings as JSON");
    Opinion opinion = STET_TRY(read_opinion(*value, answer_.result.name));
    // At once, since the tree cannot be read after a stop.
    place_findings(plan_, tree_, mask_, opinion.findings);
    answer_.resolved.insert(answer_.resolved.end(), opinion.resolved.begin(), opinion.resolved.end());
    for (Finding& finding : opinion.findings) {
      finding.sources.front().id = std::to_string(answer_.findings.size() + 1);
      answer_.findings.push_back(std::move(finding));
    }
    std::string& summary = answer_.result.summary;
    if (!summary.contains(opinion.summary)) summary += (summary.empty() ? "" : " ") + opinion.summary;
    answer_.reviewed.push_back(prompt.pieces);
    return {};
  }

  const Plan& plan_;
  const context::Tree& tree_;
  const Assignment& assignment_;
  SecretMask mask_;  ///< Its own, since a look-up can add secrets.
  context::LookingModel model_;
  const Run& run_;
  Answer answer_;
  bool hopeless_ = false;
};

}  // namespace

std::vector<Answer> ask_panel(const Plan& plan, const context::Tree& tree, const std::vector<Assignment>& assignments,
                              const Run& run) {
  return fan_out(assignments,
                 [&](const Assignment& assignment) { return Interview(plan, tree, assignment, run).conduct(); });
}

}  // namespace stet::review
