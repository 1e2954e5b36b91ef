// What a type looks like as JSON. It is derived from the type's Boost.Describe entry, and codec.h reads and writes by
// it.
//
//   struct Search {
//     std::string query;
//     std::size_t most_hits = 10;
//     static constexpr auto kFields = std::to_array<FieldNote>({{"query", "Words or a name", Presence::Required}});
//   };
//   BOOST_DESCRIBE_STRUCT(Search, (), (query, most_hits))
//
// is {"query": "…", "mostHits": 10}. A member that is not described is neither written nor read. Only these small
// tables are made for each type; the code that walks them is compiled once.
#pragma once
#include <algorithm>
#include <array>
#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <boost/json/fwd.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "core/base/enums.h"

namespace stet {

enum class Presence {
  Usual,      ///< Always written. When absent or null, the member keeps its default.
  Required,   ///< Always written, and an error when absent or null.
  OmitEmpty,  ///< Left out when it is false, zero or empty; an optional, only when it holds nothing.
};

/// What a member's name and type do not say. A struct lists these in `kFields`, for its inherited members too.
struct FieldNote {
  std::string_view member;
  std::string_view description;
  Presence presence = Presence::Usual;
  std::string_view key;  ///< By default the member's name in camelCase, less a final underscore.
};

struct Shape;
/// A function, so that a type may hold itself.
using ShapeRef = const Shape& (*)();

struct Field {
  FieldNote note;
  ShapeRef shape = nullptr;
  void* (*in)(void* object) = nullptr;
  [[nodiscard]] std::string key() const;
};

/// Called with each item of a container. `key` is empty except in a Map.
struct ItemVisitor {
  virtual void operator()(std::string_view key, void* item) = 0;

 protected:
  ~ItemVisitor() = default;
};

struct Shape {
  enum class Kind {
    Boolean,
    Integer,
    Count,  ///< An integer that is never negative.
    Number,
    Text,
    Choice,     ///< An enum, by the names of its values.
    AnyJson,    ///< json::value.
    AnyObject,  ///< json::object.
    Optional,
    List,
    Map,
    Object,
    Stand,  ///< A class that has a plain stand-in: see StandIn.
  };
  Kind kind = Kind::Object;
  const std::type_info* type = nullptr;

  // Integer, Count and Choice. `set` gives false if the type cannot hold the number.
  std::int64_t (*get)(const void*) = nullptr;
  bool (*set)(void*, std::int64_t) = nullptr;
  std::span<const std::string_view> choices;  ///< By value.

  // Optional, List, Map and Stand. `add` has `fill` fill a new item.
  ShapeRef item = nullptr;
  void (*each)(const void*, ItemVisitor&) = nullptr;
  void (*clear)(void*) = nullptr;
  void (*add)(void*, std::string_view key, ItemVisitor& fill) = nullptr;

