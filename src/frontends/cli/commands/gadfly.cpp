#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "core/base/strings.h"
#include "frontends/cli/gadfly_view.h"
#include "frontends/operations/critique.h"
#include "frontends/operations/failure.h"
#include "frontends/shared/command.h"
#include "frontends/shared/diagnostics.h"
#include "frontends/shared/job_diagnostics.h"
#include "infra/git/repository.h"
#include "infra/model/models.h"
#include "jobs/gadfly/gadfly.h"

namespace stet::cli {
namespace {

struct GadflyOptions {
  std::string format;
  std::optional<gadfly::Severity> fail_on;
  gadfly::Request request;
  std::optional<std::map<std::string, std::vector<LineRange>>> changed_lines;
};

Result<GadflyOptions> gadfly_options(const frontend::Invocation& invocation) {
  const frontend::Arguments& arguments = invocation.arguments;
  GadflyOptions options;
  options.format = arguments.has("--format") ? arguments.text("--format") : invocation.json ? "json" : "text";
  if (!std::set<std::string>{"text", "json", "sarif", "rdjsonl"}.contains(options.format)) {
    return fail(ErrorKind::Usage, "there is no format '" + options.format + "'", "Use text, json, sarif or rdjsonl.");
  }
  if (invocation.json && options.format != "json" && options.format != "sarif") {
    return fail(ErrorKind::Usage, "--json and --format " + options.format + " disagree", "Give only one of them.");
  }
  options.fail_on = gadfly::severity_named(arguments.text("--fail-on"));
  if (arguments.has("--fail-on") && !options.fail_on) {
    return fail(ErrorKind::Usage, "there is no severity '" + arguments.text("--fail-on") + "'",
                "Use low, medium or high.");
  }
  options.request.strict = arguments.has("--strict");
  options.request.brief = {arguments.text("--genre"), arguments.text("--audience"), arguments.text("--purpose")};
  options.request.density = STET_TRY(arguments.count("--density"));
  if (options.request.density == 0U) return fail(ErrorKind::Usage, "--density must be 1 or more");
  if (arguments.has("--changed")) {
    const auto repository = STET_TRY(git::Repository::open(invocation.services.workspace.root(), invocation.run));
    options.changed_lines = STET_TRY(repository.lines_changed_since(arguments.text("--changed")));
  }
  return options;
}

Result<std::vector<gadfly::NoteName>> notes_named(const frontend::Invocation& invocation,
                                                  const GadflyOptions& options) {
  const workspace::Workspace& workspace = invocation.services.workspace;
  std::vector<std::string> paths = invocation.arguments.all("PATH");
  if (paths.empty() && options.changed_lines) paths = {workspace.root().string()};
  if (paths.empty()) {
    return fail(ErrorKind::Usage, "no file was named", "Try `stet gadfly draft.md`, or `stet gadfly .`.");
  }
  auto notes = STET_TRY(gadfly::find_notes(workspace, paths, invocation.run));
  std::erase_if(notes, [&](const gadfly::NoteName& note) {
    return note.typed.empty() && options.changed_lines && !options.changed_lines->contains(note.name);
  });
  return notes;
}

Result<gadfly::GadflyReview> review_note(const frontend::Invocation& invocation, GadflyOptions& options,
                                         const Snapshot& note) {
  if (!options.changed_lines) return gadfly::analyze(invocation.services, note, options.request, invocation.run);
  return gadfly::analyze_lines(invocation.services, note, (*options.changed_lines)[note.name], options.request,
                               invocation.run);
}

struct PrintedCritique : operations::Critique {
  gadfly::Critic critic;
  std::vector<std::string> notices;
  std::optional<operations::ErrorDetail> error;
  static constexpr auto kFields = std::to_array({operations::omitted_if_empty("error")});
};
BOOST_DESCRIBE_STRUCT(PrintedCritique, (operations::Critique), (critic, notices, error))

/// Gathers the files' results in the chosen format. Text is printed as it comes.
class GadflyReport {
 public:
  GadflyReport(const frontend::Invocation& invocation, const GadflyOptions& options)
      : invocation_(invocation), options_(options) {}

