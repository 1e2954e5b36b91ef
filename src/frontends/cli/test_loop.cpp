#include "frontends/cli/test_loop.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "frontends/operations/proposals.h"
#include "infra/config/config.h"
#include "infra/model/models.h"
#include "infra/workspace/workspace.h"

namespace stet::cli {
namespace {

std::string last_lines(std::string_view output) {
  constexpr std::size_t kLinesShown = 15;
  const std::vector<std::string_view> lines = split_lines(trim_end(output));
  return "  " + join(std::span(lines).last(std::min(lines.size(), kLinesShown)), "  ");
}

class TestLoop {
 public:
  TestLoop(const frontend::Invocation& invocation, const edit::Plan& plan, Approval approval, Settled& settled)
      : invocation_(invocation),
        request_(plan.request.message),
        approval_(approval == Approval::Shown ? Approval::Ask : approval),
        settled_(settled),
        plan_(plan),
        latest_(settled.landed) {}

  Result<> run(const std::string& command, const std::filesystem::path& folder) {
    edit::TestRun tests;
    std::string why_not_mended;
    for (;; ++repairs_) {
      tests = STET_TRY(edit::run_tests(invocation_.services, command, folder, invocation_.run));
      if (tests.passed()) break;
      show_failure(tests);
      const auto mended = repair(tests);
      STET_TRY(invocation_.run.check());
      if (mended) continue;
      why_not_mended = mended.error().message;
      break;
    }
    report(tests, why_not_mended);
    return {};
  }

 private:
  void show_failure(const edit::TestRun& tests) const {
    if (invocation_.json) return;
    invocation_.console.note(fmt::format("`{}` {}", tests.command, tests.ending()), frontend::Style::Red);
    if (!is_blank(tests.output)) invocation_.console.note(last_lines(tests.output), frontend::Style::Dim);
  }

  /// The error says why there is no repair.
  Result<> repair(const edit::TestRun& failure) {
    const Services& services = invocation_.services;
    if (!failure.started()) return fail(ErrorKind::Usage, "the command could not be started");
    if (services.models.main() == nullptr) return fail(ErrorKind::Config, "no model is set to mend them");
    if (repairs_ == edit::kMostTestRepairs)
      return fail(ErrorKind::Limit, counted(repairs_, "repair") + " did not help");
    plan_ = STET_TRY(edit::plan_test_repair(services, request_, plan_, latest_, failure));
    const edit::Outcome outcome = STET_TRY(edit::generate(services, plan_, invocation_.run));
    if (!outcome.answer.empty() && !invocation_.json) invocation_.console.note(outcome.answer);
    if (!outcome.proposal || outcome.proposal->refused() || outcome.proposal->changes.empty()) {
      return fail(ErrorKind::Reply, "the model gave no repair that could be made");
    }
    Settled mended = STET_TRY(
        settle(invocation_, *outcome.proposal, approval_, "mend the tests", {.part_of = settled_.landed.change_id}));
    latest_ = std::move(mended.landed);
    settled_.exit = std::max(settled_.exit, mended.exit);
    add_to_whole();
    if (!latest_.change_id.empty()) return {};
    return fail(ErrorKind::NeedsUser, latest_.proposal.allowed().empty() ? "the repair lies outside the fence"
                                                                         : "the repair was not written");
  }

  /// So that the JSON, and `stet apply --last`, have what every round wrote and held back.
  void add_to_whole() {
    landing::Landed& whole = settled_.landed;
    if (approval_ == Approval::Ask || latest_.proposal.refused()) return;
    auto stacked = landing::stack(invocation_.services, whole.proposal, whole.accepted, latest_.proposal);
    if (!stacked || stacked->refused()) return;
    whole.proposal = std::move(*stacked);
    whole.accepted = whole.proposal.allowed();
    if (latest_.proposal.held_back().empty()) {
      std::ignore = landing::keep_for_later(invocation_.services, whole.proposal, whole.accepted, request_);
    }
    if (invocation_.json) {
      settled_.json =
          operations::to_json_object(operations::report_of(whole.proposal, whole.accepted, whole.change_id));
    }
  }

  void report(const edit::TestRun& tests, const std::string& why_not_mended) {
    settled_.json["test"] = json::object{{"command", tests.command},
                                         {"passed", tests.passed()},
                                         {"exitCode", json_or_null(tests.exit_code)},
                                         {"repairs", repairs_},
                                         {"output", tests.output}};
    if (!tests.passed()) {
      settled_.left_undone.push_back("the tests fail:\n" + last_lines(tests.output));
      invocation_.run.warn(fmt::format(
          "the tests still fail ({}). The edit itself stays written; `stet undo` takes it back", why_not_mended));
    } else if (!invocation_.json) {
      invocation_.console.note(
          fmt::format("`{}` passed{}.", tests.command, repairs_ == 0 ? "" : " after " + counted(repairs_, "repair")),
          frontend::Style::Green);
    }
  }

  const frontend::Invocation& invocation_;
  std::string request_;
  Approval approval_;
  Settled& settled_;
  edit::Plan plan_;
  landing::Landed latest_;
  std::size_t repairs_ = 0;
};

}  // namespace

Result<> test_and_repair(const frontend::Invocation& invocation, const edit::Plan& plan, Approval approval,
                         Settled& settled) {
  const bool is_typed = invocation.arguments.has("--test");
  const std::string command = is_typed ? invocation.arguments.text("--test") : invocation.services.config.edit.test;
  if (is_blank(command)) return {};
  if (settled.landed.change_id.empty()) {
    if (is_typed) invocation.run.notice("the tests were not run, since nothing was written");
    return {};
  }
  return TestLoop(invocation, plan, approval, settled)
      .run(command, is_typed ? std::filesystem::path() : invocation.services.workspace.root());
}

}  // namespace stet::cli
