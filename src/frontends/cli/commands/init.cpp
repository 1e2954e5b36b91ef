#include "jobs/admin/admin.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/shared/command.h"
#include "infra/workspace/workspace.h"

namespace stet::cli {
namespace {

Result<frontend::Exit> run_init(const frontend::Invocation& call) {
  const admin::Initialised done = STET_TRY(admin::initialise(call.services.workspace.root()));
  if (call.json) {
    const auto file_json = [](const admin::InitialFile& file) {
      return json::object{{"path", file.path.string()}, {"written", file.written}};
    };
    call.console.json(
        json::object{{"files", json_array(done.files, file_json)}, {"providers", json_array(done.providers)}});
    return frontend::Exit::Done;
  }
  for (const admin::InitialFile& file : done.files) {
    call.console.line(file.written ? "Wrote " + file.path.string()
                                   : "Kept " + file.path.string() + ", which was there");
  }
  if (done.files.front().written) {
    call.console.line(done.providers.empty() ? "No model was found; config.yaml shows how to set one."
                                             : fmt::format("Found {}.", join(done.providers, ", ")));
  }
  call.console.line("Next, run `stet doctor`.");
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command init_command() {
  return {.name = "init",
          .summary = "Write a short, commented config for you and one for this workspace",
          .run = run_init,
          .survives_bad_config = true};
}

}  // namespace stet::cli
