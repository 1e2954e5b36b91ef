#include "jobs/admin/doctor.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/strings.h"
#include "core/base/url.h"
#include "infra/config/load.h"
#include "infra/config/providers.h"
#include "infra/model/catalog.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "infra/store/store.h"
#include "infra/system/environment.h"
#include "infra/system/fan_out.h"
#include "infra/system/http_client.h"
#include "infra/system/process.h"

namespace stet::admin {
namespace {

using State = Check::State;

Check failed_check(std::string name, const Error& error) {
  return {std::move(name), State::Failed, error.message, error.hint};
}

/// Loads it again, because this command is let through with a config that is broken.
std::vector<Check> check_config(const config::Config& config, std::span<const ConfigCheck> jobs) {
  const auto loaded = config::load(config.sources);
  if (!loaded) return {failed_check("config", loaded.error())};
  std::vector<std::string> files;
  for (const auto& file : loaded->files) files.push_back(file.string());
  std::vector<Check> checks{
      {"config", State::Ok, files.empty() ? "no files, so the defaults apply" : join(files, ", ")}};
  for (const std::string& warning : loaded->warnings) checks.push_back({"config", State::Warning, warning});
  for (const Error& error : model::prompt_mistakes(config)) checks.push_back(failed_check("config", error));
  for (const ConfigCheck check : jobs) {
    if (const Result<> checked = check(config); !checked) checks.push_back(failed_check("config", checked.error()));
  }
  return checks;
}

Check check_store(const Services& services) {
  const auto probe = [&]() -> Result<std::string> {
    const std::string folder = STET_TRY(services.store.folder()).string();
    store::Records& records = *STET_TRY(services.store.records());
    STET_TRY(records.put({.kind = "probe", .id = "doctor", .body = true}));
    (void)STET_TRY(records.remove("probe", "doctor"));
    return services.config.store.empty() ? "SQLite in " + folder : "PostgreSQL, with local state in " + folder;
  };
  const auto where = probe();
  return where ? Check{"store", State::Ok, *where} : failed_check("store", where.error());
}

Check check_git(const Run& run) {
  const auto git = run_process({.arguments = {"git", "--version"}}, run);
  if (!git || git->exit_code != 0) {
    return {"git", State::Warning, "git cannot be run, and reviews need it", "Install the package git."};
  }
  const std::string version(trim(git->output));
  const auto parts = split(version, '.');
  // Such a git takes `rev-parse --end-of-options` for a name.
  if (parts.size() > 1 && parts[0].ends_with(" 2") && parse_count(parts[1]).value_or(0) < 30) {
    return {"git", State::Warning, version + " is too old for reviews and hooks", "Install git 2.30 or later."};
  }
  return {"git", State::Ok, version};
}

std::vector<const config::Provider*> providers_in_use(const config::Config& config) {
  std::set<std::string> named{config.provider};
  if (config.sources.provider.empty()) {
    named.insert({config.annotation.model.provider, config.planning.model.provider, config.merge.model.provider,
                  config.context.model.provider});
    for (const std::string& voter : config.annotation.ensemble) named.insert(voter.substr(0, voter.find('/')));
  }
  std::vector<const config::Provider*> used;
  for (const config::Provider& provider : config.providers) {
    if (provider.enabled || named.contains(provider.name)) used.push_back(&provider);
  }
  return used;
}

void check_retirements(const config::Config& config, const config::Provider& provider, std::vector<Check>& checks) {
  std::set<std::string> ids{provider.model, provider.small_model};
  for (const auto* choice :
       {&config.annotation.model, &config.planning.model, &config.merge.model, &config.context.model}) {
    if ((choice->provider.empty() ? config.provider : choice->provider) == provider.name) ids.insert(choice->model);
  }
  for (const std::string& id : ids) {
    const std::string note = model::look_up_model(config, provider.name, id).retirement;
    if (!note.empty()) checks.push_back({"model", State::Warning, note});
  }
}

ProviderCheck check_provider(const config::Provider& provider, model::Model& model, const Run& run) {
  const auto start = std::chrono::steady_clock::now();
  auto reply = model.send({.purpose = "doctor", .messages = {model::user_message("Reply with the one word: ok")}}, run);
  ProviderCheck check{.info = model.info(), .origin = url_origin(provider.base_url)};
  check.latency = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
  if (!reply) {
    check.error = reply.error();
    return check;
  }
  check.info.model = reply->model;
  for (const std::string& secret : config::secrets_of(provider)) {
    if (secret.size() > 8) reply->text = replace_all(reply->text, secret, "[key]");
  }
  if (const auto usable = model::check_finished(*reply, check.info); !usable) check.error = usable.error();
  check.reply = std::move(*reply);
  return check;
}

Check no_model_check() {
  Check check{"model", State::Warning, "none is set, so each job uses its builtin rules",
              std::string(model::kHowToSetAModel)};
  if (environment_variable("GITHUB_ACTIONS") == "true") {
    check.hint += " A pull request from Dependabot or from another repository gets no secrets: skip those with `if`.";
  }
  return check;
}

Check check_embeddings(model::Embedder& embedder, const Run& run) {
  const auto vectors = embedder.embed({"ok"}, run);
  if (!vectors) return failed_check("embeddings", vectors.error());
  return {"embeddings", State::Ok, fmt::format("{}, {} dimensions", embedder.info().label(), vectors->front().size())};
}

}  // namespace

std::optional<Error> Diagnosis::setup_fault() const {
  for (const Check& check : checks) {
    if (check.state != State::Failed || check.name == "embeddings") continue;
    return Error{check.name == "config" ? ErrorKind::Config : ErrorKind::Io, check.message, check.hint};
  }
  return std::nullopt;
}

bool Diagnosis::models_work() const {
  return std::ranges::none_of(checks,
                              [](const Check& c) { return c.state == State::Failed && c.name == "embeddings"; }) &&
         std::ranges::none_of(providers, [](const ProviderCheck& provider) { return provider.error.has_value(); });
}

Result<Diagnosis> diagnose(const Services& services, std::span<const ConfigCheck> jobs, const Run& run) {
  const config::Config& config = services.config;
  Diagnosis diagnosis{.checks = check_config(config, jobs)};
  const auto providers = providers_in_use(config);
  const bool no_model = providers.empty() && !diagnosis.setup_fault();
  diagnosis.checks.push_back(check_store(services));
  diagnosis.checks.push_back(check_git(run));
  if (no_model && services.models.builtin_was_asked_for()) {
    diagnosis.checks.push_back({"model", State::Ok, "builtin, as asked"});
  } else if (no_model) {
    diagnosis.checks.push_back(no_model_check());
  }

  for (const config::Provider* provider : providers) check_retirements(config, *provider, diagnosis.checks);
  if (!providers.empty()) run.progress("doctor", "asking " + counted(providers.size(), "provider"));
  const auto ask = [&](const config::Provider* provider) {
    return check_provider(*provider, *services.models.provider(provider->name), run);
  };
  auto answers = in_background([&] { return fan_out(providers, ask); });
  if (model::Embedder* embedder = services.models.embedder(); embedder != nullptr && config.sources.provider.empty()) {
    diagnosis.checks.push_back(check_embeddings(*embedder, run));
  }
  diagnosis.providers = answers.get();
  STET_TRY(run.check());
  return diagnosis;
}

}  // namespace stet::admin
