#include "jobs/gadfly/tools.h"

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "infra/config/config.h"
#include "jobs/gadfly/ranges.h"

namespace stet::gadfly {
namespace {

struct ToolNamespace {
  std::string_view name;
  std::string_view description;
};
constexpr std::array<ToolNamespace, 4> kNamespaces = {{
    {"writing", "Mark a fault of clarity, structure or tone."},
    {"research", "Mark a claim that needs a source, a measure or an example, and ask what would support it."},
    {"counterpoint", "Mark a step in the argument that an opponent would attack, and ask the author to meet it."},
    {"question", "Ask the author a probing question about an assumption or a purpose."},
}};

std::string_view namespace_for(Category category) {
  if (category == Category::Evidence) return "research";
  return category == Category::Logic ? "counterpoint" : "writing";
}

std::string_view namespace_of(std::string_view tool) { return tool.substr(0, tool.find_first_of("._")); }

json::value tool_schema(const std::vector<const Rule*>& rules, bool strict) {
  const auto text = [](std::string_view about) { return json::object{{"type", "string"}, {"description", about}}; };
  const auto choice = [](const auto& names) {
    return json::object{{"type", "string"},
                        {"enum", json_array(names, [](const auto& name) { return json::string(name); })}};
  };
  json::object properties{
      {"quote", text("The few words at fault, copied exactly from the draft.")},
      {"relatedQuote", text("Words elsewhere in the draft that the fault depends on, copied exactly.")}};
  json::array required{"quote", "ruleId"};
  if (strict) {
    std::vector<std::string> ids;
    ids.reserve(rules.size());
    for (const Rule* rule : rules) ids.push_back(rule->id);
    properties["ruleId"] = choice(ids);
  } else {
    properties["ruleId"] = text("The id of a listed rule, only if it names this very fault.");
    properties["category"] = choice(kNamesOf<Category>);
    properties["severity"] = choice(kNamesOf<Severity>);
    properties["explanation"] = text("What goes wrong for the reader, in one or two sentences.");
    properties["rule"] = text("The principle at stake, in a few words.");
    properties["question"] = text("One open question that helps the author revise.");
    required = {"quote", "category", "severity", "explanation", "rule", "question"};
  }
  return json::object{{"type", "object"}, {"properties", properties}, {"required", required}};
}

}  // namespace

model::Tool keep_tool() {
  const json::object numbers{{"type", "array"}, {"items", json::object{{"type", "integer"}}}};
  return {std::string(kKeepTool), "Name the earlier remarks that the draft has still not answered.",
          json::object{{"type", "object"},
                       {"properties", json::object{{"numbers", numbers}}},
                       {"required", json::array{"numbers"}}}};
}

Result<Toolbox> Toolbox::open(const config::Gadfly& settings, const Catalogue& catalogue,
                              const std::vector<std::string>& off, bool strict) {
  for (const auto& [name, on] : settings.tools) {
    if (std::ranges::find(kNamespaces, name, &ToolNamespace::name) == kNamespaces.end()) {
      return fail(ErrorKind::Config, "gadfly.tools: there is no namespace '" + name + "'",
                  "Use writing, research, counterpoint or question.");
    }
  }
  Toolbox box;
  for (const ToolNamespace& space : kNamespaces) {
    const auto setting = settings.tools.find(std::string(space.name));
    if (setting != settings.tools.end() && !setting->second) continue;
    box.namespaces_.push_back(space.name);
    box.tools_.push_back({std::string(space.name) + ".annotate", std::string(space.description), {}});
  }
  for (const Rule& rule : catalogue.rules()) {
    const bool reachable = box.is_on(namespace_for(rule.category)) || box.is_on("question");
    if (reachable && !is_named(rule.id, rule.category, off)) box.rules_.push_back(&rule);
  }
  for (model::Tool& tool : box.tools_) tool.parameters = tool_schema(box.rules_, strict);
  return box;
}

bool Toolbox::is_on(std::string_view name_space) const {
  return std::ranges::find(namespaces_, name_space) != namespaces_.end();
}

bool Toolbox::has_tool(std::string_view name) const {
  if (name.empty()) return true;
  const std::string_view space = namespace_of(name);
  return is_on(space) && name.size() > space.size() && name.substr(space.size() + 1) == "annotate";
}

bool Toolbox::allows(std::string_view name, Category category) const {
  return namespace_of(name) == "question" || is_on(namespace_for(category));
}

}  // namespace stet::gadfly
