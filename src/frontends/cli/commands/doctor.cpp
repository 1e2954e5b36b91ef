#include "jobs/admin/admin.h"

#include <fmt/format.h>

#include "frontends/operations/failure.h"
#include "frontends/operations/usage.h"
#include "frontends/shared/command.h"
#include "frontends/shared/job_parts.h"

namespace stet::cli {
namespace {

using CheckState = admin::Check::State;

json::object doctor_reply_json(const model::Reply& reply) {
  const auto call_json = [](const model::ToolCall& call) {
    return json::object{{"name", call.name}, {"arguments", call.arguments}};
  };
  return {{"text", reply.text},
          {"toolCalls", json_array(reply.tool_calls, call_json)},
          {"stop", name_of(reply.stop)},
          {"inputTokens", reply.usage.input_tokens},
          {"outputTokens", reply.usage.output_tokens},
          {"cost", json_or_null(reply.usage.dollars)}};
}

json::object provider_check_json(const admin::ProviderCheck& check) {
  json::object entry{{"name", check.info.provider},
                     {"ok", !check.error},
                     {"model", check.info.model},
                     {"url", check.origin},
                     {"hosted", check.info.hosted},
                     {"latencyMs", check.latency.count()},
                     {"reply", nullptr},
                     {"error", nullptr}};
  if (check.reply) entry["reply"] = doctor_reply_json(*check.reply);
  if (check.error) entry["error"] = to_json(operations::error_body_of(*check.error).error);
  return entry;
}

json::object diagnosis_json(const admin::Diagnosis& diagnosis, const Spend& spend) {
  const auto check_json = [](const admin::Check& check) {
    return json::object{{"name", check.name},
                        {"ok", check.state != CheckState::Failed},
                        {"warning", check.state == CheckState::Warning},
                        {"message", check.message},
                        {"hint", check.hint}};
  };
  json::object report{{"ok", !diagnosis.setup_fault() && diagnosis.models_work()},
                      {"checks", json_array(diagnosis.checks, check_json)},
                      {"providers", json_array(diagnosis.providers, provider_check_json)},
                      {"usage", to_json(operations::usage_of(spend))}};
  if (const auto fault = diagnosis.setup_fault()) report["error"] = to_json(operations::error_body_of(*fault).error);
  return report;
}

void print_check(frontend::Console& console, const admin::Check& check) {
  using enum frontend::Style;
  if (check.state == CheckState::Ok) console.print("ok    ", Green);
  if (check.state == CheckState::Warning) console.print("note  ", Yellow);
  if (check.state == CheckState::Failed) console.print("FAIL  ", Red);
  console.print(fmt::format("{:<10}  ", check.name), Bold);
  console.line(check.message);
  if (!check.hint.empty()) console.line(fmt::format("{:18}{}", "", check.hint));
}

admin::Check as_check(const admin::ProviderCheck& check) {
  const std::string& name = check.info.provider;
  if (check.error) {
    const std::string& message = check.error->message;
    return {name, CheckState::Failed, message.starts_with(name + ": ") ? message.substr(name.size() + 2) : message,
            check.error->hint};
  }
  return {name, CheckState::Ok,
          fmt::format("{} at {} answered in {} ms{}", check.info.model, check.origin, check.latency.count(),
                      check.reply->usage.dollars ? "" : " (unpriced)")};
}

Result<frontend::Exit> run_doctor(const frontend::Invocation& call, frontend::MoreChecks more_checks) {
  admin::Diagnosis diagnosis = STET_TRY(admin::diagnose(call.services, frontend::job_config_checks(), call.run));
  for (admin::Check& check : more_checks(call.services)) diagnosis.checks.push_back(std::move(check));
  if (call.json) {
    call.console.json(diagnosis_json(diagnosis, call.run.budget->spent()));
  } else {
    for (const admin::Check& check : diagnosis.checks) {
      const bool already_shown = check.name == "config" && check.state == CheckState::Warning;
      if (!already_shown) print_check(call.console, check);
    }
    for (const admin::ProviderCheck& check : diagnosis.providers) print_check(call.console, as_check(check));
  }
  if (diagnosis.setup_fault()) return frontend::Exit::Usage;
  return diagnosis.models_work() ? frontend::Exit::Done : frontend::Exit::NoModel;
}

}  // namespace

frontend::Command doctor_command(frontend::MoreChecks more_checks) {
  return {.name = "doctor",
          .summary = "Check the config, the store, git, the hooks and each provider",
          .run = [more_checks](const frontend::Invocation& call) { return run_doctor(call, more_checks); },
          .calls_models = true,
          .survives_bad_config = true,
          .examples = "stet doctor\nstet doctor --provider ollama --verbose"};
}

}  // namespace stet::cli
