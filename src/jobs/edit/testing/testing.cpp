#include "jobs/edit/testing/testing.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "infra/config/config.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "infra/system/process.h"
#include "infra/workspace/workspace.h"

namespace stet::edit {
namespace {

constexpr std::size_t kTestOutputBytes = 12'000;
constexpr std::string_view kTestOutputName = "the output of the tests";
constexpr std::string_view kWrittenDiffName = "the last change that was written";

/// Without colours, and without bytes that are not UTF-8.
std::string as_plain_text(std::string_view output) {
  static const Regex kEscape(R"(\x1B\[[0-9;?]*[A-Za-z])");
  std::string valid;
  for (std::size_t at = 0; at < output.size(); at += code_point_at(output, at).size) {
    append_utf8(valid, code_point_at(output, at).value);
  }
  std::string plain;
  std::size_t done = 0;
  for (const RegexMatch& match : kEscape.search_all(valid)) {
    const Span escape = span_of(match.front(), valid);
    plain += Span{done, escape.begin}.in(valid);
    done = escape.end;
  }
  return plain.append(valid, done);
}

Result<std::vector<Snapshot>> files_now(const Services& services, const Plan& plan, const landing::Landed& landed) {
  std::vector<Snapshot> named = plan.request.files;
  for (auto& outcome : landing::outcomes_of(landed.proposal, landed.accepted)) named.push_back(outcome.after);
  std::vector<Snapshot> files;
  for (const Snapshot& file : named) {
    Snapshot now = STET_TRY(services.workspace.read_again(file));
    if (now.exists && std::ranges::count(files, now.name, &Snapshot::name) == 0) files.push_back(std::move(now));
  }
  return files;
}

}  // namespace

bool TestRun::started() const {
  constexpr int kNotExecutable = 126;
  constexpr int kNotFound = 127;
  return exit_code != kNotExecutable && exit_code != kNotFound;
}

std::string TestRun::ending() const {
  return exit_code ? fmt::format("exited with {}", *exit_code) : "ran out of time";
}

Result<TestRun> run_tests(const Services& services, const std::string& command, const std::filesystem::path& folder,
                          const Run& run) {
  run.progress("test", "Running " + command);
  const ShellResult result =
      STET_TRY(run_shell({command, folder, services.config.edit.test_timeout, kTestOutputBytes}, run));
  return TestRun{command, result.exit_code, as_plain_text(result.output)};
}

Result<Plan> plan_test_repair(const Services& services, const std::string& request, const Plan& plan,
                              const landing::Landed& landed, const TestRun& failure) {
  Plan next{.request = plan.request, .type = RequestType::Modify};
  next.request.files = STET_TRY(files_now(services, plan, landed));
  next.marks = landing::marks_after(landed.proposal, landed.accepted, next.request.files);
  // The output stays out of the message, whose words can ask for a deletion.
  const json::object data{{"Request", request}, {"Command", failure.command}, {"Ending", failure.ending()}};
  next.request.message =
      STET_TRY(model::render_prompt(services.config, "edit/test-failure", data, services.models.main()->info()));
  auto& context = next.request.context;
  std::erase_if(context,
                [](const Snapshot& file) { return file.name == kTestOutputName || file.name == kWrittenDiffName; });
  context.insert(context.begin(),
                 {{std::string(kTestOutputName), failure.output},
                  {std::string(kWrittenDiffName), landing::diff_of(landed.proposal, landed.accepted)}});
  return next;
}

}  // namespace stet::edit
