#include "frontends/shared/diagnostics.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "core/base/hash.h"
#include "core/base/strings.h"
#include "core/base/url.h"
#include "core/base/version.h"
#include "core/text/offsets.h"
#include "frontends/shared/line_hashes.h"
#include "infra/system/files.h"

namespace stet::frontend {
namespace {

json::object sarif_text(std::string_view text) { return {{"text", text}}; }

json::object sarif_region(const Diagnostic& diagnostic) {
  json::object region{{"startLine", diagnostic.start.line}, {"endLine", diagnostic.end.line}};
  if (diagnostic.start.utf16_column > 0) {
    region["startColumn"] = diagnostic.start.utf16_column;
    region["endColumn"] = diagnostic.end.utf16_column;
  }
  return region;
}

json::object sarif_rule(const Diagnostic& diagnostic) {
  constexpr std::size_t kMostBytes = 1000;  // GitHub refuses a description of over 1,024 characters.
  const auto text =
      sarif_text(shortened(diagnostic.rule_help.empty() ? diagnostic.rule : diagnostic.rule_help, kMostBytes));
  return {{"id", diagnostic.rule}, {"shortDescription", text}, {"fullDescription", text}, {"help", text}};
}

json::array only(json::object item) {
  json::array items;
  items.emplace_back(std::move(item));
  return items;
}

/// None if the file cannot be read.
std::vector<std::string> hashes_in_file(const std::string& file, const workspace::Workspace& workspace) {
  const auto name = workspace.confine(file);
  if (!name) return {};
  const auto bytes = read_bytes(workspace.path_of(*name));
  return bytes ? line_hashes(*bytes) : std::vector<std::string>();
}

json::object sarif_result(const Diagnostic& diagnostic, const std::vector<std::string>& hashes) {
  constexpr std::array<std::string_view, 3> kLevels{"note", "warning", "error"};
  const json::object artifact{{"uri", replace_all(url_encoded(diagnostic.file), "%2F", "/")}};
  const json::object place{{"artifactLocation", artifact}, {"region", sarif_region(diagnostic)}};
  const std::string fingerprint = diagnostic.fingerprint.empty()
                                      ? hash_hex(diagnostic.file + '\n' + diagnostic.rule + '\n' + diagnostic.message)
                                      : diagnostic.fingerprint;
  const std::size_t line = diagnostic.start.line;
  const json::object fingerprints{{"primaryLocationLineHash", line <= hashes.size() ? hashes[line - 1] : fingerprint},
                                  {"stet/v1", fingerprint}};
  json::object result{{"ruleId", diagnostic.rule},
                      {"level", kLevels[std::to_underlying(diagnostic.level)]},
                      {"message", sarif_text(diagnostic.message)},
                      {"locations", only({{"physicalLocation", place}})},
                      {"partialFingerprints", fingerprints}};
  if (diagnostic.replacement && diagnostic.start.utf16_column > 0) {
    const json::object replacement{{"deletedRegion", sarif_region(diagnostic)},
                                   {"insertedContent", sarif_text(*diagnostic.replacement)}};
    const json::object change{{"artifactLocation", artifact}, {"replacements", only(replacement)}};
    result["fixes"] = only({{"artifactChanges", only(change)}});
  }
  return result;
}

json::object rdjson_position(const Position& position) {
  json::object object{{"line", position.line}};
  if (position.byte_column > 0) object["column"] = position.byte_column;
  return object;
}

}  // namespace

Position position_of(std::string_view text, const LineIndex& lines, std::size_t offset) {
  const std::size_t line = lines.line_of(offset);
  const std::string_view head = Span{lines.start_of(line), offset}.in(text);
  return {line, head.size() + 1, Utf16Map(head).to_utf16(head.size()).value + 1};
}

json::value sarif_of(const DiagnosticReport& report, const workspace::Workspace& workspace) {
  json::array rules;
  json::array results;
  json::array notes;
  const auto add_note = [&](std::string_view level, const std::string& text) {
    notes.emplace_back(json::object{{"level", level}, {"message", sarif_text(text)}});
  };
  for (const std::string& failure : report.failures) add_note("error", failure);
  std::set<std::string_view> seen;
  std::map<std::string_view, std::vector<std::string>> hashes;
  for (const Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.start.line == 0) {
      // GitHub takes no result without a place.
      add_note("warning", diagnostic.file + ": " + diagnostic.message);
      continue;
    }
    if (seen.insert(diagnostic.rule).second) rules.emplace_back(sarif_rule(diagnostic));
    const auto [entry, is_new] = hashes.try_emplace(diagnostic.file);
    if (is_new) entry->second = hashes_in_file(diagnostic.file, workspace);
    results.emplace_back(sarif_result(diagnostic, entry->second));
  }
  for (const std::string& note : report.notes) add_note("note", note);
  const json::object driver{{"name", report.tool}, {"version", version()}, {"rules", std::move(rules)}};
  const json::object invocation{{"executionSuccessful", report.complete},
                                {"toolExecutionNotifications", std::move(notes)}};
  return json::object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", only({{"tool", json::object{{"driver", driver}}},
                                     {"columnKind", "utf16CodeUnits"},
                                     {"invocations", only(invocation)},
                                     {"results", std::move(results)}})}};
}

std::string rdjsonl_of(const DiagnosticReport& report) {
  constexpr std::array<std::string_view, 3> kSeverities{"INFO", "WARNING", "ERROR"};
  const json::object source{{"name", report.tool}};
  std::string lines;
  for (const Diagnostic& diagnostic : report.diagnostics) {
    const json::object range{{"start", rdjson_position(diagnostic.start)}, {"end", rdjson_position(diagnostic.end)}};
    json::object location{{"path", diagnostic.file}};
    if (diagnostic.start.line > 0) location["range"] = range;
    json::object line{{"message", diagnostic.message},
                      {"location", location},
                      {"severity", kSeverities[std::to_underlying(diagnostic.level)]},
                      {"source", source},
                      {"code", json::object{{"value", diagnostic.rule}}}};
    if (diagnostic.replacement && diagnostic.start.byte_column > 0) {
      line["suggestions"] = only({{"range", range}, {"text", *diagnostic.replacement}});
    }
    lines += write_json(line) + '\n';
  }
  for (const std::string& failure : report.failures) {
    lines += write_json(json::object{{"message", failure}, {"severity", "ERROR"}, {"source", source}}) + '\n';
  }
  return lines;
}

}  // namespace stet::frontend
