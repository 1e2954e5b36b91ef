#include "jobs/edit/eval/eval.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/codec.h"
#include "core/base/strings.h"
#include "core/text/json_lines.h"
#include "infra/system/files.h"

namespace stet::edit {
namespace {

using EvalResults = std::vector<EvalResult>;

Result<EvalResults> read_results(const fs::path& path) {
  EvalResults results;
  std::error_code ignored;
  if (path.empty() || !fs::exists(path, ignored)) return results;
  const std::string text = STET_TRY(read_text(path));
  auto records = parse_json_lines(text);
  const auto is_result = [](const JsonRecord& record) { return from_json<EvalResult>(record.value).has_value(); };
  if (!records || !std::ranges::all_of(*records, is_result) || (records->empty() && !is_blank(text))) {
    return fail(ErrorKind::Usage, fmt::format("{} holds something other than results of stet eval", path.string()),
                "Name a new file with --results.");
  }
  for (const JsonRecord& record : *records) results.push_back(from_json_leniently<EvalResult>(record.value));
  return results;
}

Result<> write_results(const fs::path& path, const EvalResults& results) {
  if (path.empty()) return {};
  std::string text;
  for (const auto& result : results) text += write_json(to_json(result)) + "\n";
  return replace_file(path, text);
}

Result<std::vector<EvalCase>> chosen_cases(const EvalRequest& request) {
  auto cases = STET_TRY(load_suite(request.suite, request.packages));
  const std::string example = cases.front().id;
  std::erase_if(cases, [&](const auto& labelled) { return !labelled.id.contains(request.filter); });
  if (cases.empty()) {
    return fail(ErrorKind::Usage, fmt::format("no case has \"{}\" in its id", request.filter),
                request.suite.empty()
                    ? "Bundled ids begin with strudel, code or markdown, and with --packages, package."
                    : fmt::format("The first id of this suite is {}.", example));
  }
  return cases;
}

Result<std::vector<Arm>> chosen_arms(const std::string& arm) {
  if (arm.empty()) return std::vector{Arm::Marks, Arm::Plain};
  if (const auto named = value_named<Arm>(arm)) return std::vector{*named};
  return fail(ErrorKind::Usage, fmt::format("there is no arm \"{}\"", arm), "Use marks or plain.");
}

}  // namespace

Result<Evaluation> evaluate(const Services& services, const EvalRequest& request, const Run& run) {
  const auto cases = STET_TRY(chosen_cases(request));
  const auto arms = STET_TRY(chosen_arms(request.arm));
  std::size_t allowance = request.limit.value_or(cases.size());
  EvalResults stored = STET_TRY(read_results(request.results));
  EvalResults results;
  for (const auto& labelled : cases) {
    bool ran = false;
    for (const Arm arm : arms) {
      const auto earlier = std::ranges::find_if(
          stored, [&](const auto& result) { return is_result_of(result, services, labelled, arm); });
      if (earlier != stored.end()) {
        results.push_back(*earlier);
      } else if (allowance > 0) {
        run.progress("eval", labelled.id, &labelled - cases.data(), cases.size());
        results.emplace_back(STET_TRY(run_case(services, labelled, arm, run)));
        stored.push_back(results.back());
        STET_TRY(write_results(request.results, stored));
        ran = true;
      }
    }
    allowance -= ran ? 1 : 0;
  }
  return Evaluation{summarise_results(results), std::move(results)};
}

}  // namespace stet::edit
