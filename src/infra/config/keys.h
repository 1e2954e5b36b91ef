// The table of keys. To add a setting, add a field to Config, a line to keys.cpp and a row to docs/configuration.md.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "infra/config/config.h"

namespace stet::config {

/// What a workspace's own stet.yaml may do to a key.
enum class Trust {
  Open,     ///< Set it.
  Inside,   ///< Set it to paths inside the workspace.
  Lower,    ///< Lower it or switch it off, since more would cost more.
  On,       ///< Switch it on, since it is a safeguard.
  Trusted,  ///< Nothing: it decides where text goes, what runs, or what that costs.
};

/// A number from 0 to 1.
struct Fraction {
  double* value;
};

/// Where a value goes. Its type decides how the text is read. The first stands for an item of a list of maps.
using Slot = std::variant<std::monostate, bool*, std::optional<bool>*, std::size_t*, std::optional<std::size_t>*,
                          double*, std::optional<double>*, Fraction, Duration*, std::string*, Strings*, TemplateText*,
                          std::optional<Api>*, Headers*>;

struct Key {
  /// "merge.weights.agreement". `*` is a name that the user picks, and `[]` an item of a list.
  std::string_view path;
  Trust trust;
  /// Makes the slot if need be. `name` is what `*` stood for.
  Slot (*slot)(Config& config, const std::string& name);
  std::string_view choices = {};                 ///< The allowed values, with spaces between; empty for any.
  std::span<const std::string_view> names = {};  ///< What `*` may stand for; empty for any name.
  bool refuses_zero = false;                     ///< For a count at which the job would do nothing, and not say why.
  bool holds_globs = false;  ///< Then "a, b" is a list that lacks its brackets, and would match nothing.
};

[[nodiscard]] std::span<const Key> all_keys();

}  // namespace stet::config
