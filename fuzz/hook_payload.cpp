// A file's bytes, and an agent's payload. Its edit is forecast on that file.
#include <vector>

#include "frontends/hooks/agent.h"
#include "infra/system/files.h"
#include "input.h"
#include "jobs/watch/forecast.h"
#include "support/scratch.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  static const Scratch root;
  static const auto files = workspace::Workspace::open(root.path).value();
  static const std::vector<hooks::Agent> agents = hooks::all_agents();
  fuzz::Input input(data, size);
  const hooks::Agent& agent = agents[input.choice(agents.size())];
  const std::string_view bytes = input.part();
  const auto payload = parse_json(input.rest());
  if (!payload) return 0;
  fuzz::require(parse_json(write_json(agent.write({.for_agent = "a", .for_user = "b"}, *payload))).has_value());
  auto event = hooks::event_of(agent, *payload);
  if (!event || !event->call.edit) return 0;

  event->folder = root.path;
  event->call.edit->path = "a.txt";
  fuzz::require(replace_file(root.path / "a.txt", bytes, {}, Sync::No).has_value());
  for (const landing::Rewrite& rewrite : watch::forecast(files, *event))
    fuzz::require(rewrite.name == "a.txt" && rewrite.before == bytes && rewrite.after);
  return 0;
}
