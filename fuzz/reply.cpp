// A file's name, its text and a reply. Whatever is accepted must be a change of whole characters that can be undone.
#include "core/base/utf8.h"
#include "core/reply/resolve_reply.h"
#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  fuzz::Input input(data, size);
  const std::string name(input.part().substr(0, 16));
  const std::string text(input.part());
  if (!is_valid_utf8(name) || !is_valid_utf8(text)) return 0;
  const auto resolution = reply::resolve_reply(input.rest(), name, [&](std::string_view wanted) -> Result<Snapshot> {
    return Snapshot{std::string(wanted), wanted == name ? text : "", Storage{}, wanted == name};
  });
  fuzz::require(resolution.has_value() && !patch::explain(resolution->refusals).empty());
  if (!resolution->refusals.empty()) return 0;
  for (const patch::ResolvedFile& file : resolution->files) {
    const std::string after = file.changes.apply(file.base.text);
    fuzz::require(is_valid_utf8(after) && file.changes.invert(file.base.text).apply(after) == file.base.text);
  }
  return 0;
}
