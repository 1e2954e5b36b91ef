#include "infra/system/process.h"

#include <gtest/gtest.h>

namespace stet {
namespace {

TEST(Process, ExchangesMoreThanAPipeHolds) {
  const std::string input(1'000'000, 'x');
  EXPECT_EQ(run_process({.arguments = {"cat"}, .input = input})->output, input);
}

TEST(Process, ReportsTheExitCodeAndErrors) {
  const auto done = run_process({.arguments = {"sh", "-c", "echo $A$HOME >&2; exit 3"}, .variables = {"A=1", "HOME"}});
  EXPECT_EQ(done->exit_code, 3);
  EXPECT_EQ(done->errors, "1\n");
}

ShellResult shell_in(const std::filesystem::path& folder, const std::string& command) {
  return *run_shell({command, folder, std::chrono::minutes(1), 1000}, {});
}

TEST(Process, RunsAShellInItsFolderWithNoArguments) { EXPECT_EQ(shell_in("/", "echo $PWD $#").output, "/ 0\n"); }

TEST(Process, RunsNothingIfTheFolderIsMissing) {
  const ShellResult result = shell_in("/no such folder", "true\necho ran");
  EXPECT_NE(result.exit_code, 0);
  EXPECT_FALSE(result.output.contains("ran"));
  EXPECT_TRUE(result.output.contains("/no such folder"));
}

TEST(Process, SaysWhenTheProgramIsMissing) {
  EXPECT_EQ(run_process({{"no-such-program"}}).error().kind, ErrorKind::NotFound);
}
TEST(Process, StopsAtTheOutputLimit) {
  EXPECT_EQ(run_process({.arguments = {"yes"}, .most_output_bytes = 1000}).error().kind, ErrorKind::Limit);
}
TEST(Process, IsKilledAtTheDeadline) {
  EXPECT_FALSE(run_process({{"sleep", "600"}}, stet::Run().within(std::chrono::milliseconds(1))));
}

}  // namespace
}  // namespace stet
