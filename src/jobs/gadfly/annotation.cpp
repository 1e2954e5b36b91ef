#include "jobs/gadfly/annotation.h"

#include <cstddef>

#include "core/base/strings.h"

namespace stet::gadfly {
namespace {

template <class Enum, std::size_t Size>
std::optional<Enum> enumerator_named(const std::array<std::string_view, Size>& names, std::string_view name) {
  for (std::size_t i = 0; i < Size; ++i) {
    if (equals_ignoring_case(names[i], trim(name))) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Category> category_named(std::string_view name) {
  return enumerator_named<Category>(kNamesOf<Category>, name);
}
std::optional<Severity> severity_named(std::string_view name) {
  return enumerator_named<Severity>(kNamesOf<Severity>, name);
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : trim(text)) {
    if (!is_space(c)) {
      line += c;
    } else if (line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

}  // namespace stet::gadfly
