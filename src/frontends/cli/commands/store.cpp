#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/shared/command.h"
#include "jobs/admin/admin.h"

namespace stet::cli {
namespace {

Result<frontend::Exit> run_store_copy(const frontend::Invocation& invocation) {
  const admin::Copied copied =
      STET_TRY(admin::copy_store(invocation.services, invocation.arguments.text("URL"), invocation.run));
  if (invocation.json) {
    invocation.console.json(json::object{{"copied", copied.records}, {"alreadyThere", copied.already_there}});
  } else {
    invocation.console.line(
        fmt::format("Copied {}; {} already there.", counted(copied.records, "record"), copied.already_there));
  }
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command store_copy_command() {
  return {.name = "store copy",
          .summary = "Copy this machine's reviews, feedback and documents to a PostgreSQL store",
          .options = {{"URL", "", "The postgresql:// URL (default: `store` in your config)"}},
          .run = run_store_copy};
}

}  // namespace stet::cli
