#include "core/text/json_lines.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"

namespace stet {
namespace {

bool holds_no_record(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("//") || is_backtick_fence(line);
}

Result<std::vector<JsonRecord>> records_of_array(const std::vector<std::string_view>& lines) {
  std::string text;
  for (const std::string_view line : lines) text.append(holds_no_record(trim(line)) ? "" : trim(line)).append("\n");
  auto array = parse_json(text, JsonSyntax::Lenient);
  if (!array) return fail(ErrorKind::Usage, "the array: " + array.error().message);
  std::vector<JsonRecord> records;
  for (json::value& item : array->as_array()) {
    records.push_back({std::move(item), fmt::format("item {}", records.size() + 1)});
  }
  return records;
}

}  // namespace

Result<std::vector<JsonRecord>> parse_json_lines(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(text);
  std::vector<JsonRecord> records;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    std::string_view line = trim(lines[index]);
    if (holds_no_record(line)) continue;
    if (records.empty() && line.starts_with('[')) return records_of_array(lines);
    if (line.ends_with(',')) line.remove_suffix(1);
    std::string place = fmt::format("line {}", index + 1);
    auto value = parse_json(line, JsonSyntax::Lenient);
    if (!value) {
      const bool too_deep = value.error().kind == ErrorKind::Limit;
      return fail(ErrorKind::Usage, place + ": " + (too_deep ? value.error().message : "it is not valid JSON"));
    }
    records.push_back({std::move(*value), std::move(place)});
  }
  return records;
}

}  // namespace stet
