#include "infra/context/references.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/operations/references.h"
#include "frontends/shared/command.h"

namespace stet::cli {
namespace {

void print_reference(frontend::Console& console, const context::Reference& each) {
  const bool is_inside = each.kind > context::Reference::Kind::Override;
  console.print(fmt::format("{}:{}", each.file, each.line), frontend::Style::Cyan);
  console.print(fmt::format("  {}", name_of(each.kind)));
  if (!each.block.empty()) {
    console.print(is_inside ? " in " : " ");
    console.print(each.block, frontend::Style::Bold);
  }
  console.line("");
  console.line("    " + each.text);
}

Result<frontend::Exit> run_references(const frontend::Invocation& call) {
  constexpr std::size_t kUsualLimit = 500;
  context::ReferenceFilter filter{.within = call.arguments.all("--in")};
  if (const std::size_t limit = STET_TRY(call.arguments.count("--limit")).value_or(kUsualLimit)) filter.most = limit;
  const auto& [config, workspace, store, models] = call.services;
  const auto tree = context::Tree::of_work_tree({config, workspace, store, models});
  const auto all = STET_TRY(context::references(tree, call.arguments.text("NAME"), call.run, filter));
  if (call.json) {
    call.console.json(to_json(operations::references_of(all)));
    return frontend::Exit::Done;
  }
  if (all.found.empty()) call.console.note("Nothing found.");
  for (const context::Reference& each : all.found) print_reference(call.console, each);
  if (all.more > 0) call.console.note(fmt::format("{} left out. --limit 0 shows all.", counted(all.more, "more line")));
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command references_command() {
  return {.name = "references",
          .summary = "List the definitions, overrides and uses of a name",
          .options = {{.names = "NAME", .help = "A name, alone or after its type: total, Cart.total", .required = true},
                      {.names = "-n,--limit", .value = "N", .help = "Show at most this many lines; 0 for all (500)"},
                      {.names = "--in", .value = "GLOB", .help = "Look only in the files that match", .repeats = true}},
          .run = run_references,
          .examples = "stet references isDraftable\nstet references Cart.total --in 'src/**' --json"};
}

}  // namespace stet::cli
