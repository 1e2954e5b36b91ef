#include "jobs/edit/eval/eval_suite.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/embedded.h"
#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/text/json_lines.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"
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

Result<EvalCheck> check_in(const json::value& labels, std::string file) {
  return EvalCheck{std::move(file), STET_TRY(patterns_in(labels, "has")), STET_TRY(patterns_in(labels, "lacks"))};
}

Result<std::string> inner_path(const json::value& labels, std::string_view key) {
  std::string name = STET_TRY(label_text(labels, key));
  if (name.starts_with('/') || name.contains("..")) {
    return fail(ErrorKind::Usage, fmt::format("{} is outside the suite", name));
  }
  return name;
}

Result<EvalPlace> place_in_text(const Snapshot& file, std::string_view block) {
  const Source source(file);
  return EvalPlace{file.name, STET_TRY(outline::find_block(source.outline(), source.text, block)).span};
}

/// Each is "FILE:BLOCK", a file or a glob.
Result<std::vector<EvalPlace>> places_in(const workspace::Workspace& package, const json::value& labels,
                                         std::string_view key) {
  std::vector<EvalPlace> places;
  for (const std::string& place : STET_TRY(label_list(labels, key))) {
    const std::size_t colon = place.find(':');
    if (colon == std::string::npos) {
      places.push_back({place});
    } else {
      places.push_back(
          STET_TRY(place_in_text(STET_TRY(package.read(place.substr(0, colon))), place.substr(colon + 1))));
    }
  }
  return places;
}

Result<> read_package_labels(const fs::path& packages, const json::value& labels, EvalCase& labelled) {
  labelled.package = packages / STET_TRY(inner_path(labels, "package"));
  const auto package = workspace::Workspace::open(labelled.package);
  if (!package) {
    return fail(ErrorKind::Usage, package.error().message,
                "In a checkout of Stet, `scripts/eval_packages.py DIR` fetches the packages of the bundled cases.");
  }
  labelled.arguments = STET_TRY(label_list(labels, "files"));
  labelled.targets = STET_TRY(places_in(*package, labels, "targets"));
  labelled.may_change = STET_TRY(places_in(*package, labels, "mayChange"));
  for (const json::value& check : array_field(labels, "checks")) {
    labelled.checks.push_back(STET_TRY(check_in(check, STET_TRY(label_text(check, "file")))));
  }
  return {};
}

Result<EvalCase> read_case(const fs::path& folder, const fs::path& packages, const json::value& labels) {
  const std::string id = STET_TRY(label_text(labels, "id"));
  const std::string request = STET_TRY(label_text(labels, "request"));
  const std::string type_name = STET_TRY(label_text(labels, "type"));
  const auto type = request_type_named(type_name);
  if (!type) {
    return fail(ErrorKind::Usage, fmt::format("there is no type \"{}\"", type_name),
                "A type is ADD, MODIFY, DELETE, NEW or QUESTION.");
  }
  EvalCase labelled{.id = id, .request = request, .type = *type, .unchanged = bool_field(labels, "unchanged") == true};
  labelled.checks.push_back(STET_TRY(check_in(labels, "**")));
  if (!field(labels, "package").is_null()) {
    STET_TRY(read_package_labels(packages.empty() ? folder : packages, labels, labelled));
    return labelled;
  }
  const std::string name = STET_TRY(inner_path(labels, "file"));
  labelled.file = {name, STET_TRY(suite_file(folder, name))};
  for (const auto& target : STET_TRY(label_list(labels, "targets"))) {
    labelled.targets.push_back(STET_TRY(place_in_text(labelled.file, target)));
  }
  return labelled;
}

}  // namespace

Result<std::vector<EvalCase>> load_suite(const fs::path& folder, const fs::path& packages) {
  std::string text = STET_TRY(suite_file(folder, "cases.jsonl"));
  if (folder.empty() && !packages.empty()) text += STET_TRY(suite_file(folder, "package-cases.jsonl"));
  const auto records = parse_json_lines(text);
  if (!records || records->empty()) {
    return fail(ErrorKind::Usage, records ? "cases.jsonl holds no case" : "cases.jsonl, " + records.error().message,
                R"(Each line holds one case, such as {"id": "a", "file": "a.md", "request": "...", "type": "ADD"}.)");
  }
  std::vector<EvalCase> cases;
  for (const auto& [labels, place] : *records) {
    auto labelled = read_case(folder, packages, labels);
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
