// The tools that a model critic may call. None has an argument for replacement text.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "infra/model/model.h"
#include "jobs/gadfly/critic/catalogue.h"

namespace stet::gadfly {

/// Takes the `numbers` of the earlier remarks that still hold. Offered only with such a list.
inline constexpr std::string_view kKeepTool = "remarks.keep";
[[nodiscard]] model::Tool keep_tool();

class Toolbox {
 public:
  /// `off` names the rules and categories that are disabled or muted. Fails (Config) on an unknown namespace.
  [[nodiscard]] static Result<Toolbox> open(const config::Gadfly& settings, const Catalogue& catalogue,
                                            const std::vector<std::string>& off, bool strict);

  [[nodiscard]] const std::vector<model::Tool>& tools() const { return tools_; }
  /// Those that the model may cite.
  [[nodiscard]] const std::vector<const Rule*>& rules() const { return rules_; }
  /// Whether the tool's namespace is on. An annotation written as plain JSON has no tool, so an empty name.
  [[nodiscard]] bool has_tool(std::string_view name) const;
  /// Whether a remark of this category may come from that tool.
  [[nodiscard]] bool allows(std::string_view name, Category category) const;

 private:
  [[nodiscard]] bool is_on(std::string_view name_space) const;

  std::vector<std::string_view> namespaces_;
  std::vector<model::Tool> tools_;
  std::vector<const Rule*> rules_;
};

}  // namespace stet::gadfly
