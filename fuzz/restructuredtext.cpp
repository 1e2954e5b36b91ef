// Any text, read as reStructuredText.
#include "input.h"
#include "support/document_rules.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  const std::string_view text = fuzz::Input(data, size).rest();
  fuzz::require(!is_valid_utf8(text) ||
                broken_document_rule(*outline::language_named("restructuredtext"), text).empty());
  return 0;
}
