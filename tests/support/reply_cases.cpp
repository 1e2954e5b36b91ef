// Runs the files in a folder's cases/ through landing::propose(), against files in memory. case_file.h has the syntax.
//
//   == a block raises the timeout ==
//   -- file app.py --
//   TIMEOUT = 30
//   -- reply --
//   app.py
//   <<<<<<< SEARCH
//   TIMEOUT = 30
//   =======
//   TIMEOUT = 60
//   >>>>>>> REPLACE
//   -- after app.py --
//   TIMEOUT = 60
//
// What is given:
//   -- file NAME --     A file before the reply.
//   -- reply --
//   default file: NAME  As --file.
//   only: BLOCK         As --only. May repeat.
//   keep: BLOCK         As --keep. May repeat.
//   reading: N          As --reading. May repeat.
//   check: no           As --no-check.
//
// What is expected, once the changes inside the fence are made. Whatever is not listed must not happen.
//   -- after NAME --    The whole file.
//   -- change NAME --   Or only its change: lines that start with " ", "-" or "+", and "@@" between two places.
//                       The old lines of each place must be in the file exactly once.
//   deleted: NAME
//   refused: CODE       One for each refusal, in order.
//   says: WORDS         Words in the explanation of the refusals. May repeat.
//   held back: WORDS    One for each change that is held back, in order: words in "FILE:LINE: REASON".
//   notice: WORDS       One for each notice, in order.
//   error: WORDS        propose() itself fails, with these words in "KIND: MESSAGE HINT".
//
// A case without a <CR> runs twice more: with CRLF in its reply, and with CRLF in its files.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "jobs/landing/landing.h"
#include "support/case_file.h"
#include "support/scratch_services.h"

