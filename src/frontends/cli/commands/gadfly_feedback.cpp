#include <fmt/format.h>

#include "core/base/strings.h"
#include "core/text/json_lines.h"
#include "frontends/operations/critique.h"
#include "frontends/shared/command.h"
#include "infra/system/files.h"
#include "jobs/gadfly/gadfly.h"

namespace stet::cli {
namespace {

std::string describe_dismissal(const gadfly::Dismissal& dismissal) {
  return fmt::format("{} on “{}” in {}", dismissal.rule_id, shortened(gadfly::on_one_line(dismissal.quote), 60),
                     dismissal.note);
}

Result<frontend::Exit> run_dismissal(const frontend::Invocation& invocation, bool dismissing) {
  json::array done;
  for (const std::string& id : invocation.arguments.all("ID")) {
    const gadfly::Dismissal dismissal =
        STET_TRY(dismissing ? gadfly::dismiss(invocation.services, id) : gadfly::restore(invocation.services, id));
    done.emplace_back(to_json(operations::dismissal_of(dismissal)));
    if (!invocation.json) {
      invocation.console.line(
          fmt::format("{} {}.", dismissing ? "Dismissed" : "Restored", describe_dismissal(dismissal)));
    }
  }
  if (invocation.json) invocation.console.json(json::object{{dismissing ? "dismissed" : "restored", done}});
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_dismissed(const frontend::Invocation& invocation) {
  const auto dismissals = STET_TRY(gadfly::dismissals(invocation.services));
  if (invocation.json) {
    const auto listed = operations::list_of(dismissals, operations::dismissal_of);
    invocation.console.json(json::object{{"dismissed", to_json(listed)}});
    return frontend::Exit::Done;
  }
  if (dismissals.empty()) invocation.console.note("Nothing is dismissed in this workspace.");
  for (const gadfly::Dismissal& dismissal : dismissals) {
    invocation.console.print(dismissal.id, frontend::Style::Yellow);
    invocation.console.line("  " + describe_dismissal(dismissal));
  }
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_muting(const frontend::Invocation& invocation, bool muting) {
  const std::string rule = invocation.arguments.text("RULE");
  STET_TRY(muting ? gadfly::mute(invocation.services, rule) : gadfly::unmute(invocation.services, rule));
  if (invocation.json) {
    invocation.console.json(json::object{{"ruleId", rule}, {"muted", muting}});
  } else {
    invocation.console.line(fmt::format("{} {} in this workspace.", muting ? "Muted" : "Unmuted", rule));
  }
  return frontend::Exit::Done;
}

Result<frontend::Exit> run_rules(const frontend::Invocation& invocation) {
  const auto rules = STET_TRY(gadfly::list_rules(invocation.services));
  frontend::Console& console = invocation.console;
  if (invocation.json) {
    console.json(to_json(operations::GadflyRules{rules}));
    return frontend::Exit::Done;
  }
  std::string_view heading;
  for (const gadfly::RuleListing& rule : rules) {
    const std::string_view group = gadfly::is_models_own(rule.id) ? "a model's own" : name_of(rule.category);
    if (group != heading) {
      if (!heading.empty()) console.line();
      console.line(group, frontend::Style::Bold);
    }
    heading = group;
    console.print(fmt::format("  {:<21} ", rule.id), frontend::Style::Yellow);
    console.print(fmt::format("{:<7} {}", name_of(rule.severity), rule.rule));
    const char* state = !rule.enabled ? " (off)" : rule.muted ? " (muted)" : rule.builtin ? "" : " (needs a model)";
    console.line(state, frontend::Style::Dim);
  }
  return frontend::Exit::Done;
}

Result<gadfly::Critique> read_critique(const json::value& entry) {
  if (!entry.is_object()) return fail(ErrorKind::Usage, "it is not a JSON object");
  for (const char* key : {"context", "quote", "explanation", "rule", "question"}) {
    if (!string_field(entry, key)) return fail(ErrorKind::Usage, fmt::format("`{}` must be a string", key));
  }
  const auto text = [&](std::string_view key) { return *string_field(entry, key); };
  return gadfly::Critique{text("context"), text("quote"), text("explanation"), text("rule"), text("question")};
}

json::object verdict_json(const gadfly::Verdict& verdict) {
  if (verdict.withheld.empty()) return {{"allowed", true}};
  std::vector<std::string> parts;
  std::vector<std::string> reasons;
  for (const auto& [part, why] : verdict.withheld) {
    parts.emplace_back(name_of(part));
    reasons.push_back(fmt::format("the {} {}", name_of(part), why));
  }
  return {{"allowed", false}, {"reason", join(reasons, "; ")}, {"withheld", json_array(parts)}};
}

Result<frontend::Exit> run_vet(const frontend::Invocation& invocation) {
  const std::string path = invocation.arguments.text("CASES");
  const auto mistake = [&](const std::string& what) {
    return fail(ErrorKind::Usage, fmt::format("{}, {}", path == "-" ? "standard input" : path, what),
                "Each line is an object with context, quote, explanation, rule and question.");
  };
  const auto cases = parse_json_lines(STET_TRY(read_text(path)));
  if (!cases) return mistake(cases.error().message);
  std::vector<gadfly::Critique> critiques;
  for (const auto& [entry, place] : *cases) {
    auto critique = read_critique(entry);
    if (!critique) return mistake(place + ": " + critique.error().message);
    critiques.push_back(*std::move(critique));
  }
  const gadfly::Vetting vetting = STET_TRY(gadfly::vet(invocation.services, critiques, "", invocation.run));
  const json::array verdicts = json_array(vetting.verdicts, verdict_json);
  if (invocation.json) {
    invocation.console.json(json::object{{"verdicts", verdicts}});
  } else {
    for (const json::value& verdict : verdicts) invocation.console.raw(write_json(verdict) + '\n');
  }
  if (!gadfly::critic_of(invocation.services).uses_model) {
    invocation.console.note("No model is set, so only plain offers were looked for.", frontend::Style::Dim);
  }
  if (vetting.error)
    invocation.run.warn("words in doubt are withheld, since the judge failed: " + vetting.error->message);
  return frontend::Exit::Done;
}

}  // namespace

std::vector<frontend::Command> gadfly_feedback_commands() {
  using frontend::Invocation;
  const frontend::Option ids{.names = "ID", .help = "An annotation's id", .repeats = true, .required = true};
  const frontend::Option rule{.names = "RULE", .help = "A rule's id, or a category", .required = true};
  const frontend::Option cases{
      .names = "CASES", .help = "JSON lines of {context,quote,explanation,rule,question}, or -", .required = true};
  return {
      {"gadfly dismiss",
       "Let those words stand in that file",
       {ids},
       [](const Invocation& i) { return run_dismissal(i, true); }},
      {"gadfly restore", "Take back a dismissal", {ids}, [](const Invocation& i) { return run_dismissal(i, false); }},
      {"gadfly dismissed", "List this workspace's dismissals", {}, run_dismissed},
      {"gadfly mute",
       "Silence a rule in this workspace",
       {rule},
       [](const Invocation& i) { return run_muting(i, true); }},
      {"gadfly unmute",
       "Hear from a muted rule again",
       {rule},
       [](const Invocation& i) { return run_muting(i, false); }},
      {"gadfly rules", "List the catalogue of rules", {}, run_rules},
      {.name = "gadfly vet",
       .summary = "Run the no-rewrite guard on critiques",
       .options = {cases},
       .run = run_vet,
       .calls_models = true}};
}

}  // namespace stet::cli
