#include "frontends/cli/commands/all.h"

#include <algorithm>
#include <iterator>

namespace stet::cli {

// Each is defined in the file of its name.
frontend::Command edit_command();
frontend::Command eval_command();
frontend::Command stats_command();
frontend::Command suggest_command();
frontend::Command apply_command();
frontend::Command check_command();
frontend::Command doctor_command(frontend::MoreChecks more_checks);
frontend::Command init_command();
frontend::Command locate_command();
frontend::Command gadfly_command();
std::vector<frontend::Command> gadfly_feedback_commands();
std::vector<frontend::Command> history_commands();
std::vector<frontend::Command> lock_commands();
frontend::Command store_copy_command();
frontend::Command outline_command();
std::vector<frontend::Command> review_commands();
std::vector<frontend::Command> review_history_commands();
frontend::Command search_command();
frontend::Command references_command();

std::vector<frontend::Command> all_commands(frontend::MoreChecks more_checks) {
  std::vector<frontend::Command> commands;
  const auto add = [&](std::vector<frontend::Command> more) { std::ranges::move(more, std::back_inserter(commands)); };
  add({edit_command(), suggest_command(), apply_command()});
  add(history_commands());
  add(lock_commands());
  add({check_command()});
  add({outline_command(), search_command(), references_command()});
  add({locate_command()});
  add(review_commands());
  add(review_history_commands());
  add({gadfly_command()});
  add(gadfly_feedback_commands());
  add({store_copy_command()});
  add({init_command(), doctor_command(more_checks)});
  add({stats_command(), eval_command()});
  return commands;
}

}  // namespace stet::cli
