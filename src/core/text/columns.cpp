#include "core/text/columns.h"

#include <utf8proc.h>

#include "core/base/utf8.h"

namespace stet {

std::size_t columns_in(std::string_view text) {
  std::size_t columns = 0;
  for (std::size_t at = 0; at < text.size();) {
    const CodePoint point = code_point_at(text, at);
    columns += static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(point.value)));
    at += point.size;
  }
  return columns;
}

}  // namespace stet
