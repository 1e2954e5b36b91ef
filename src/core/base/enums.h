// The names of an enum's values, as JSON, config and people have them.
//
//   enum class Stop { Done, TooLong };
//   BOOST_DESCRIBE_ENUM(Stop, Done, TooLong)
//
// gives "done" and "too_long". An enum with other names has `spellings_of(E)` beside it instead: an array, by value.
#pragma once
#include <array>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

namespace stet {
namespace enums {

template <class Enumerator>
inline constexpr auto kSnakeCase = [] {
  constexpr std::string_view kName = Enumerator::name;
  std::array<char, 2 * kName.size()> snake{};
  std::size_t size = 0;
  for (const char c : kName) {
    const bool starts_word = c >= 'A' && c <= 'Z';
    if (starts_word && size > 0) snake.at(size++) = '_';
    snake.at(size++) = starts_word ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return snake;
}();

template <template <class...> class List, class... Each>
constexpr auto snake_cased(List<Each...> /*described*/) {
  std::array<std::string_view, sizeof...(Each)> names;
  // An enumerator that is left out of the description makes a later one run past the end, which does not compile.
  ((names.at(static_cast<std::size_t>(Each::value)) = kSnakeCase<Each>.data()), ...);
  return names;
}

}  // namespace enums

/// By value.
template <class E>
inline constexpr auto kNamesOf = [] {
  if constexpr (requires { spellings_of(E{}); }) {
    return spellings_of(E{});
  } else {
    return enums::snake_cased(boost::describe::describe_enumerators<E>());
  }
}();

template <class E>
  requires std::is_enum_v<E>
[[nodiscard]] constexpr std::string_view name_of(E value) {
  return kNamesOf<E>.at(static_cast<std::size_t>(value));
}

/// The value that has exactly this name.
template <class E>
[[nodiscard]] constexpr std::optional<E> value_named(std::string_view name) {
  for (std::size_t value = 0; value < kNamesOf<E>.size(); ++value) {
    if (kNamesOf<E>[value] == name) return static_cast<E>(value);
  }
  return std::nullopt;
}

}  // namespace stet