namespace stet::cases {
namespace {

using Files = std::map<std::string, std::string>;
using Words = std::vector<testing::Matcher<std::string>>;

struct ReplyCase {
  Files before;
  landing::Intent intent;
  Files after;
  std::vector<std::string> refusal_codes;
  Words explanation;
  Words held_back;
  Words notices;
  Words error;
};

Result<std::string> with_change(const std::string& before, std::string_view change) {
  std::string text = "\n" + before;  // So that every line follows a line break.
  std::string old_lines = "\n";
  std::string new_lines = "\n";
  const std::string places = std::string(change) + "@@";
  for (const std::string_view line : split(places, '\n')) {
    if (line == "@@") {
      const std::size_t at = text.find(old_lines);
      if (at == std::string::npos || at != text.rfind(old_lines)) {
        return fail(ErrorKind::Usage, "these lines are not in the file exactly once:" + old_lines);
      }
      text.replace(at, old_lines.size(), new_lines);
      old_lines = new_lines = "\n";
      continue;
    }
    const char sign = line.empty() ? ' ' : line.front();
    if (sign != ' ' && sign != '-' && sign != '+') return fail(ErrorKind::Usage, "no sign on: " + std::string(line));
    const std::string content = std::string(line.substr(line.empty() ? 0 : 1)) + '\n';
    if (sign != '+') old_lines += content;
    if (sign != '-') new_lines += content;
  }
  return text.substr(1);
}

Result<> read_sections(const std::vector<Section>& sections, ReplyCase& into) {
  for (const auto& [kind, name, text] : sections) {
    if (kind == "file") into.before[name] = text;
  }
  into.after = into.before;
  for (const auto& [kind, name, text] : sections) {
    if (kind == "reply") {
      into.intent.reply = text;
    } else if (kind == "after") {
      into.after[name] = text;
    } else if (kind == "change") {
      into.after[name] = STET_TRY(with_change(into.after[name], text));
    } else if (kind != "file") {
      return fail(ErrorKind::Usage, "unknown section: " + kind);
    }
  }
  return {};
}

Result<> read_setting(const Setting& setting, ReplyCase& into) {
  const auto& [key, value] = setting;
  if (key == "default file") {
    into.intent.default_file = value;
  } else if (key == "only") {
    into.intent.only.push_back(value);
  } else if (key == "keep") {
    into.intent.keep.push_back(value);
  } else if (key == "reading" && parse_count(value)) {
    into.intent.readings.push_back(*parse_count(value));
  } else if (key == "check" && value == "no") {
    into.intent.check = false;
  } else if (key == "deleted" && into.after.contains(value)) {
    into.after.erase(value);
  } else if (key == "refused") {
    into.refusal_codes.push_back(value);
  } else if (key == "says") {
    into.explanation.emplace_back(testing::HasSubstr(value));
  } else if (key == "held back") {
    into.held_back.emplace_back(testing::HasSubstr(value));
  } else if (key == "notice") {
    into.notices.emplace_back(testing::HasSubstr(value));
  } else if (key == "error") {
    into.error.emplace_back(testing::HasSubstr(value));
  } else {
    return fail(ErrorKind::Usage, fmt::format("cannot use the setting `{}: {}`", key, value));
  }
  return {};
}

Result<ReplyCase> reply_case_of(const Case& written) {
  ReplyCase read;
  STET_TRY(read_sections(written.sections, read));
  for (const Setting& setting : written.settings) STET_TRY(read_setting(setting, read));
  return read;
}

Result<landing::Proposal> proposal_for(const ReplyCase& given) {
  const ScratchServices scratch;
  // The search for a misplaced file lists the folder, so the names are on disk. The texts are not.
  for (const auto& [name, text] : given.before) {
    std::filesystem::create_directories(scratch.workspace.path_of(name).parent_path());
    std::ofstream(scratch.workspace.path_of(name)).close();
  }
  const patch::Reader read = [&](std::string_view path) -> Result<Snapshot> {
    const std::string name = STET_TRY(scratch.workspace.confine(path));
    const auto file = given.before.find(name);
    if (file == given.before.end()) return Snapshot{.name = name, .exists = false};
    return Snapshot{.name = name, .text = file->second};
  };
  return landing::propose(scratch.services, given.intent, read);
}

Files files_after(Files files, const landing::Proposal& proposal) {
  if (proposal.refused()) return files;
  const auto outcomes = landing::outcomes_of(proposal, proposal.allowed());
  for (const landing::FileOutcome& outcome : outcomes) files.erase(outcome.before->name);
  for (const landing::FileOutcome& outcome : outcomes) {
    if (outcome.after.exists) files[outcome.after.name] = outcome.after.text;
  }
  return files;
}

std::vector<std::string> held_back_in(const landing::Proposal& proposal) {
  const landing::ChangeViews views(proposal);
  std::vector<std::string> held;
  for (const std::size_t index : proposal.held_back()) {
    const landing::Change& change = proposal.changes[index];
    held.push_back(fmt::format("{}:{}: {}", proposal.bases[change.file].name, views.lines(index).first, change.reason));
  }
  return held;
}

void expect_files(const Files& found, const Files& expected) {
  for (const auto& [name, text] : found) EXPECT_TRUE(expected.contains(name)) << name << " should not exist";
  for (const auto& [name, text] : expected) {
    ASSERT_TRUE(found.contains(name)) << name << " should exist";
    EXPECT_EQ(found.at(name), text) << "in " << name;
  }
}

void check(const ReplyCase& expected) {
  const auto proposal = proposal_for(expected);
  if (!proposal) {
    const auto& [kind, message, hint] = proposal.error();
    const std::string error = fmt::format("{}: {} {}", name_of(kind), message, hint);
    ASSERT_FALSE(expected.error.empty()) << error;
    EXPECT_THAT(error, testing::AllOfArray(expected.error));
    return;
  }
  ASSERT_TRUE(expected.error.empty()) << "there was no error";
  const std::string explanation = proposal->refused() ? patch::explain(proposal->refusals) : "";
  std::vector<std::string> codes;
  for (const patch::Refusal& refusal : proposal->refusals) codes.emplace_back(name_of(refusal.code));
  ASSERT_EQ(codes, expected.refusal_codes) << explanation;
  EXPECT_THAT(explanation, testing::AllOfArray(expected.explanation));
  EXPECT_THAT(held_back_in(*proposal), testing::ElementsAreArray(expected.held_back));
  EXPECT_THAT(proposal->notices, testing::ElementsAreArray(expected.notices));
  expect_files(files_after(expected.before, *proposal), expected.after);
}

ReplyCase with_crlf_reply(ReplyCase varied) {
  varied.intent.reply = with_endings(varied.intent.reply, "\r\n");
  return varied;
}

/// Only the files that keep their names, and have a line ending for new lines to follow.
ReplyCase with_crlf_files(ReplyCase varied) {
  for (auto& [name, text] : varied.before) {
    if (!varied.after.contains(name) || !text.contains('\n')) continue;
    text = with_endings(text, "\r\n");
    varied.after[name] = with_endings(varied.after[name], "\r\n");
  }
  return varied;
}

void run_reply_case(const Case& written) {
  const auto plain = reply_case_of(written);
  ASSERT_TRUE(plain) << plain.error().message;
  check(*plain);
  const auto has_cr = [](const Section& section) { return section.text.contains('\r'); };
  if (testing::Test::HasFailure() || std::ranges::any_of(written.sections, has_cr)) return;
  {
    SCOPED_TRACE("with CRLF in the reply");
    check(with_crlf_reply(*plain));
  }
  SCOPED_TRACE("with CRLF in the files");
  check(with_crlf_files(*plain));
}

[[maybe_unused]] const bool kRegistered = register_folder(STET_CASES_FOLDER, run_reply_case);

}  // namespace
}  // namespace stet::cases
