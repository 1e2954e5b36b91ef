#include "frontends/operations/status.h"

#include "core/base/hash.h"
#include "core/base/version.h"
#include "frontends/operations/critique.h"
#include "frontends/operations/operations.h"
#include "frontends/shared/job_parts.h"
#include "infra/config/config.h"
#include "infra/model/models.h"
#include "infra/workspace/workspace.h"

namespace stet::operations {
namespace {

struct WorkspaceName {
  std::string id;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(WorkspaceName, (), (id, name))

struct Status {
  std::string version;
  WorkspaceName workspace;
  gadfly::Critic critic;
  std::vector<std::string> hosted_providers;
  std::string model_hint;
};
BOOST_DESCRIBE_STRUCT(Status, (), (version, workspace, critic, hosted_providers, model_hint))

std::vector<std::string> hosted_providers(const Services& services) {
  std::vector<std::string> names;
  for (const config::Provider& provider : services.config.providers) {
    model::Models& models = services.models;
    if (models.provider(provider.name)->info().hosted || models.small({provider.name, ""})->info().hosted) {
      names.push_back(provider.name);
    }
  }
  return names;
}

Outcome<Status> read_status(const NoFields& /*request*/, const Call& call) {
  const std::filesystem::path& root = call.services.workspace.root();
  return Status{.version = std::string(version()),
                .workspace = {hash_hex(root.string()), root.filename().string()},
                .critic = gadfly::critic_of(call.services),
                .hosted_providers = hosted_providers(call.services),
                .model_hint = std::string(model::kHowToSetAModel)};
}

Outcome<Stats> read_stats(const NoFields& /*request*/, const Call& call) {
  return stats_of(STET_TRY(admin::gather_stats(call.services, frontend::job_measures())));
}

Measures by_key(const std::vector<Measure>& measures) {
  Measures keyed;
  for (const Measure& measure : measures) keyed.emplace_back(measure.key, measure);
  return keyed;
}

StatsTable stats_table_of(const MeasureTable& table) {
  const auto row_of = [](const MeasureRow& row) { return StatsRow{row.name, by_key(row.measures)}; };
  return {table.key, table.title, list_of(table.rows, row_of)};
}

}  // namespace

const Operation kStatus = declare<read_status>("status", Effect::Reads, "The version, the folder and the model");
const Operation kStats = declare<read_stats>("stats", Effect::Reads, "The measures of `stet stats`");

StatsGroup stats_group_of(const MeasureGroup& group) {
  return {group.key, group.title, by_key(group.measures), list_of(group.tables, stats_table_of)};
}

Stats stats_of(const std::vector<MeasureGroup>& groups) { return {list_of(groups, stats_group_of)}; }

}  // namespace stet::operations
