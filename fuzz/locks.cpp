// A .stetlocks, a file's name and its text. Whatever is locked or marked must be whole characters of that text.
#include "core/fence/locks.h"

#include <algorithm>
#include <string>

#include "core/base/utf8.h"
#include "core/fence/directives.h"
#include "core/fence/file_locks.h"
#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  fuzz::Input input(data, size);
  if (!is_valid_utf8(input.rest()) || input.rest().contains('\0')) return 0;
  const auto locks = fence::read_locks(input.part());
  const Snapshot file{std::string(input.part()), std::string(input.rest())};
  const auto is_whole = [&](const fence::Mark& mark) {
    return mark.span.begin <= mark.span.end && mark.span.end <= file.text.size() &&
           is_valid_utf8(mark.span.in(file.text));
  };
  fuzz::require(std::ranges::all_of(fence::typed_marks(file), is_whole));
  if (!locks) return 0;
  const outline::OutlinedText outlined(file.name, file.text);
  for (const fence::Lock& lock : *locks) {
    if (lock.covers(file.name) && !lock.block.empty())
      fuzz::require(std::ranges::all_of(fence::marks_named(outlined, lock.block), is_whole));
  }
  return 0;
}
