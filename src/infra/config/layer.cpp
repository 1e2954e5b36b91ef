#include "infra/config/layer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>

#include "core/base/strings.h"
#include "core/base/template.h"
#include "infra/config/values.h"

namespace stet::config {
namespace {

/// A point in the tree of keys.
struct Place {
  std::string pattern;  ///< As in Key::path.
  std::string shown;    ///< With the user's names in it.
  std::string name;     ///< What `*` stood for.

  [[nodiscard]] Place below(std::string_view part, std::string_view written) const {
    const std::string_view dot = pattern.empty() ? "" : ".";
    return {fmt::format("{}{}{}", pattern, dot, part),
            part == "[]" ? shown : fmt::format("{}{}{}", shown, dot, written),
            part == "*" ? std::string(written) : name};
  }
};

const Key* key_at(std::string_view pattern) {
  const auto keys = all_keys();
  const auto found = std::ranges::find(keys, pattern, &Key::path);
  return found == keys.end() ? nullptr : &*found;
}

Strings parts_below(const std::string& pattern) {
  const std::string prefix = pattern.empty() ? "" : pattern + ".";
  Strings parts;
  for (const Key& key : all_keys()) {
    if (!key.path.starts_with(prefix)) continue;
    const std::string_view rest = key.path.substr(prefix.size());
    const std::string_view part = rest.substr(0, rest.find('.'));
    if (std::ranges::find(parts, part) == parts.end()) parts.emplace_back(part);
  }
  return parts;
}

/// What the `*` below `pattern` may stand for; empty for any name.
Strings names_below(const std::string& pattern) {
  const Key* key = key_at(pattern + ".*");
  return key == nullptr ? Strings() : Strings(key->names.begin(), key->names.end());
}

/// A near sibling, or else the same key at another level, which is a slip of indentation.
std::string hint_for_unknown_key(const std::string& written, const Strings& siblings) {
  const auto near = nearest_names(written, siblings);
  for (const Key& key : all_keys()) {
    const bool same = loose_name(key.path.substr(key.path.rfind('.') + 1)) == loose_name(written);
    if (!same) continue;
    const std::string path = replace_all(replace_all(key.path, "*", "NAME"), ".[]", "");
    if (near.empty()) return fmt::format("Did you mean {}? Check its indentation.", path);
    return fmt::format("Did you mean {}, or {}?", near.front(), path);
  }
  if (!near.empty()) return fmt::format("Did you mean {}?", near.front());
  return fmt::format("The keys here are {}.", join(siblings, ", "));
}

bool stays_inside(std::string_view path) {
  path = trim(path);
  if (path.starts_with('/') || path.starts_with('~') || path.contains("..")) return false;
  return std::ranges::none_of(split(path, '/'), [](std::string_view part) {
    const std::string lower = to_lower(part);
    return lower == ".git" || lower == ".env" || lower.starts_with(".env.");
  });
}

Result<bool> only_lowers(const Slot& slot, const Node& value) {
  if (auto* const* count = std::get_if<std::size_t*>(&slot)) return STET_TRY(read_count(value.text)) <= **count;
  auto* const* now = std::get_if<bool*>(&slot);
  return !STET_TRY(read_switch(value.text)) || (now != nullptr && **now);
}

class LayerReader {
 public:
  LayerReader(Loaded& loaded, const std::string& file, Origin origin)
      : loaded_(loaded), file_(file), trusted_(origin == Origin::User) {}

  Result<> read_file(const Node& root) {
    if (root.kind != Node::Kind::Null && root.kind != Node::Kind::Map) {
      return mistake(root.line, "expected settings, each written as \"key: value\"");
    }
    STET_TRY(read(root, {}));
    if (!ignored_.empty()) {
      loaded_.warnings.push_back(
          fmt::format("{}: ignored {}, since a workspace cannot choose where text goes, what runs or what it costs. "
                      "`--config {}` trusts "
                      "the file; never do that on a pull request's checkout.",
                      file_, join(ignored_, ", "), kWorkspaceFile));
    }
    return {};
  }

 private:
  [[nodiscard]] std::unexpected<Error> mistake(std::size_t line, std::string_view what, std::string hint = {}) const {
    return fail(ErrorKind::Config, fmt::format("{}:{}: {}", file_, line, what), std::move(hint));
  }

  Result<> read(const Node& node, const Place& place) {
    if (trusted_ && place.pattern == "providers.*" && node.children.empty()) {
      key_at("providers.*.enabled")->slot(loaded_.config, place.name);  // A bare name is enough to ask for it.
    }
    if (node.kind == Node::Kind::Null) return {};
    const Strings parts = parts_below(place.pattern);
    if (parts.empty()) return read_value(*key_at(place.pattern), node, place);
    if (parts.front() != "[]") return read_map(node, place, parts);
    const Place item = place.below("[]", "");
    for (const Node& child : node.kind == Node::Kind::List ? std::span(node.children) : std::span(&node, 1)) {
      if (child.kind == Node::Kind::Null) continue;
      key_at(item.pattern)->slot(loaded_.config, place.name);
      STET_TRY(read(child, item));
    }
    return {};
  }

