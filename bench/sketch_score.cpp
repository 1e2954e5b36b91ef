// Scores the reader of plain blocks, in process, on the cases that bench/sketches.py makes:
//   bench_sketch_score [--show] CASES.jsonl...
// A case lands if its files come out as they should, but for blank lines and trailing spaces where it says so.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/outline/syntax.h"
#include "core/reply/resolve_reply.h"
#include "core/text/diff.h"
#include "core/text/hunks.h"

namespace stet {
namespace {

using Files = std::map<std::string, std::string>;
enum Outcome { Landed, Refused, Missed, Wrong, kOutcomes };

Files with_files(Files files, const json::value& changed) {
  if (!changed.is_object()) return files;
  for (const auto& [name, text] : changed.as_object()) {
    if (text.is_string()) files[name] = text.as_string();
    if (text.is_null()) files.erase(name);
  }
  return files;
}

Files as_compared(Files files, const json::value& item) {
  if (string_field(item, "compare") != "text") return files;
  const auto optional = strings_field(item, "optional");
  for (auto& [name, text] : files) {
    std::string kept;
    for (const std::string_view line : split_lines(text)) {
      if (!is_blank(line) && std::ranges::count(optional, trim(line)) == 0) kept.append(trim_end(line)).push_back('\n');
    }
    text = kept;
  }
  return files;
}

Outcome score(const json::value& item, std::string& why) {
  Files files = with_files({}, field(item, "files"));
  const Files wanted = as_compared(with_files(files, field(item, "result")), item);
  const auto read = [&](std::string_view name) -> Result<Snapshot> {
    const auto file = files.find(std::string(name));
    return Snapshot{
        .name = std::string(name), .text = file == files.end() ? "" : file->second, .exists = file != files.end()};
  };
  auto resolution =
      reply::resolve_reply(*string_field(item, "reply"), string_field(item, "file").value_or(""), read).value();
  for (const patch::ResolvedFile& file : resolution.files) {
    for (const patch::Doubt& doubt : file.doubts) resolution.refusals.push_back(doubt.refusal);
    const auto problem = outline::check_syntax(outline::language_of(file.base.name), file.base.text, file.changes);
    if (problem && !problem->warning_only) {
      resolution.refusals.push_back({.code = patch::RefusalCode::SyntaxError, .message = problem->message});
    }
    files[file.base.name] = file.changes.apply(file.base.text);
  }
  if (!resolution.refusals.empty()) {
    why = patch::explain({resolution.refusals.front()});
    return string_field(item, "expect") == "apply" ? Missed : Refused;
  }
  files = as_compared(std::move(files), item);
  for (const auto& [name, text] : files) {
    const std::string right = wanted.contains(name) ? wanted.at(name) : "";
    why += unified_form(hunks_of(right, LineIndex(right), diff_lines(right, text)));
  }
  return files == wanted && string_field(item, "expect") != "refuse" ? Landed : Wrong;
}

void score_file(const std::string& path, bool shows_failures) {
  std::map<std::string, std::array<int, kOutcomes>> table;
  std::ifstream lines(path);
  for (std::string line; std::getline(lines, line);) {
    const json::value item = parse_json(line).value();
    std::string why;
    const Outcome outcome = score(item, why);
    ++table[*string_field(item, "kind")][outcome];
    ++table["~all"][outcome];
    if (shows_failures && outcome >= Missed) {
      fmt::print("== {} {} {}\n{}\n", outcome == Wrong ? "WRONG" : "missed", *string_field(item, "id"),
                 *string_field(item, "kind"), why);
    }
  }
  fmt::print("{:<32}{:>8}{:>8}{:>8}{:>8}\n", path.substr(path.rfind('/') + 1), "landed", "refused", "missed", "wrong");
  for (const auto& [kind, row] : table)
    fmt::print("{:<32}{:>8}{:>8}{:>8}{:>8}\n", kind, row[Landed], row[Refused], row[Missed], row[Wrong]);
}

}  // namespace
}  // namespace stet

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  for (const std::string& path : arguments) {
    if (path != "--show") stet::score_file(path, arguments.front() == "--show");
  }
}