  std::span<const Field> fields;  ///< Object.
};

/// Specialise it to keep a class as a plainer `Type`, with `static Type of(const T&)` and `static T back(Type)`.
template <class T>
struct StandIn;

template <class T>
const Shape& shape_of();

namespace shapes {

template <class T, auto Member>
void* member_in(void* object) {
  return &(static_cast<T*>(object)->*Member);
}

template <class T, template <class...> class List, class... Each>
constexpr auto fields(List<Each...> /*described*/) {
  std::array<Field, sizeof...(Each)> all{
      Field{{.member = Each::name},
            shape_of<std::remove_cvref_t<decltype(std::declval<T>().*Each::pointer)>>,
            member_in<T, Each::pointer>}...};
  if constexpr (requires { T::kFields; }) {
    for (const FieldNote& note : T::kFields) {
      std::size_t index = 0;
      // A note on no described member runs past the end, and so does not compile.
      while (all.at(index).note.member != note.member) ++index;
      all[index].note = note;
    }
  }
  return all;
}

template <class T>
inline constexpr auto kFieldsOf =
    fields<T>(boost::describe::describe_members<T, boost::describe::mod_public | boost::describe::mod_inherited>());

template <class T>
constexpr Shape whole_number(Shape::Kind kind) {
  Shape shape{.kind = kind, .type = &typeid(T)};
  shape.get = [](const void* number) { return static_cast<std::int64_t>(*static_cast<const T*>(number)); };
  shape.set = [](void* number, std::int64_t value) {
    if constexpr (!std::is_enum_v<T>) {
      if (!std::in_range<T>(value)) return false;
    }
    *static_cast<T*>(number) = static_cast<T>(value);
    return true;
  };
  if constexpr (std::is_enum_v<T>) shape.choices = kNamesOf<T>;
  return shape;
}

template <class T, class Item>
constexpr Shape container(Shape::Kind kind) {
  constexpr bool kIsStand = requires { typename StandIn<T>::Type; };
  constexpr bool kIsOptional = std::same_as<T, std::optional<Item>>;
  constexpr bool kIsMap = requires { typename T::mapped_type; };
  Shape shape{.kind = kind, .type = &typeid(T), .item = shape_of<Item>};
  shape.each = [](const void* erased, ItemVisitor& visit) {
    const T& all = *static_cast<const T*>(erased);
    if constexpr (kIsStand) {
      Item item = StandIn<T>::of(all);
      visit({}, &item);
    } else if constexpr (kIsOptional) {
      if (all) visit({}, const_cast<Item*>(&*all));
    } else if constexpr (kIsMap) {
      for (const auto& entry : all) visit(entry.first, const_cast<Item*>(&entry.second));
    } else {
      for (const Item& item : all) visit({}, const_cast<Item*>(&item));
    }
  };
  shape.clear = [](void* erased) { *static_cast<T*>(erased) = T(); };
  shape.add = [](void* erased, std::string_view key, ItemVisitor& fill) {
    T& all = *static_cast<T*>(erased);
    Item item{};
    fill(key, &item);
    if constexpr (kIsStand) {
      all = StandIn<T>::back(std::move(item));
    } else if constexpr (kIsOptional) {
      all.emplace(std::move(item));
    } else if constexpr (kIsMap) {
      all[std::string(key)] = std::move(item);
    } else if constexpr (requires { all.push_back(std::move(item)); }) {
      all.push_back(std::move(item));
    } else {
      all.insert(std::move(item));
    }
  };
  return shape;
}

template <class T>
constexpr Shape derive() {
  using enum Shape::Kind;
  if constexpr (requires { typename StandIn<T>::Type; }) {
    return container<T, typename StandIn<T>::Type>(Stand);
  } else if constexpr (std::same_as<T, bool>) {
    return {Boolean};
  } else if constexpr (std::is_enum_v<T>) {
    return whole_number<T>(Choice);
  } else if constexpr (std::integral<T>) {
    return whole_number<T>(std::is_signed_v<T> ? Integer : Count);
  } else if constexpr (std::same_as<T, double>) {
    return {Number};
  } else if constexpr (std::same_as<T, std::string>) {
    return {Text};
  } else if constexpr (std::same_as<T, boost::json::value>) {
    return {AnyJson};
  } else if constexpr (std::same_as<T, boost::json::object>) {
    return {AnyObject};
  } else if constexpr (requires { typename T::mapped_type; }) {
    return container<T, typename T::mapped_type>(Map);
  } else if constexpr (requires(T one) { one.has_value(); }) {
    return container<T, typename T::value_type>(Optional);
  } else if constexpr (requires { typename T::allocator_type; }) {
    return container<T, typename T::value_type>(List);
  } else {
    static_assert(boost::describe::has_describe_members<T>::value, "describe it with BOOST_DESCRIBE_STRUCT");
    return {.kind = Object, .type = &typeid(T), .fields = kFieldsOf<T>};
  }
}

}  // namespace shapes

template <class T>
const Shape& shape_of() {
  static constexpr Shape kShape = shapes::derive<T>();
  return kShape;
}

}  // namespace stet
