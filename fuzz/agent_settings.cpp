// An agent's settings. Stet's hook must go in and come out, and every other setting stand.
#include <algorithm>
#include <string>

#include "core/base/utf8.h"
#include "frontends/hooks/settings_text.h"
#include "input.h"

namespace {

using namespace stet;

json::object other_settings(const std::string& text) {
  json::object settings = parse_json(text.empty() ? "{}" : text, JsonSyntax::Lenient).value().as_object();
  settings.erase("hooks");
  settings.erase("version");
  return settings;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::Input input(data, size);
  const hooks::Agent agent = input.choice(2) == 0 ? hooks::claude() : hooks::cursor();
  const std::string text(input.rest());
  if (!is_valid_utf8(text) || !text.contains('{')) return 0;
  static_cast<void>(hooks::without_hook(text));
  const std::string command = "stet hook " + agent.name;
  const auto installed = hooks::with_hook(text, agent, command);
  if (!installed) return 0;
  auto commands = hooks::hooks_in(*installed);
  fuzz::require(std::ranges::all_of(agent.events, [&](const auto& event) { return commands[event.first] == command; }));
  fuzz::require(other_settings(*installed) == other_settings(text));
  const std::string removed = hooks::without_hook(*installed).value();
  fuzz::require(hooks::hooks_in(removed).empty() && hooks::weakens_hook(*installed, removed));
  fuzz::require(other_settings(removed) == other_settings(text));
  return 0;
}