  Result<> read_map(const Node& map, const Place& place, const Strings& parts) {
    const bool named = parts.front() == "*";
    if (map.kind != Node::Kind::Map) {
      return mistake(map.line, fmt::format("{} must hold keys, each on an indented line", place.shown),
                     named ? "" : fmt::format("Its keys are {}.", join(parts, ", ")));
    }
    const Strings known = named ? names_below(place.pattern) : parts;
    std::map<std::string, std::size_t> lines;
    for (const Node& entry : map.children) {
      const std::string written(trim(entry.key));
      Result<std::string> name = place.pattern == "providers" ? to_lower(written) : written;
      if (!known.empty()) name = read_choice(written, join(known, " "));
      if (!name) {
        STET_TRY(unknown(entry, place, hint_for_unknown_key(written, known)));
        continue;
      }
      const Place below = place.below(named ? "*" : *name, *name);
      if (!entry.inherited && !lines.emplace(below.shown, entry.key_line).second) {
        return mistake(entry.key_line,
                       fmt::format("duplicate key {}, first set on line {}", below.shown, lines[below.shown]),
                       "Keep one of the two.");
      }
      STET_TRY(read(entry, below));
    }
    return {};
  }

  /// In a trusted file it is an error, because a mistyped baseUrl would send text to the default host.
  Result<> unknown(const Node& entry, const Place& place, const std::string& hint) {
    // With its colon mistyped, a key runs on into its value, which may be a secret.
    const std::size_t end = entry.key.find_first_of(":= ");
    const std::string name = end == std::string::npos ? entry.key : entry.key.substr(0, end + 1) + "…";
    const auto error = mistake(entry.key_line, "unknown key " + shortened(place.below("", name).shown, 80), hint);
    if (trusted_) return error;
    loaded_.warnings.push_back(fmt::format("{} is ignored. {}", error.error().message, hint));
    return {};
  }

  Result<> read_value(const Key& key, const Node& written, const Place& place) {
    const auto done = set_value(key, written, place);
    if (!done) return mistake(written.key_line, place.shown + " " + done.error().message, done.error().hint);
    if (!*done && key.trust == Trust::On) {
      loaded_.warnings.push_back(fmt::format("{}: ignored {} (line {}), since a workspace may turn it on, but not off.",
                                             file_, place.shown, written.key_line));
      return {};
    }
    if (!*done) {
      ignored_.push_back(fmt::format("{} (line {})", shortened(place.shown, 80), written.key_line));
      return {};
    }
    const Slot slot = key.slot(loaded_.config, place.name);
    auto* const* source = std::get_if<TemplateText*>(&slot);
    return source != nullptr ? check_template({(*source)->text, file_, (*source)->first_line}) : Result<>();
  }

  /// False if this file may not set it so.
  Result<bool> set_value(const Key& key, Node value, const Place& place) {
    if (!trusted_ && key.trust == Trust::Trusted) return false;
    const auto scalars = value.kind == Node::Kind::Scalar ? std::span(&value, 1) : std::span(value.children);
    if (key.trust == Trust::Inside) {
      for (Node& path : scalars) std::ranges::replace(path.text, '\\', '/');
      if (!trusted_ && !std::ranges::all_of(scalars, stays_inside, &Node::text)) return false;
    }
    const Slot slot = key.slot(loaded_.config, place.name);
    if (!trusted_ && key.trust == Trust::Lower && !STET_TRY(only_lowers(slot, value))) return false;
    if (!trusted_ && key.trust == Trust::On && *std::get<bool*>(slot) && !STET_TRY(read_switch(value.text)))
      return false;
    if (trusted_ && !std::holds_alternative<TemplateText*>(slot)) {
      for (Node& scalar : scalars) {
        auto expanded = expand_variables(scalar.text);
        if (!expanded && place.pattern.starts_with("providers.")) {
          note_problem(place, place.shown + " " + expanded.error().message);
          return true;
        }
        scalar.text = STET_TRY(std::move(expanded));
      }
    }
    STET_TRY(assign(key, slot, value, file_));
    if (place.pattern.starts_with("providers.") && key.trust == Trust::Trusted) note_problem(place, {});
    return true;
  }

  /// One provider's unset variable must not stop the others, so it fails only when called. An empty `problem` mends
  /// this key alone: a provider whose baseUrl is still unknown must not fall back on its maker's.
  void note_problem(const Place& place, std::string problem) {
    auto& problems = loaded_.unexpanded[place.name];
    problems.erase(place.shown);
    if (!problem.empty()) problems.emplace(place.shown, std::move(problem));
    Provider& provider = *std::ranges::find(loaded_.config.providers, place.name, &Provider::name);
    provider.problem = problems.empty() ? "" : problems.begin()->second;
  }

  Loaded& loaded_;
  const std::string& file_;
  bool trusted_;
  Strings ignored_;
};

std::size_t count_nodes(const Node& node) {
  std::size_t count = 1;
  for (const Node& child : node.children) count += count_nodes(child);
  return count;
}

/// Where tabs and spaces are mixed, the width that its author saw is the one at which every key is in its place. Too
/// wide a tab may also fold a line into the value above it, so the reading with the most values wins.
std::size_t tab_width_of(std::string_view text, const std::string& file, Origin origin) {
  std::size_t best = 4;
  if (!text.contains('\t')) return best;
  std::pair<std::size_t, std::size_t> best_rank;
  for (const std::size_t width : {4, 2, 8}) {
    const auto root = parse_yaml(tidy_yaml(text, width), file);
    Loaded trial;
    if (!root || !LayerReader(trial, file, origin).read_file(*root)) continue;
    const std::pair rank(SIZE_MAX - trial.warnings.size(), count_nodes(*root));
    if (rank <= best_rank) continue;
    best = width;
    best_rank = rank;
  }
  return best;
}

}  // namespace

Result<> apply_layer(Loaded& loaded, std::string_view text, const std::string& file, Origin origin) {
  if (is_blank(text)) return {};
  const Node root = STET_TRY(parse_yaml(tidy_yaml(text, tab_width_of(text, file, origin)), file));
  return LayerReader(loaded, file, origin).read_file(root);
}

}  // namespace stet::config
