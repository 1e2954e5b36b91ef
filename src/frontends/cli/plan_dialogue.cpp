#include "frontends/cli/plan_dialogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "infra/workspace/workspace.h"

namespace stet::cli {
namespace {

void print_marks(frontend::Console& console, const edit::Plan& plan, const std::vector<fence::Mark>& marks) {
  for (const auto& mark : marks) {
    const auto& file = *std::ranges::find(plan.request.files, mark.file, &Snapshot::name);
    const auto [first, last] = LineIndex(file.text).lines_of(mark.span);
    console.print(fmt::format("  {}", name_of(mark.directive)), frontend::Style::Cyan);
    console.line(
        fmt::format("  {}:{}{}  {}", mark.file, first, last > first ? fmt::format("-{}", last) : "", mark.target));
    if (!mark.reason.empty()) console.line("    " + mark.reason, frontend::Style::Dim);
  }
}

Result<bool> pick_option(const frontend::Invocation& invocation, edit::Plan& plan) {
  std::string keys;
  for (const auto& option : plan.options) {
    keys += static_cast<char>('1' + keys.size());
    invocation.console.line(fmt::format("Option {}: {}", keys.back(), option.label), frontend::Style::Bold);
    print_marks(invocation.console, plan, option.marks);
  }
  const auto key =
      invocation.console.ask_key(fmt::format("Which did you mean? [1-{}] [q]uit", keys.back()), keys + "q");
  if (!key || key == 'q') return false;
  STET_TRY(edit::choose_option(invocation.services, plan, keys.find(*key)));
  return true;
}

/// `--only` and `--keep` hold whatever else is decided. Blocks that the user names now take the place of `--only`.
std::vector<edit::MarkChoice> choices_with(const edit::Plan& plan, const std::vector<std::string>& open) {
  std::vector<edit::MarkChoice> choices;
  for (const auto& block : open.empty() ? plan.request.only : open) choices.push_back({.block = block});
  for (const auto& block : plan.request.keep) choices.push_back({.directive = fence::Directive::Keep, .block = block});
  return choices;
}

bool change_marks(const frontend::Invocation& invocation, edit::Plan& plan) {
  const auto line =
      invocation.console.ask_line("Blocks to open, with ; between them (a heading, a symbol, or lines such as 10-24):");
  std::vector<std::string> blocks;
  const std::string typed = line.value_or("");
  for (const auto block : split(typed, ';')) {
    if (!is_blank(block)) blocks.emplace_back(trim(block));
  }
  if (blocks.empty()) return false;
  const auto replaced = edit::replace_marks(invocation.services, plan, choices_with(plan, blocks));
  if (!replaced) invocation.console.error(replaced.error());
  return replaced.has_value();
}

/// Plans again with the list as the user corrects it.
Result<> change_files(const frontend::Invocation& invocation, edit::Plan& plan) {
  const std::string typed =
      invocation.console
          .ask_line("Files, with ; between them (+FILE adds one, -FILE drops one, else they replace the list):")
          .value_or("");
  edit::Request request = plan.request;
  request.within.clear();
  request.files_are_final = true;
  const auto entries = split(typed, ';');
  const auto amends = [](std::string_view entry) { return is_blank(entry) || trim(entry).find_first_of("+-") == 0; };
  if (!std::ranges::all_of(entries, amends)) request.files.clear();
  for (const std::string_view entry : entries) {
    if (is_blank(entry)) continue;
    const std::string path = replace_all(trim(trim(entry).substr(amends(entry) ? 1 : 0)), "\"", "");
    const std::string name = invocation.services.workspace.name_of_typed(path);
    if (!trim(entry).starts_with('-')) {
      STET_TRY(edit::add_argument(invocation.services, name, request));
    } else if (std::erase_if(request.files,
                             [&](const Snapshot& file) { return file.name == name || file.name == path; }) == 0) {
      return fail(ErrorKind::Usage, fmt::format("{} is not in the list", path));
    }
  }
  if (is_blank(typed)) return {};
  if (request.files.empty() && request.within.empty()) return fail(ErrorKind::Usage, "that leaves no file");
  plan = STET_TRY(edit::plan(invocation.services, std::move(request), invocation.run));
  if (!std::exchange(plan.found_files, true)) invocation.run.notice(plan.list_of_files());
  return {};
}

/// False if the user quits.
bool review_files(const frontend::Invocation& invocation, edit::Plan& plan) {
  while (plan.found_files && plan.actionable() && plan.type != edit::RequestType::Question) {
    const auto key = invocation.console.ask_key("Edit these files? [y]es [c]hange [q]uit", "ycq");
    if (key != 'c') return key == 'y';
    if (const auto changed = change_files(invocation, plan); !changed) invocation.console.error(changed.error());
  }
  return true;
}

}  // namespace

std::optional<std::string> ask_questions(frontend::Console& console, const edit::Plan& plan) {
  std::string answers;
  for (const auto& question : plan.questions) {
    const auto answer = console.ask_line(question);
    if (!answer) return std::nullopt;
    if (!is_blank(*answer)) answers += fmt::format("\n{} {}", question, trim(*answer));
  }
  return answers.empty() ? std::nullopt : std::optional(plan.request.message + answers);
}

Result<bool> review_marks(const frontend::Invocation& invocation, edit::Plan& plan) {
  if (!review_files(invocation, plan)) return false;
  if (!plan.confidence || plan.used_fallback()) return true;
  if (!plan.options.empty()) return pick_option(invocation, plan);
  invocation.console.line(fmt::format("Marks (confidence {:.1f})", *plan.confidence / 10.0), frontend::Style::Bold);
  print_marks(invocation.console, plan, plan.marks);
  for (;;) {
    const auto key = invocation.console.ask_key("Edit inside these marks? [y]es [c]hange [d]rop [q]uit", "ycdq");
    if (!key || key == 'q') return false;
    if (key == 'c' && !change_marks(invocation, plan)) continue;
    if (key == 'y') edit::accept_marks(invocation.services, plan);
    if (key == 'd') STET_TRY(edit::replace_marks(invocation.services, plan, choices_with(plan, {})));
    return true;
  }
}

}  // namespace stet::cli
