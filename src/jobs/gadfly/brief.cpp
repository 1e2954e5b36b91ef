#include "jobs/gadfly/brief.h"

#include <cstddef>
#include <map>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/front_matter.h"
#include "infra/config/config.h"
#include "infra/config/yaml.h"
#include "jobs/gadfly/annotation.h"

namespace stet::gadfly {
namespace {

using BriefEntries = std::map<std::string, std::string>;

/// Those under `gadfly:` win, since a site's generator may have its own use for the others.
void add_yaml_entries(const config::Node& map, BriefEntries& entries) {
  for (const config::Node& entry : map.children) {
    std::vector<std::string> items;
    items.reserve(entry.children.size());
    for (const config::Node& item : entry.children) items.push_back(item.text);
    entries[to_lower(entry.key)] = entry.kind == config::Node::Kind::List ? join(items, ", ") : entry.text;
  }
  for (const config::Node& entry : map.children) {
    if (entry.key == "gadfly") add_yaml_entries(entry, entries);
  }
}

/// TOML's `genre = "paper"`, or a field in a document's header: `:genre: paper`, `#+GENRE: paper`, `% genre: paper`.
void add_line_entries(std::string_view head, bool is_toml, BriefEntries& entries) {
  static const Regex kToml(R"((*ANYCRLF)(?mi)^(?:gadfly\.)?(genre|audience|purpose) *= *["'](.*)["'])");
  static const Regex kField(R"((*ANYCRLF)(?mi)^(?::|#\+|% *|// *)(genre|audience|purpose): +(.*))");
  for (const RegexMatch& match : (is_toml ? kToml : kField).search_all(head)) entries[to_lower(match[1])] = match[2];
}

BriefEntries entries_in(std::string_view text, std::vector<std::string>& notices) {
  constexpr std::size_t kLongestHeader = 1000;
  const std::size_t end = outline::front_matter_end(text);
  const std::string head = end > 0 ? std::string(text.substr(0, end)) : shortened(text, kLongestHeader);
  const std::string lower = to_lower(head);
  BriefEntries entries;
  if (!lower.contains("genre") && !lower.contains("audience") && !lower.contains("purpose")) return entries;
  if (end == 0 || head.starts_with('+')) {
    add_line_entries(head, end > 0, entries);
    return entries;
  }
  const std::string_view body = trim_end(head).substr(0, trim_end(head).size() - 3);
  if (const auto map = config::parse_yaml(config::tidy_yaml(body, 2), "front matter")) {
    add_yaml_entries(*map, entries);
  } else {
    notices.push_back("its genre, audience and purpose were not read: " + map.error().message);
  }
  return entries;
}

}  // namespace

Brief brief_for(Brief asked, std::string_view text, const config::Gadfly& settings, std::vector<std::string>& notices) {
  BriefEntries entries = entries_in(text, notices);
  const auto settle = [&](std::string& value, const char* key, const std::string& configured) {
    if (is_blank(value)) value = is_blank(entries[key]) ? configured : entries[key];
    value = on_one_line(value);
  };
  settle(asked.genre, "genre", settings.genre);
  settle(asked.audience, "audience", settings.audience);
  settle(asked.purpose, "purpose", settings.purpose);
  return asked;
}

}  // namespace stet::gadfly
