#include "jobs/edit/eval/eval_suite.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/embedded.h"
#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/text/json_lines.h"
#include "infra/system/files.h"
#include "jobs/edit/source.h"

namespace stet::edit {
namespace {

Result<std::string> suite_file(const fs::path& folder, const std::string& name) {
  if (!folder.empty()) return read_text(folder / name);
  const auto text = embedded_file("data/eval/" + name);
  if (!text) return fail(ErrorKind::NotFound, fmt::format("the suite has no {}", name));
  return std::string(*text);
}

Result<std::string> label_text(const json::value& labels, std::string_view key) {
  const json::value& value = field(labels, key);
  if (value.is_int64()) return std::to_string(value.get_int64());
  if (value.is_string() && !is_blank(value.get_string())) return std::string(trim(value.get_string()));
  return fail(ErrorKind::Usage, fmt::format("\"{}\" is missing, empty or not a string", key),
              "A case needs an id, a file, a request and a type.");
}

/// One string counts as a list of one.
Result<std::vector<std::string>> label_list(const json::value& labels, std::string_view key) {
  const json::value& value = field(labels, key);
  if (value.is_string()) return std::vector{std::string(value.get_string())};
  auto items = strings_field(labels, key);
  if (value.is_null() || (value.is_array() && items.size() == value.get_array().size())) return items;
  return fail(ErrorKind::Usage, fmt::format("\"{}\" is not a list of strings", key));
}

Result<std::vector<Regex>> patterns_in(const json::value& labels, std::string_view key) {
  std::vector<Regex> patterns;
  for (const auto& pattern : STET_TRY(label_list(labels, key))) patterns.push_back(STET_TRY(Regex::compile(pattern)));
  return patterns;
}

Result<EvalCase> read_case(const fs::path& folder, const json::value& labels) {
  const std::string id = STET_TRY(label_text(labels, "id"));
  const std::string name = STET_TRY(label_text(labels, "file"));
  const std::string request = STET_TRY(label_text(labels, "request"));
  const std::string type_name = STET_TRY(label_text(labels, "type"));
  const auto type = request_type_named(type_name);
  if (!type) {
    return fail(ErrorKind::Usage, fmt::format("there is no type \"{}\"", type_name),
                "A type is ADD, MODIFY, DELETE, NEW or QUESTION.");
  }
  if (name.starts_with('/') || name.contains("..")) {
    return fail(ErrorKind::Usage, fmt::format("{} is outside the suite", name));
  }
  EvalCase labelled{id, {name, STET_TRY(suite_file(folder, name))}, request, *type};
  const Source source(labelled.file);
  for (const auto& target : STET_TRY(label_list(labels, "targets"))) {
    labelled.targets.push_back(STET_TRY(outline::find_block(source.outline, source.text, target)).span);
  }
  labelled.has = STET_TRY(patterns_in(labels, "has"));
  labelled.lacks = STET_TRY(patterns_in(labels, "lacks"));
  return labelled;
}

}  // namespace

Result<std::vector<EvalCase>> load_suite(const fs::path& folder) {
  const auto records = parse_json_lines(STET_TRY(suite_file(folder, "cases.jsonl")));
  if (!records || records->empty()) {
    return fail(ErrorKind::Usage, records ? "cases.jsonl holds no case" : "cases.jsonl, " + records.error().message,
                R"(Each line holds one case, such as {"id": "a", "file": "a.md", "request": "...", "type": "ADD"}.)");
  }
  std::vector<EvalCase> cases;
  for (const auto& [labels, place] : *records) {
    auto labelled = read_case(folder, labels);
    if (labelled && std::ranges::count(cases, labelled->id, &EvalCase::id) > 0) {
      labelled = fail(ErrorKind::Usage, fmt::format("the id {} is used twice", labelled->id));
    }
    if (!labelled) {
      return fail(ErrorKind::Usage, fmt::format("cases.jsonl, {}: {}", place, labelled.error().message),
                  labelled.error().hint);
    }
    cases.push_back(std::move(*labelled));
  }
  return cases;
}

}  // namespace stet::edit
