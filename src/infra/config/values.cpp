#include "infra/config/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/strings.h"
#include "infra/system/environment.h"

namespace stet::config {
namespace {

std::unexpected<Error> must_be(std::string_view wanted, std::string_view text) {
  return fail(ErrorKind::Config, fmt::format("must be {}, not \"{}\"", wanted, shortened(text, 40)));
}

std::optional<double> parse_decimal(std::string_view text) {
  std::string plain(trim(text));
  // A comma before exactly three digits may part thousands, so it is no decimal comma.
  const std::size_t comma = plain.find(',');
  if (comma != std::string::npos && (plain.size() - comma != 4 || plain.starts_with("0,"))) plain[comma] = '.';
  double number = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (error != std::errc{} || end != plain.data() + plain.size() || !std::isfinite(number) || number < 0) return {};
  return number;
}

Result<double> read_number(std::string_view text) {
  if (const auto number = parse_decimal(text.starts_with('$') ? text.substr(1) : text)) return *number;
  return must_be("a number, 0 or more", text);
}

Result<double> read_fraction(std::string_view text) {
  const bool percent = text.ends_with('%');
  const auto number = parse_decimal(percent ? text.substr(0, text.size() - 1) : text);
  if (!number || *number > (percent ? 100 : 1)) return must_be("a number from 0 to 1", text);
  return percent ? *number / 100 : *number;
}

std::optional<double> milliseconds_in(std::string_view unit) {
  if (unit == "ms") return 1;
  if (read_choice(unit, "s sec secs second seconds") || unit.empty()) return 1000;
  if (read_choice(unit, "m min mins minute minutes")) return 60'000;
  if (read_choice(unit, "h hour hours")) return 3'600'000;
  return {};
}

Result<Duration> read_duration(std::string_view text) {
  constexpr double kWeekMs = 7 * 24 * 3'600'000.0;
  const std::string lower = to_lower(text);
  double total = 0;
  for (std::string_view rest = lower; !rest.empty();) {
    const std::size_t unit_at = std::min(rest.find_first_not_of("0123456789.,"), rest.size());
    const std::size_t next = std::min(rest.find_first_of("0123456789", unit_at), rest.size());
    const auto number = parse_decimal(rest.substr(0, unit_at));
    const auto unit = milliseconds_in(trim(rest.substr(unit_at, next - unit_at)));
    if (!number || !unit) return must_be("a time such as 30s or 2m", text);
    total += *number * *unit;
    rest.remove_prefix(next);
  }
  if (total < 1 || total > kWeekMs) return must_be("a time from 1ms to 168h", text);
  return Duration(std::llround(total));
}

Api api_named(std::string_view name) {
  for (const Api api : {Api::Anthropic, Api::OpenAiResponses, Api::Gemini, Api::Ollama}) {
    if (name_of(api) == name) return api;
  }
  return Api::OpenAiChat;
}

Result<std::string> read_scalar(const Node& value, std::string_view choices) {
  if (value.kind != Node::Kind::Scalar) return fail(ErrorKind::Config, "must be a single value");
  if (choices.empty()) return std::string(trim(value.text));
  return read_choice(value.text, choices);
}

/// A single value is a list of one.
Result<Strings> read_list(const Node& value, std::string_view choices) {
  if (value.kind == Node::Kind::Scalar) return Strings{STET_TRY(read_scalar(value, choices))};
  Strings items;
  for (const Node& item : value.children) {
    if (value.kind == Node::Kind::Map || !item.children.empty()) {
      return fail(ErrorKind::Config, "must be a list of single values", "Quote an item that holds \": \".");
    }
    if (item.kind != Node::Kind::Null) items.push_back(STET_TRY(read_scalar(item, choices)));
  }
  return items;
}

struct ScalarWriter {
  const std::string& text;

