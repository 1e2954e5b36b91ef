#include "core/outline/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontends/operations/outline.h"
#include "frontends/shared/command.h"
#include "infra/workspace/workspace.h"

namespace stet::cli {
namespace {

void print_outline(frontend::Console& console, const outline::Outline& blocks, bool all) {
  using outline::BlockKind;
  const auto is_landmark = [](const outline::Block& block) {
    return !block.name.empty() || block.kind == BlockKind::Section || block.kind == BlockKind::Pattern ||
           block.kind == BlockKind::Member;
  };
  all = all || std::ranges::none_of(blocks.blocks(), is_landmark);
  std::size_t last_line = 0;
  for (const outline::Block& block : blocks.blocks()) last_line = std::max(last_line, block.lines.last);
  const std::size_t digits = std::to_string(last_line).size();

  for (const outline::Block& block : blocks.blocks()) {
    if (!all && !is_landmark(block)) continue;
    std::size_t depth = 0;
    for (const auto* above = blocks.parent_of(block); above != nullptr; above = blocks.parent_of(*above)) {
      depth += all || is_landmark(*above) ? 1 : 0;
    }
    console.print(
        fmt::format("{:>{}}-{:<{}}  {:{}}", block.lines.first, digits, block.lines.last, digits, "", 2 * depth),
        frontend::Style::Dim);
    console.print(block.kind == BlockKind::Section ? block.header : block.title,
                  block.name.empty() ? frontend::Style::Plain : frontend::Style::Bold);
    console.line("  " + block.id, frontend::Style::Dim);
  }
}

Result<frontend::Exit> run_outline(const frontend::Invocation& call) {
  const std::string path = call.arguments.text("FILE");
  const Snapshot file = path == "-" ? Snapshot{.text = STET_TRY(call.services.workspace.read_typed(path)).text}
                                    : STET_TRY(call.services.workspace.read_typed(path));
  const std::string chosen = call.arguments.text("--language");
  const outline::Language* language =
      chosen.empty() ? &outline::language_of(file.name, file.text) : outline::language_named(chosen);
  if (language == nullptr) {
    return fail(ErrorKind::Usage, fmt::format("the language \"{}\" is not known", chosen),
                "Give a name or an extension, such as python, md or yaml.");
  }
  const outline::Outline blocks(*language, file.text);
  if (call.json) {
    call.console.json(to_json(operations::outline_of(*language, blocks)));
  } else if (blocks.blocks().empty()) {
    call.console.note("The file is empty.");
  } else {
    print_outline(call.console, blocks, call.arguments.has("--all"));
  }
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command outline_command() {
  return {.name = "outline",
          .summary = "List the blocks of a file: what --only and --keep can name",
          .options = {{.names = "FILE", .help = "The file, or - for standard input", .required = true},
                      {.names = "--all", .help = "Also list blocks without a name, such as paragraphs and statements"},
                      {.names = "--language", .value = "NAME", .help = "Read the file as this language"}},
          .run = run_outline,
          .examples = "stet outline README.md\nstet outline src/cache.py --all"};
}

}  // namespace stet::cli
