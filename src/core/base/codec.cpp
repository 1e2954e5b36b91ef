#include "core/base/codec.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/base/strings.h"

namespace stet {
namespace {

using ShapeKind = Shape::Kind;

template <class Call>
class Visiting final : public ItemVisitor {
 public:
  explicit Visiting(Call call) : call_(std::move(call)) {}
  void operator()(std::string_view key, void* item) override { call_(key, item); }

 private:
  Call call_;
};

bool is_empty_json(const json::value& value) {
  return value.is_null() || value == false || (value.is_number() && value.to_number<double>() == 0) ||
         (value.is_string() && value.get_string().empty()) || (value.is_array() && value.get_array().empty()) ||
         (value.is_object() && value.get_object().empty());
}

json::object fields_to_json(const Shape& shape, const void* object) {
  json::object written(shape.fields.size());
  for (const Field& member : shape.fields) {
    json::value value = to_json(member.shape(), member.in(const_cast<void*>(object)));
    // An optional that holds zero or false must read back as that, and not as nothing.
    const bool is_empty = member.shape().kind == ShapeKind::Optional ? value.is_null() : is_empty_json(value);
    if (member.note.presence != Presence::OmitEmpty || !is_empty) written.emplace(member.key(), std::move(value));
  }
  return written;
}

json::value items_to_json(const Shape& shape, const void* container) {
  json::value written;
  if (shape.kind == ShapeKind::List) written.emplace_array();
  if (shape.kind == ShapeKind::Map) written.emplace_object();
  Visiting write([&](std::string_view key, void* item) {
    json::value& place = shape.kind == ShapeKind::List  ? written.get_array().emplace_back(nullptr)
                         : shape.kind == ShapeKind::Map ? written.get_object()[key]
                                                        : written;
    place = to_json(shape.item(), item);
  });
  shape.each(container, write);
  return written;
}

std::optional<std::int64_t> whole_number_in(const json::value& value) {
  if (value.is_int64()) return value.get_int64();
  if (!value.is_number()) return std::nullopt;
  const auto number = value.to_number<double>();
  if (std::abs(number) > 0x1p62 || std::trunc(number) != number) return std::nullopt;
  return static_cast<std::int64_t>(number);
}

std::string expectation_of(const Shape& shape) {
  switch (shape.kind) {
    case ShapeKind::Boolean:
      return "true or false";
    case ShapeKind::Integer:
      return "a whole number";
    case ShapeKind::Count:
      return "a whole number, 0 or more";
    case ShapeKind::Number:
      return "a number";
    case ShapeKind::Text:
      return "a string";
    case ShapeKind::Choice:
      return "one of " + join(shape.choices, ", ");
    case ShapeKind::AnyJson:
      return "any JSON";
    case ShapeKind::List:
      return shape.item().kind == ShapeKind::Text ? "an array of strings" : "an array";
    case ShapeKind::AnyObject:
    case ShapeKind::Map:
    case ShapeKind::Object:
      return "an object";
    case ShapeKind::Optional:
    case ShapeKind::Stand:
      return expectation_of(shape.item());
  }
  std::unreachable();
}

class Decoder {
 public:
  explicit Decoder(Strictness strictness) : strictness_(strictness) {}

  Result<> read(const Shape& shape, const json::value& value, void* object) {
    if (!fits(shape, value)) return wrong(shape, "");
    switch (shape.kind) {
      case ShapeKind::Boolean:
        *static_cast<bool*>(object) = value.get_bool();
        return {};
      case ShapeKind::Integer:
      case ShapeKind::Count:
        return shape.set(object, *whole_number_in(value)) ? Result<>() : wrong(shape, "");
      case ShapeKind::Number:
        *static_cast<double*>(object) = value.to_number<double>();
        return {};
      case ShapeKind::Text:
        *static_cast<std::string*>(object) = value.get_string();
        return {};
      case ShapeKind::Choice:
        shape.set(object, *choice_in(shape, value));
        return {};
      case ShapeKind::AnyJson:
        *static_cast<json::value*>(object) = value;
        return {};
      case ShapeKind::AnyObject:
        *static_cast<json::object*>(object) = value.get_object();
        return {};
      case ShapeKind::Object:
        return read_fields(shape, value, object);
      case ShapeKind::Optional:
      case ShapeKind::List:
      case ShapeKind::Map:
      case ShapeKind::Stand:
        return read_items(shape, value, object);
    }
    std::unreachable();
  }

 private:
  [[nodiscard]] std::optional<std::int64_t> choice_in(const Shape& shape, const json::value& value) const {
    const auto number = strictness_ == Strictness::Lenient ? whole_number_in(value) : std::nullopt;
    for (std::int64_t each = 0; each < std::ssize(shape.choices); ++each) {
      if (number == each || (value.is_string() && std::string_view(value.get_string()) == shape.choices[each])) {
        return each;
      }
    }
    return std::nullopt;
  }

