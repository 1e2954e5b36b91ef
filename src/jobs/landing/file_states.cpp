#include "jobs/landing/file_states.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/base/hash.h"
#include "core/base/strings.h"

namespace stet::landing {
namespace {

Snapshot described(const std::string& name, const workspace::Content& content) {
  const auto target = workspace::link_target(content);
  return {name, target ? fmt::format("(a link to {})\n", *target)
                       : fmt::format("(binary, {}, {})\n", counted(content->size(), "byte"), hash_hex(*content))};
}

}  // namespace

FileStates states_of(const workspace::Workspace& workspace, const std::string& name,
                     const std::vector<const workspace::Content*>& contents) {
  FileStates states;
  std::optional<Encoding> shared;
  for (const workspace::Content* content : contents) {
    auto state = snapshot_of(name, *content, workspace.encoding_for(name, content->value_or("")));
    const bool is_text = state && !workspace::link_target(*content);
    states.are_text &= is_text;
    const Encoding& encoding =
        states.each.emplace_back(is_text ? std::move(*state) : described(name, *content)).storage.encoding;
    if (!shared && encoding.basis == Encoding::Basis::Guessed)
      shared = {.name = encoding.name, .basis = Encoding::Basis::Declared};
  }
  for (std::size_t i = 0; shared && states.are_text && i < contents.size(); ++i) {
    Snapshot& state = states.each[i];
    if (state.storage.encoding.basis == Encoding::Basis::Guessed || std::ranges::all_of(state.bytes(), is_ascii)) {
      state = snapshot_of(name, *contents[i], shared).value_or(state);
    }
  }
  return states;
}

}  // namespace stet::landing
