#include "core/text/code_fence.h"

#include "core/base/strings.h"

namespace stet {

std::optional<FenceLine> fence_line(std::string_view line) {
  const std::string_view indent = indent_of(line);
  line.remove_prefix(indent.size());
  if (!line.starts_with("```") && !line.starts_with("~~~")) return std::nullopt;
  const std::string_view run = line.substr(0, line.find_first_not_of(line.front()));
  const std::string_view info = trim(line.substr(run.size()));
  const bool is_code_span = run.starts_with('`') && info.contains('`');
  if (is_code_span) return std::nullopt;
  return FenceLine{indent, run, info};
}

bool is_backtick_fence(std::string_view line) { return line.starts_with('`') && fence_line(line); }

}  // namespace stet