  /// Whether the value is of the right type, whatever is inside it.
  [[nodiscard]] bool fits(const Shape& shape, const json::value& value) const {
    switch (shape.kind) {
      case ShapeKind::Boolean:
        return value.is_bool();
      case ShapeKind::Integer:
        return whole_number_in(value).has_value();
      case ShapeKind::Count:
        return whole_number_in(value).value_or(-1) >= 0;
      case ShapeKind::Number:
        return value.is_number();
      case ShapeKind::Text:
        return value.is_string();
      case ShapeKind::Choice:
        return choice_in(shape, value).has_value();
      case ShapeKind::AnyJson:
        return true;
      case ShapeKind::List:
        return value.is_array();
      case ShapeKind::AnyObject:
      case ShapeKind::Map:
      case ShapeKind::Object:
        return value.is_object();
      case ShapeKind::Optional:
        return value.is_null() || fits(shape.item(), value);
      case ShapeKind::Stand:
        return fits(shape.item(), value);
    }
    std::unreachable();
  }

  Result<> read_fields(const Shape& shape, const json::value& value, void* object) {
    if (strictness_ == Strictness::Closed) STET_TRY(refuse_unknown_fields(shape, value.get_object()));
    const std::size_t outer = path_.size();
    for (const Field& member : shape.fields) {
      const std::string key = member.key();
      path_.append(outer == 0 ? "" : ".").append(key);
      if (const json::value& given = field(value, key); !given.is_null()) {
        STET_TRY(read(member.shape(), given, member.in(object)));
      } else if (member.note.presence == Presence::Required) {
        STET_TRY(wrong(member.shape(), "is missing, and "));
      }
      path_.resize(outer);
    }
    return {};
  }

  Result<> refuse_unknown_fields(const Shape& shape, const json::object& given) const {
    std::vector<std::string> keys(shape.fields.size());
    std::ranges::transform(shape.fields, keys.begin(), &Field::key);
    for (const auto& entry : given) {
      if (std::ranges::count(keys, std::string_view(entry.key())) > 0) continue;
      return fail(
          ErrorKind::Usage,
          fmt::format("there is no field `{}{}{}`", path_, path_.empty() ? "" : ".", shortened(entry.key(), 60)),
          keys.empty() ? "It takes none." : fmt::format("The fields are {}.", join(keys, ", ")));
    }
    return {};
  }

  Result<> read_items(const Shape& shape, const json::value& value, void* container) {
    shape.clear(container);
    const std::size_t outer = path_.size();
    const auto add = [&](std::string_view key, const std::string& step, const json::value& item) {
      path_.resize(outer);
      path_ += step;
      if (!fits(shape.item(), item)) return wrong(shape.item(), "");
      Result<> outcome;
      Visiting fill([&](std::string_view, void* place) { outcome = read(shape.item(), item, place); });
      shape.add(container, key, fill);
      return outcome;
    };
    if (shape.kind == ShapeKind::List) {
      std::size_t index = 0;
      for (const json::value& item : value.get_array()) STET_TRY(add({}, "[" + std::to_string(index++) + "]", item));
    } else if (shape.kind == ShapeKind::Map) {
      for (const auto& entry : value.get_object()) {
        STET_TRY(add(entry.key(), "." + shortened(entry.key(), 60), entry.value()));
      }
    } else if (!value.is_null()) {
      STET_TRY(add({}, "", value));
    }
    path_.resize(outer);
    return {};
  }

  [[nodiscard]] Result<> wrong(const Shape& shape, std::string_view absence) const {
    if (strictness_ == Strictness::Lenient) return {};
    const std::string subject = path_.empty() ? "it" : fmt::format("the field `{}`", path_);
    return fail(ErrorKind::Usage, fmt::format("{} {}must be {}", subject, absence, expectation_of(shape)));
  }

  Strictness strictness_;
  std::string path_;  ///< Of the value being read.
};

}  // namespace

json::value to_json(const Shape& shape, const void* object) {
  switch (shape.kind) {
    case ShapeKind::Boolean:
      return *static_cast<const bool*>(object);
    case ShapeKind::Integer:
    case ShapeKind::Count:
      return shape.get(object);
    case ShapeKind::Number:
      return *static_cast<const double*>(object);
    case ShapeKind::Text:
      return json::string(*static_cast<const std::string*>(object));
    case ShapeKind::Choice:
      return json::string(shape.choices[shape.get(object)]);
    case ShapeKind::AnyJson:
      return *static_cast<const json::value*>(object);
    case ShapeKind::AnyObject:
      return *static_cast<const json::object*>(object);
    case ShapeKind::Object:
      return fields_to_json(shape, object);
    case ShapeKind::Optional:
    case ShapeKind::List:
    case ShapeKind::Map:
    case ShapeKind::Stand:
      return items_to_json(shape, object);
  }
  std::unreachable();
}

Result<> from_json(const Shape& shape, const json::value& value, void* object, Strictness strictness) {
  return Decoder(strictness).read(shape, value, object);
}

}  // namespace stet
