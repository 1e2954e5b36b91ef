// The lines that have to change when a name does.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "infra/context/references.h"
#include "jobs/edit/request.h"

namespace stet::edit {

/// Whether it could as well be a word of prose or another library's name: `parse`, but not `parse_body`.
[[nodiscard]] bool is_plain_word(std::string_view name);
[[nodiscard]] constexpr bool is_mention(const context::Reference& use) {
  return use.kind == context::Reference::Kind::Mention;
}

/// A bundle under `dist` is made anew from the sources, so it counts only if the request has it.
[[nodiscard]] bool is_built(const std::string& file, const Request& request);
/// Every line with the name, less those of built files.
[[nodiscard]] Result<std::vector<context::Reference>> lines_with(const context::Tree& tree, std::string_view name,
                                                                 const Request& request, const Run& run);
/// Empty if no code has the name. Mentions count too, unless it is a plain word.
[[nodiscard]] Result<std::vector<context::Reference>> uses_of(const context::Tree& tree, std::string_view name,
                                                              const Request& request, const Run& run);

}  // namespace stet::edit
