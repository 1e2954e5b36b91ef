#include "infra/context/lookups.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/codec.h"
#include "core/base/strings.h"
#include "infra/context/answers.h"

namespace stet::context {
namespace {

/// One call, with what is needed to answer it.
struct Asked {
  const Tree& tree;
  const json::value& arguments;
  SecretMask& mask;
  std::size_t most_bytes;
  const Run& run;
  Lookup& lookup;

  void shows(const std::string& file) const {
    if (std::ranges::count(lookup.files, file) == 0) lookup.files.push_back(file);
  }

  /// Masked as a whole, since a cut could leave half of a secret that is no longer known for one.
  [[nodiscard]] Result<Snapshot> masked_file(const std::string& path) const {
    Snapshot file = STET_TRY(tree.read(path));
    file.text = mask.mask(file.text);
    return file;
  }
};

Result<std::string> answer_read(const Asked& asked) {
  const auto request = STET_TRY(from_json<ReadRequest>(asked.arguments));
  const Excerpt excerpt = STET_TRY(excerpt_of(STET_TRY(asked.masked_file(request.path)), request, asked.most_bytes));
  const bool is_whole = excerpt.start_line == 1 && excerpt.end_line >= excerpt.total_lines;
  asked.lookup.subject = excerpt.path + (is_whole ? "" : fmt::format(":{}-{}", excerpt.start_line, excerpt.end_line));
  asked.shows(excerpt.path);
  return excerpt.as_text();
}

Result<std::string> answer_outline(const Asked& asked) {
  constexpr std::size_t kJsonToText = 3;  // A page is measured as JSON, and only its text is sent.
  const auto request = STET_TRY(from_json<OutlineRequest>(asked.arguments));
  const Snapshot file = STET_TRY(asked.masked_file(request.path));
  asked.shows(file.name);
  return file.name + '\n' +
         page_of(outline::Outline(file.name, file.text), request, kJsonToText * asked.most_bytes).text;
}

Result<std::string> answer_search(const Asked& asked) {
  const auto request = STET_TRY(from_json<SearchRequest>(asked.arguments));
  std::string text;
  for (const auto& [chunk, score] : STET_TRY(asked.tree.search(request.as_query(), asked.run))) {
    text += fmt::format("{}:{}-{} {}\n", chunk.file, chunk.lines.first, chunk.lines.last, chunk.title);
    if (text.size() + chunk.text.size() <= asked.most_bytes) text += std::string(trim_end(chunk.text)) + "\n\n";
    asked.shows(chunk.file);
  }
  return text.empty() ? "Nothing was found." : asked.mask.mask(text);
}

Result<std::string> answer_references(const Asked& asked) {
  const auto request = STET_TRY(from_json<ReferencesRequest>(asked.arguments));
  const References all = STET_TRY(references(asked.tree, request.name, asked.run, request.as_filter()));
  for (const Reference& each : all.found) asked.shows(each.file);
  return asked.mask.mask(text_of(all, asked.most_bytes));
}

struct LookupTool {
  std::string_view name;
  std::string_view description;
  std::string_view subject;  ///< The argument that it needs.
  std::string_view others;   ///< As JSON. Each is paid for in every request, so the rarer ones are left to the answers.
  Result<std::string> (*answer)(const Asked&);
};

constexpr auto kLookupTools = std::to_array<LookupTool>({
    {"read", "Read a file, a block or lines", "path",
     R"({"block":{"type":"string"},"startLine":{"type":"integer"},"endLine":{"type":"integer"}})", answer_read},
    {"outline", "List a file's blocks", "path", "{}", answer_outline},
    {"search", "Search the project", "query", "{}", answer_search},
    {"references", "Find a name's definitions and uses", "name", "{}", answer_references},
});

}  // namespace

std::vector<model::Tool> lookup_tools() {
  std::vector<model::Tool> tools;
  for (const LookupTool& tool : kLookupTools) {
    json::object properties{{tool.subject, json::object{{"type", "string"}}}};
    const json::value others = parse_json(tool.others).value();
    properties.insert(others.get_object().begin(), others.get_object().end());
    tools.push_back(
        {std::string(tool.name), std::string(tool.description),
         json::object{{"type", "object"}, {"properties", properties}, {"required", json::array{tool.subject}}}});
  }
  return tools;
}

LookupAnswer look_up(const Tree& tree, const model::ToolCall& call, SecretMask& mask, std::size_t most_bytes,
                     const Run& run) {
  const LookupTool& tool = *std::ranges::find(kLookupTools, call.name, &LookupTool::name);
  // Some models send every argument, with "" or 0 for those that they do not mean.
  json::object given = call.arguments.is_object() ? call.arguments.get_object() : json::object();
  for (auto entry = given.begin(); entry != given.end();) {
    entry = entry->value() == "" || entry->value() == 0 ? given.erase(entry) : entry + 1;
  }
  LookupAnswer answer{{.tool = call.name, .subject = string_field(given, tool.subject).value_or("")}};
  const Result<std::string> text = tool.answer({tree, given, mask, most_bytes, run, answer.lookup});
  answer.lookup.subject = shortened(redact(answer.lookup.subject), 200);
  answer.result = {call.id, call.name,
                   text ? *text : std::string(trim(text.error().message + ". " + text.error().hint)), !text};
  return answer;
}

}  // namespace stet::context
