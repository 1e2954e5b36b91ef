#include "jobs/edit/uses.h"

#include <algorithm>

#include "core/base/strings.h"

namespace stet::edit {

bool is_plain_word(std::string_view name) {
  const std::string_view own = name.substr(name.find_last_of(".:") + 1);
  return !own.empty() && is_alpha(own.front()) && std::ranges::all_of(own.substr(1), is_lower);
}

bool is_built(const std::string& file, const Request& request) {
  return ("/" + file).contains("/dist/") && !request.has(file);
}

Result<std::vector<context::Reference>> lines_with(const context::Tree& tree, std::string_view name,
                                                   const Request& request, const Run& run) {
  auto lines = STET_TRY(context::references(tree, name, run)).found;
  std::erase_if(lines, [&](const context::Reference& line) { return is_built(line.file, request); });
  return lines;
}

Result<std::vector<context::Reference>> uses_of(const context::Tree& tree, std::string_view name,
                                                const Request& request, const Run& run) {
  auto uses = STET_TRY(lines_with(tree, name, request, run));
  if (is_plain_word(name) || std::ranges::all_of(uses, is_mention)) std::erase_if(uses, is_mention);
  return uses;
}

}  // namespace stet::edit
