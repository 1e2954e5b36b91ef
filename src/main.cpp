#include "frontends/cli/cli.h"
#include "frontends/hooks/hooks.h"
#include "frontends/http/command.h"
#include "frontends/lsp/server.h"
#include "frontends/mcp/command.h"

int main(int argc, char** argv) {
  auto others = stet::hooks::commands();
  others.insert(others.end(), {stet::http::command(), stet::lsp::command(), stet::mcp::command()});
  return stet::cli::run({argv + 1, argv + argc}, std::move(others), stet::hooks::check_hooks);
}