  template <class Target, class T>
  static Result<> store(Target* target, const Result<T>& value) {
    if (!value) return std::unexpected(value.error());
    *target = *value;
    return {};
  }
  Result<> operator()(bool* target) const { return store(target, read_switch(text)); }
  Result<> operator()(std::optional<bool>* target) const { return store(target, read_switch(text)); }
  Result<> operator()(std::size_t* target) const { return store(target, read_count(text)); }
  Result<> operator()(std::optional<std::size_t>* target) const { return store(target, read_count(text)); }
  Result<> operator()(double* target) const { return store(target, read_number(text)); }
  Result<> operator()(std::optional<double>* target) const { return store(target, read_number(text)); }
  Result<> operator()(Fraction target) const { return store(target.value, read_fraction(text)); }
  Result<> operator()(Duration* target) const { return store(target, read_duration(text)); }
  Result<> operator()(std::string* target) const { return store(target, Result<std::string>(text)); }
  Result<> operator()(std::optional<Api>* target) const { return store(target, Result<Api>(api_named(text))); }
  Result<> operator()(auto) const { return {}; }
};

/// No error quotes what was written, which may be a secret.
Result<> set_header(Headers& headers, std::string_view name, std::string_view value) {
  const auto fits_name = [](char c) { return is_alnum(c) || c == '-' || c == '_' || c == '.'; };
  name = trim(name);
  if (name.empty() || !std::ranges::all_of(name, fits_name)) {
    return fail(ErrorKind::Config, "must hold headers, each written as \"name: value\"",
                "A name has only letters, digits and dashes.");
  }
  headers[to_lower(name)] = trim(value);
  return {};
}

Result<> read_headers(Headers& headers, const Node& value) {
  if (value.kind == Node::Kind::Scalar) return read_header_lines(headers, value.text);
  for (const Node& entry : value.children) {
    STET_TRY(set_header(headers, entry.children.empty() ? entry.key : "", entry.text));
  }
  return {};
}

}  // namespace

Result<> read_header_lines(Headers& headers, std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    if (is_blank(line)) continue;
    const std::size_t colon = line.find(':');
    STET_TRY(set_header(headers, line.substr(0, line.contains(':') ? colon : 0), line.substr(colon + 1)));
  }
  return {};
}

std::string loose_name(std::string_view name) {
  std::string loose = to_lower(name);
  std::erase_if(loose, [](char c) { return c == '_' || c == '-' || is_space(c); });
  return loose;
}

Result<std::string> read_choice(std::string_view text, std::string_view choices) {
  const auto all = split(choices, ' ');
  const std::string loose = loose_name(text);
  for (const std::string_view choice : all) {
    if (loose_name(choice) == loose) return std::string(choice);
  }
  return must_be("one of " + join(all, ", "), text);
}

Result<bool> read_switch(std::string_view text) {
  if (read_choice(text, "true t yes y on 1")) return true;
  if (read_choice(text, "false f no n off 0")) return false;
  return must_be("true or false", text);
}

Result<std::size_t> read_count(std::string_view text) {
  constexpr std::size_t kLargest = 1'000'000'000;
  std::string digits = to_lower(trim(text));
  if (digits.ends_with(".0")) digits.resize(digits.size() - 2);
  if (digits.size() > 1 && digits.ends_with('k')) digits.replace(digits.size() - 1, 1, "000");
  for (std::size_t group = 4; group < digits.size() && std::string_view(",_ ").contains(digits[digits.size() - group]);
       group += 3) {
    digits.erase(digits.size() - group, 1);
  }
  const auto count = parse_count(digits);
  if (!count || *count > kLargest) return must_be("a whole number from 0 to a billion", text);
  return *count;
}

Result<> assign(const Key& key, const Slot& slot, const Node& value, std::string_view file) {
  if (auto* const* list = std::get_if<Strings*>(&slot)) {
    if (key.holds_globs && value.text.contains(", ") && !value.text.contains('{')) {
      return fail(ErrorKind::Config, "needs brackets around several globs",
                  fmt::format("Write [{}].", shortened(value.text, 80)));
    }
    **list = STET_TRY(read_list(value, key.choices));
    return {};
  }
  if (auto* const* headers = std::get_if<Headers*>(&slot)) return read_headers(**headers, value);
  const std::string text = STET_TRY(read_scalar(value, key.choices));
  if (key.refuses_zero && STET_TRY(read_count(text)) == 0) return must_be("1 or more", text);
  if (auto* const* source = std::get_if<TemplateText*>(&slot)) {
    const bool block = value.line == value.key_line && value.text.ends_with('\n');
    **source = {value.text, std::string(file), value.line + (block ? 1 : 0)};
    return {};
  }
  return std::visit(ScalarWriter{text}, slot);
}

Result<std::string> expand_variables(std::string_view text) {
  std::string expanded;
  for (std::size_t start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
    const std::size_t end = text.find('}', start);
    if (end == std::string_view::npos) break;
    const std::string_view inside = text.substr(start + 2, end - start - 2);
    const std::size_t fallback = inside.find(":-");
    const std::string name(trim(inside.substr(0, fallback)));
    const auto value = environment_variable(name);
    if (!value && fallback == std::string_view::npos) {
      return fail(ErrorKind::Config, fmt::format("uses {}, which is not set", name), fmt::format("Set {}.", name));
    }
    expanded.append(text.substr(0, start)).append(value ? *value : inside.substr(fallback + 2));
    text.remove_prefix(end + 1);
  }
  return expanded.append(text);
}

}  // namespace stet::config
