// The user's tests, run after a write, and the way from their failure back to the model.
#pragma once
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "jobs/edit/plan/plan.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

inline constexpr std::size_t kMostTestRepairs = 3;

struct TestRun {
  std::string command;
  std::optional<int> exit_code;  ///< Nothing if it ran out of time.
  std::string output;            ///< Its start and its end, as plain text.

  [[nodiscard]] bool passed() const { return exit_code == 0; }
  /// False if the shell could not start the command, which no edit will mend.
  [[nodiscard]] bool started() const;
  /// "exited with 1", "ran out of time".
  [[nodiscard]] std::string ending() const;
};

/// Runs it in `folder`, for at most `edit.testTimeout`.
[[nodiscard]] Result<TestRun> run_tests(const Services& services, const std::string& command,
                                        const std::filesystem::path& folder, const Run& run);

/// What to generate next, now that `landed` has been written for `plan`: the same files as they are now, under the same
/// fence. `request` is what the user asked for at first.
[[nodiscard]] Result<Plan> plan_test_repair(const Services& services, const std::string& request, const Plan& plan,
                                            const landing::Landed& landed, const TestRun& failure);

}  // namespace stet::edit
