#include "jobs/review/merge/merge_files.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>
#include <utility>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "jobs/review/merge/referee.h"
#include "jobs/review/panel/reply.h"
#include "jobs/review/store/archive.h"

namespace stet::review {
namespace {

Result<Opinion> opinion_in(const Snapshot& file) {
  auto parsed = parse_json(file.text, JsonSyntax::Lenient);
  // A chat's reply, saved as it came.
  if (auto inside = parsed ? std::nullopt : model::json_in(file.text); inside && inside->is_object()) parsed = *inside;
  const json::value value = STET_TRY(std::move(parsed));
  return read_opinion(value,
                      string_field(value, "provider").value_or(std::filesystem::path(file.name).stem().string()));
}

}  // namespace

Result<Merged> merge_files(const Services& services, const std::vector<Snapshot>& files, const Run& run) {
  std::vector<Finding> findings;
  std::set<std::string> panel;
  for (const Snapshot& file : files) {
    auto opinion = opinion_in(file);
    if (!opinion) {
      return fail(ErrorKind::Usage, file.name + ": " + opinion.error().message,
                  R"(Each file is {"provider": NAME, "findings": [{"id": ID, "description": TEXT}]}.)");
    }
    if (opinion->provider != config::kBuiltin) panel.insert(opinion->provider);
    std::ranges::move(opinion->findings, std::back_inserter(findings));
  }
  for (Finding& finding : findings) {
    // No quote was looked for, so none is evidence and no replacement is safe. It still says what the code's words are.
    finding.suffix = replace_all(redact(std::exchange(finding.quote, {})), "\n", " ");
    finding.replacement.reset();
  }
  const auto archive = Archive::open(services);
  const Result<Priors> priors = archive ? archive->priors() : std::unexpected(archive.error());
  if (!priors) run.warn("Earlier feedback could not be read: " + priors.error().message);
  if (services.config.merge.strategy == "consensus" && panel.size() < 2) {
    run.warn("A consensus needs two reviewers, so lone findings are kept.");
  }
  Merged merged = merge_findings(findings, panel.size(), priors.value_or(Priors{}), services.config.merge,
                                 model_referee(services, services.config, run));
  for (Finding& finding : merged.findings) finding.suffix.clear();
  name_findings(merged.findings);
  return merged;
}

}  // namespace stet::review
