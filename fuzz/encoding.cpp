// An encoding's name or none, a piece of new text, and bytes. What is written must read back as the changed text.
#include <string>

#include "core/base/utf8.h"
#include "core/text/charset.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"
#include "core/text/snapshot.h"
#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  fuzz::Input input(data, size);
  const std::size_t first = input.choice(256);
  const std::size_t count = input.choice(4);
  const auto named = encoding_named(input.part(), Encoding::Basis::Named);
  const std::string piece(input.part());
  const auto file = snapshot_of("a.txt", std::string(input.rest()), named);
  if (!file || file->text.empty() || !is_valid_utf8(piece)) return 0;
  const std::string& text = file->text;
  fuzz::require(is_valid_utf8(text));
  fuzz::require(StoredMap(*file).to_stored(text.size()).value <= input.rest().size());
  fuzz::require(bytes_after(*file, ChangeSet({{0, text.size()}, text})) == input.rest());

  const LineIndex lines(text);
  const std::size_t line = 1 + first % (lines.count() + 1);
  const ChangeSet change({{lines.start_of(line), lines.start_of(line + count)}, piece});
  const auto bytes = bytes_after(*file, change);
  if (!bytes) return 0;
  const Encoding& encoding = file->storage.encoding;
  const std::string_view body = std::string_view(*bytes).substr(encoding.bom.size());
  fuzz::require(Charset::named(encoding.name).value().read(body).text == change.apply(text));
  return 0;
}
