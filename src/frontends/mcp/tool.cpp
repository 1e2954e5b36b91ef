#include "frontends/mcp/tool.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/base/strings.h"
#include "frontends/operations/operations.h"
#include "frontends/operations/schema.h"

namespace stet::mcp {
namespace {

/// An edit's unknown fields are ignored, so a `replace_all` must be read as the `replaceAll` that it means.
void respell_items(json::value& list, const Shape& shape) {
  if (shape.kind != Shape::Kind::List || !list.is_array()) return;
  for (json::value& item : list.get_array()) {
    if (!item.is_object()) continue;
    for (const Field& member : shape.item().fields) {
      const json::value* given = item.get_object().if_contains(member.note.member);
      if (given != nullptr) item.get_object().emplace(member.key(), json::value(*given));
    }
  }
}

/// A `dryRun` inside an edit must not be ignored like the rest.
std::optional<std::string> misplaced_argument(const json::value& list, const Shape& shape,
                                              std::span<const Field> outer) {
  if (shape.kind != Shape::Kind::List || !list.is_array()) return std::nullopt;
  for (const Field& argument : outer) {
    std::string key = argument.key();
    const auto has_it = [&](const json::value& item) {
      return field(item, key).is_bool() || field(item, key).is_array();
    };
    const bool is_its_own = std::ranges::count(shape.item().fields, key, &Field::key) > 0;
    if (!is_its_own && std::ranges::any_of(list.get_array(), has_it)) return key;
  }
  return std::nullopt;
}

}  // namespace

std::span<const Tool* const> all_tools() {
  using namespace operations;
  static constexpr std::array kTools{&kEditFile,           &kApplyToFiles, &kEditSection,   &kUndoOwnChange,
                                     &kOutlineFile,        &kRead,         &kLocateInFile,  &kSearch,
                                     &kReferencesForAgent, &kCritiqueFile, &kReviewForAgent};
  return kTools;
}

json::object listing_of(const Tool& tool) {
  // Only the hints that differ from the protocol's defaults.
  json::object hints;
  if (tool.effect != operations::Effect::Writes) hints["readOnlyHint"] = true;
  if (tool.effect != operations::Effect::Consults) hints["openWorldHint"] = false;
  json::object schema = operations::plain_request_schema(tool.request());
  if (takes_cursor(tool)) schema["properties"].as_object()["cursor"] = json::object{{"type", "string"}};
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema", std::move(schema)},
          {"annotations", std::move(hints)}};
}

ToolOutcome call_tool(const Tool& tool, json::value arguments, const Services& services, const Run& run,
                      operations::Agent& agent) {
  const std::span<const Field> fields = tool.request().fields;
  const auto keys = operations::list_of(fields, [](const Field& member) { return member.key(); });
  const std::string hint = fmt::format("{} takes {}.", tool.name, join(keys, ", "));
  // Only at the top: other servers' clients add fields of their own to an edit.
  for (const auto& argument : arguments.get_object()) {
    if (std::ranges::count(keys, std::string_view(argument.key())) > 0) continue;
    return fail(ErrorKind::Usage, fmt::format("there is no argument `{}`", shortened(argument.key(), 60)), hint);
  }
  for (const Field& member : fields) {
    const std::string key = member.key();
    const json::value& given = field(arguments, key);
    if (member.note.presence == Presence::Required && (given.is_null() || given == "")) {
      return fail(ErrorKind::Usage, fmt::format("`{}` is missing or empty", key), hint);
    }
    if (const auto inner = misplaced_argument(given, member.shape(), fields)) {
      return fail(ErrorKind::Usage, fmt::format("`{}` goes beside `{}`, not inside it", *inner, key), hint);
    }
    if (given.is_array()) respell_items(arguments.get_object()[key], member.shape());
  }
  const auto start = [&]() -> const Run& { return run; };
  return tool.run(arguments, {.services = services, .start = start, .usage_hint = hint, .agent = &agent});
}

}  // namespace stet::mcp