  void add(const Snapshot& note, const gadfly::GadflyReview& review) {
    ++files_;
    for (const std::string& notice : review.notices) warn(note.name + ": " + notice);
    if (review.model_error && !model_error) model_error = review.model_error;
    for (const gadfly::Annotation& annotation : review.annotations) {
      ++flags_;
      failed_ = failed_ || (options_.fail_on && annotation.severity >= *options_.fail_on);
    }
    if (options_.format == "text") {
      print_annotations(invocation_.console, note, review.annotations);
    } else if (options_.format == "json") {
      std::ranges::move(operations::annotations_in(note, review.annotations),
                        std::back_inserter(critique_.annotations));
    } else {
      std::ranges::move(frontend::diagnostics_of(note, review.annotations), std::back_inserter(report_.diagnostics));
    }
  }

  void warn(const std::string& text) {
    invocation_.run.warn(text);
    critique_.notices.push_back(text);
  }

  frontend::Exit finish() {
    frontend::Console& console = invocation_.console;
    if (model_error) report_.failures.push_back("The model critic failed: " + model_error->message);
    report_.complete = !model_error;
    if (options_.format == "text") print_summary();
    if (options_.format == "sarif") console.json(frontend::sarif_of(report_, invocation_.services.workspace));
    if (options_.format == "rdjsonl") console.raw(frontend::rdjsonl_of(report_));
    if (options_.format == "json") {
      critique_.critic = critic();
      if (model_error) critique_.error = operations::error_body_of(*model_error).error;
      console.json(to_json(critique_));
    } else if (model_error) {
      console.error(*model_error);
    }
    if (model_error) return frontend::Exit::NoModel;
    return failed_ ? frontend::Exit::Refused : frontend::Exit::Done;
  }

  std::optional<Error> model_error;

 private:
  [[nodiscard]] gadfly::Critic critic() const {
    gadfly::Critic critic = gadfly::critic_of(invocation_.services);
    critic.strict = critic.strict || options_.request.strict;
    return critic;
  }

  void print_summary() const {
    frontend::Console& console = invocation_.console;
    const std::string files = counted(files_, "file");
    console.note(flags_ == 0 ? fmt::format("Nothing to ask about in {}.", files)
                             : fmt::format("{} in {}. `stet gadfly dismiss ID` lets those words stand.",
                                           counted(flags_, "question"), files));
    if (!critic().uses_model && !invocation_.services.models.builtin_was_asked_for()) {
      console.note(fmt::format("Only the built-in rules were used. {}", model::kHowToSetAModel), frontend::Style::Dim);
    }
  }

  const frontend::Invocation& invocation_;
  const GadflyOptions& options_;
  std::size_t files_ = 0;
  std::size_t flags_ = 0;
  bool failed_ = false;
  PrintedCritique critique_;
  frontend::DiagnosticReport report_{"stet gadfly", {}, {}};
};

Result<frontend::Exit> run_gadfly(const frontend::Invocation& invocation) {
  GadflyOptions options = STET_TRY(gadfly_options(invocation));
  const auto names = STET_TRY(notes_named(invocation, options));
  GadflyReport report(invocation, options);
  for (const gadfly::NoteName& name : names) {
    const Result<Snapshot> note = gadfly::read_note(invocation.services.workspace, name);
    if (!note && !name.typed.empty()) return std::unexpected(note.error());
    if (!note) {
      report.warn("skipped: " + note.error().message);
      continue;
    }
    report.add(*note, STET_TRY(review_note(invocation, options, *note)));
    // A model that is down would cost every further file its retries.
    if (report.model_error && report.model_error->kind != ErrorKind::Reply) options.request.builtin_only = true;
  }
  return report.finish();
}

}  // namespace

frontend::Command gadfly_command() {
  return {.name = "gadfly",
          .summary = "Question your writing, and leave the writing to you",
          .options = {{.names = "PATH", .help = "Documents, folders, or - for stdin", .repeats = true},
                      {"--strict", "", "Let a model choose only the span and the rule, never the words"},
                      {"--genre", "TEXT", "What it is. The built-in rules know paper, manual and fiction"},
                      {"--audience", "TEXT", "Whom it is for"},
                      {"--purpose", "TEXT", "What it should do"},
                      {"--density", "N", "The most flags in a paragraph (default: 5)"},
                      {"--changed", "REF", "Only lines changed since a git ref"},
                      {"--format", "FORMAT", "text, json, sarif or rdjsonl"},
                      {"--fail-on", "SEVERITY", "Exit with 1 on a flag this severe: low, medium or high"}},
          .run = run_gadfly,
          .calls_models = true,
          .examples = "stet gadfly essay.md\nstet gadfly docs --changed origin/main --fail-on high"};
}

}  // namespace stet::cli
