// Test cases as plain text, several to a file. Each runner says which settings and sections it knows.
//
//   # A comment. Comments and settings stand above the first section.
//   == the name of a case ==
//   key: a setting
//   -- kind argument --
//   The text of a section, up to the next header.
//
// What stands above the first case is shared by all of them. A case replaces a shared section by giving one with the
// same header. Empty lines at the end of a section are dropped. Text that an editor would hide or change is spelled:
//
//   <CR>     A carriage return. At the end of a line, it makes the ending CRLF.
//   <BOM>    A byte order mark.
//   <EOL>    Ends a line that has trailing spaces, looks like a header, or is empty and last.
//   <NOEOL>  Ends a last line that has no line break.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/base/strings.h"

namespace stet::cases {

struct Setting {
  std::string key;
  std::string value;
};

struct Section {
  std::string kind;
  std::string argument;
  std::string text;
};

struct Case {
  std::string name;
  int line = 1;
  std::vector<Setting> settings;  ///< The shared ones first. A key may repeat.
  std::vector<Section> sections;
};

namespace detail {

inline std::optional<std::string_view> header_between(std::string_view line, std::string_view open,
                                                      std::string_view close) {
  if (line.size() <= open.size() + close.size() || !line.starts_with(open) || !line.ends_with(close)) {
    return std::nullopt;
  }
  return line.substr(open.size(), line.size() - open.size() - close.size());
}

inline Section section_headed(std::string_view header) {
  const std::string_view kind = header.substr(0, header.find(' '));
  return {std::string(kind), std::string(trim(header.substr(kind.size()))), {}};
}

inline std::string spelled_out(std::string text) {
  while (text.ends_with("\n\n") || text == "\n") text.pop_back();
  text = replace_all(replace_all(text, "<EOL>\n", "\n"), "<NOEOL>\n", "");
  return replace_all(replace_all(text, "<CR>", "\r"), "<BOM>", "\xEF\xBB\xBF");
}

inline void inherit(Case& one, const Case& shared) {
  one.settings.insert(one.settings.begin(), shared.settings.begin(), shared.settings.end());
  for (const Section& section : shared.sections) {
    const auto replaces_it = [&](const Section& own) {
      return own.kind == section.kind && own.argument == section.argument;
    };
    if (std::ranges::none_of(one.sections, replaces_it)) one.sections.push_back(section);
  }
}

inline std::string identifier_of(std::string name) {
  name = replace_all(name, ": ", "/");
  std::ranges::replace_if(name, [](char c) { return !is_alnum(c) && c != '/'; }, '_');
  return name;
}

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

inline void add_test(const std::filesystem::path& file, const Case& one, const std::function<void()>& body) {
  const std::string suite = identifier_of(file.stem().string());
  testing::RegisterTest(suite.c_str(), identifier_of(one.name).c_str(), nullptr, nullptr, file.c_str(), one.line, [=] {
    return new CaseTest([=] {
      const testing::ScopedTrace trace(file.c_str(), one.line, one.name);
      body();
    });
  });
}

}  // namespace detail

inline Result<std::vector<Case>> parse(std::string_view text) {
  std::vector<Case> all(1);  // The first holds what is shared.
  std::set<std::string_view> names;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    const auto mistake = [&](const std::string& what) {
      return fail(ErrorKind::Usage, "line " + std::to_string(number) + " " + what);
    };
    ++number;
    if (const auto name = detail::header_between(line, "== ", " ==")) {
      if (!names.insert(*name).second) return mistake("repeats the name of a case");
      all.push_back({.name = std::string(*name), .line = number});
    } else if (const auto header = detail::header_between(line, "-- ", " --")) {
      all.back().sections.push_back(detail::section_headed(*header));
    } else if (!all.back().sections.empty()) {
      all.back().sections.back().text.append(line).append("\n");
    } else if (!line.empty() && !line.starts_with('#')) {
      const std::size_t colon = line.find(": ");
      if (colon == std::string_view::npos) return mistake("is neither a setting nor a comment");
      all.back().settings.push_back({std::string(line.substr(0, colon)), std::string(line.substr(colon + 2))});
    }
  }
  if (names.empty()) return fail(ErrorKind::Usage, "there is no case");
  for (Case& one : all) {
    for (Section& section : one.sections) section.text = detail::spelled_out(std::move(section.text));
  }
  const Case shared = std::move(all.front());
  all.erase(all.begin());
  for (Case& one : all) detail::inherit(one, shared);
  return all;
}

/// Makes a test of each case in the folder's files: "== a name: a variant ==" in topic.txt is topic.a_name/a_variant.
/// A file that cannot be parsed, or a folder without files, gives a test that fails. Call it before main().
inline bool register_folder(const std::filesystem::path& folder, const std::function<void(const Case&)>& run) {
  std::error_code ignored;
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder, ignored), {});
  if (files.empty()) detail::add_test(folder, {.name = "exist"}, [] { FAIL() << "there are no case files"; });
  for (const std::filesystem::path& file : files) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    const auto parsed = parse(text.str());
    if (!parsed) {
      detail::add_test(file, {.name = "parses"}, [why = parsed.error().message] { FAIL() << why; });
      continue;
    }
    for (const Case& one : *parsed) detail::add_test(file, one, [run, one] { run(one); });
  }
  return true;
}

}  // namespace stet::cases
