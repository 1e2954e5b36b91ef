#include "infra/model/wire/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/embedded.h"
#include "core/base/strings.h"
#include "core/base/template.h"

namespace stet::model {
namespace {

struct Complaint {
  Feature feature;
  std::string_view name;
  std::string_view phrases;  ///< With | between.
};

// The cheapest loss comes first, since one message may name several.
constexpr std::array<Complaint, 12> kComplaints{{
    {Feature::ResponsesRoute, "responses", ""},
    {Feature::StreamUsage, "stream_options", "stream_options|include_usage"},
    {Feature::Caching, "caching", "cache_control|prompt_cache"},
    {Feature::EncryptedReasoning, "encrypted reasoning", "encrypted|'include'"},
    {Feature::Temperature, "temperature", "temperature|sampling"},
    {Feature::Effort, "effort", "effort|thinking|reasoning|\"think\""},
    {Feature::UsualLimitName, "the limit's name", "max_tokens|max_completion_tokens"},
    {Feature::StrictTools, "strict tools", "strict|schema"},
    {Feature::SchemaWithTools, "structured output beside tools", ""},
    {Feature::Schema, "structured output", "schema|format|output_config|structured|grammar|mime|json mode"},
    {Feature::Tools, "tools", "tool|function|jinja"},
    {Feature::Stream, "streaming", "stream"},
}};

/// A proxy's "upstream" failure is no complaint of streaming.
bool is_named_in(const Complaint& complaint, std::string_view wording) {
  const std::string plain = replace_all(wording, "upstream", "");
  return !complaint.phrases.empty() &&
         std::ranges::any_of(split(complaint.phrases, '|'), [&](auto phrase) { return plain.contains(phrase); });
}

bool lacks_route(const Failure& failure) {
  return (failure.status == 404 && !failure.wording.contains("model")) || failure.status == 405 ||
         failure.status == 501;
}

/// A 500 is a rejection only if it says so, as llama.cpp's does.
bool is_rejection(const Failure& failure) {
  const std::string& wording = failure.wording;
  const bool unsupported = wording.contains("support") || wording.contains("jinja") || wording.contains("cannot use");
  const bool maybe = failure.status == 404 || failure.status == 500 || failure.status == 501;
  return failure.error.kind == ErrorKind::Request || (maybe && unsupported && !wording.contains("contact"));
}

std::string shown_schemas(const std::vector<Tool>& tools, const json::value& schema) {
  const auto shown = [](const Tool& tool) {
    return json::object{{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}};
  };
  const json::object data{{"Tools", json_array(tools, shown)}, {"Schema", schema}};
  return render_template({embedded_file("prompts/model/plain.md").value()}, data).value();
}

}  // namespace

std::string_view log_name(Feature feature) {
  return std::ranges::find(kComplaints, feature, &Complaint::feature)->name;
}

std::optional<Feature> rejected_feature(const Failure& failure, Features used) {
  if (used.has(Feature::ResponsesRoute) && lacks_route(failure)) return Feature::ResponsesRoute;
  if (!is_rejection(failure)) return {};
  for (const Complaint& complaint : kComplaints) {
    if (used.has(complaint.feature) && is_named_in(complaint, failure.wording)) return complaint.feature;
  }
  return {};
}

std::optional<Feature> suspected_feature(const Failure& failure, Features used) {
  if (failure.error.kind != ErrorKind::Request || failure.status == 0) return {};
  for (const Feature feature : {Feature::Tools, Feature::Schema}) {
    if (used.has(feature)) return feature;
  }
  return {};
}

void write_calls_as_text(Message& message) {
  for (const ToolCall& call : message.tool_calls) {
    message.text += "\n" + fenced(write_json(json::object{{"name", call.name}, {"arguments", call.arguments}}), "json");
  }
  for (const ToolResult& result : message.tool_results) {
    message.text += "\n" + tagged("result", result.content, {{"tool", result.name}});
  }
  message.tool_calls.clear();
  message.tool_results.clear();
}

Request in_plain_words(Request request, Features dropped) {
  std::vector<Tool> tools;
  json::value schema;
  // An enforced schema would leave no way to write a call.
  const bool bars_calls =
      !request.tools.empty() && (dropped.has(Feature::Tools) || dropped.has(Feature::SchemaWithTools));
  if (dropped.has(Feature::Schema) || bars_calls) std::swap(schema, request.schema);
  if (dropped.has(Feature::Tools)) {
    std::swap(tools, request.tools);
    std::ranges::for_each(request.messages, write_calls_as_text);
  }
  if (tools.empty() && schema.is_null()) return request;
  const std::string words =
      request.plain_instructions.empty() ? shown_schemas(tools, schema) : request.plain_instructions;
  request.system = fmt::format("{}{}{}", request.system, request.system.empty() ? "" : "\n\n", trim(words));
  return request;
}

}  // namespace stet::model
