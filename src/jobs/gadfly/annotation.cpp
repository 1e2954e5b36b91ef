#include "jobs/gadfly/annotation.h"

#include <algorithm>
#include <cstddef>
#include <utility>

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

constexpr std::array kPartMembers = {&Annotation::explanation, &Annotation::rule, &Annotation::question};

}  // namespace

std::string Related::shown(std::size_t line) const {
  return "Beside line " + std::to_string(line) + ": “" + on_one_line(quote) + "”";
}

std::string& Annotation::words(Part part) { return this->*kPartMembers.at(std::to_underlying(part)); }

std::string Annotation::shown(Part part) const {
  if (std::ranges::count(withheld, part) == 0) return this->*kPartMembers.at(std::to_underlying(part));
  return "[The " + std::string(name_of(part)) + " is withheld: it may have offered wording.]";
}

std::string Annotation::message() const {
  const std::string title = std::ranges::count(withheld, Part::Rule) > 0 ? shown(Part::Rule) : "";
  return on_one_line(shown(Part::Explanation) + ' ' + shown(Part::Question) + ' ' + title);
}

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
