#include "jobs/review/panel/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "core/base/strings.h"
#include "infra/context/lookup_loop.h"
#include "infra/model/asking.h"
#include "infra/system/fan_out.h"
#include "jobs/review/panel/reply.h"
#include "jobs/review/place/place.h"

namespace stet::review {
namespace {

/// Few enough that each gets its share of the look-ups.
constexpr std::size_t kFindingsAtOnce = 5;
constexpr std::size_t kCheckTokens = 32'000;

using Batch = std::span<Finding* const>;

/// Best is a provider that did not make the finding, and then one that does not speak for it. A provider that has
/// failed would only fail again.
model::Model* checker_of(const Finding& finding, const std::vector<Assignment>& panel,
                         const std::vector<Answer>& answers) {
  const auto fitness = [&](const Assignment& member) {
    const auto is_its_own = [&](const Source& source) {
      return provider_of_reviewer(source.provider) == member.reviewer->info().provider;
    };
    return std::tuple(!answers[&member - panel.data()].reviewed.empty(),
                      std::ranges::none_of(finding.sources, is_its_own), !is_its_own(finding.sources.front()));
  };
  return std::ranges::max_element(panel, {}, fitness)->reviewer;
}

/// A verdict stands only if it has evidence, and all of that is there.
Verification with_evidence_found(const Plan& plan, const context::Tree& tree, const SecretMask& mask,
                                 Verification verification) {
  const auto ignored = [&](const std::string& why) {
    if (verification.outcome == Verification::Outcome::Undecided) return Verification{.reason = verification.reason};
    return Verification{.reason = fmt::format("its verdict was ignored, since {}.", why)};
  };
  if (verification.evidence.empty()) return ignored("it quoted no code");
  for (Evidence& evidence : verification.evidence) {
    evidence.quote = mask.unmask(evidence.quote);
    auto found = find_evidence(plan, tree, evidence);
    if (!found) {
      return ignored("what it quoted is not in " +
                     (evidence.file.empty() ? "the change" : shortened(redact(evidence.file), 200)));
    }
    evidence = *std::move(found);
  }
  return verification;
}

Result<> verify_batch(const Plan& plan, const context::Tree& tree, model::Model& checker, Batch findings,
                      const Run& run) {
  SecretMask mask = plan.mask;
  context::LookingModel looking(checker, tree, mask, "verify");
  const auto build = [&](std::size_t tokens) { return verification_request(plan, checker.info(), findings, tokens); };
  const auto reply = model::json_in(STET_TRY(model::ask_shrinking(looking, kCheckTokens, build, run)).text);
  for (auto& [number, claimed] : STET_TRY(read_rulings(reply.value_or(nullptr)))) {
    if (number < 1 || number > findings.size()) continue;
    Verification& verification =
        findings[number - 1]->verification.emplace(with_evidence_found(plan, tree, mask, std::move(claimed)));
    verification.provider = checker.info().provider;
  }
  if (std::ranges::any_of(findings, [](const Finding* finding) { return !finding->verification; })) {
    return fail(ErrorKind::Reply, "its reply leaves some out");
  }
  return {};
}

/// Goes on after a reply that cannot be read. Other failures would only repeat.
Result<> verify_all(const Plan& plan, const context::Tree& tree, model::Model& checker, Batch findings,
                    const Run& run) {
  Result<> outcome;
  for (std::size_t done = 0; done < findings.size(); done += kFindingsAtOnce) {
    run.progress("verify",
                 fmt::format("{} is checking {}", checker.info().provider, counted(findings.size(), "finding")), done,
                 findings.size());
    const Result<> checked = verify_batch(
        plan, tree, checker, findings.subspan(done, std::min(kFindingsAtOnce, findings.size() - done)), run);
    if (checked) continue;
    outcome = checked;
    if (checked.error().kind != ErrorKind::Reply) break;
  }
  return outcome;
}

}  // namespace

void verify_findings(const Plan& plan, const context::Tree& tree, const std::vector<Assignment>& panel,
                     const std::vector<Answer>& answers, std::vector<Finding>& findings, const Run& run) {
  std::map<model::Model*, std::vector<Finding*>> shares;
  for (Finding& finding : findings) {
    if (!finding.is_builtin()) shares[checker_of(finding, panel, answers)].push_back(&finding);
  }
  const auto outcomes =
      fan_out(shares, [&](const auto& share) { return verify_all(plan, tree, *share.first, share.second, run); });
  for (const Result<>& outcome : outcomes) {
    if (outcome || run.stop.stop_requested()) continue;
    run.warn("Some findings are shown unchecked, since the second pass failed: " + redact(outcome.error().message));
  }
}

}  // namespace stet::review
