#include "core/patch/sketch/named_place.h"

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"

namespace stet::patch {
namespace {

/// By its label, else by all of its text, else by a part of that.
std::size_t row_named(const LineTree& file, std::string_view name) {
  std::string_view label = name.substr(0, name.find("()"));
  if (!label.contains(' ')) label.remove_prefix(label.rfind('.') + 1);
  std::vector<std::size_t> mentions;
  for (std::size_t row = 0; row < file.size(); ++row) {
    if (file[row].text.contains(label)) mentions.push_back(row);
  }
  const std::function<bool(std::size_t)> tests[] = {
      [&](std::size_t row) {
        return file.nature(row).is_definition() &&
               trim(file.nature(row).label.substr(file.nature(row).label.find_last_of("#)") + 1)) == label;
      },
      [&](std::size_t row) { return file.nature(row).label == label || trim(file[row].text) == name; },
      [&](std::size_t row) { return file[row].text.contains(name); }};
  for (const auto& fits : tests) {
    std::vector<std::size_t> rows = mentions;
    std::erase_if(rows, std::not_fn(fits));
    if (!rows.empty()) return rows.size() == 1 ? rows[0] : kNoRow;
  }
  return kNoRow;
}

}  // namespace

std::size_t class_named(const LineTree& file, const Block& block, const SaidPlace& said) {
  std::size_t first = 0;
  while (first + 1 < block.size() && block.tree().nature(first).leads()) ++first;
  if (!block.tree().nature(first).is_definition() || block.namesakes(first).size() < 2) return kNoRow;
  const auto mentioned = names_in(said.name);
  std::vector<std::size_t> classes;
  for (const std::size_t row : block.namesakes(first)) {
    const std::size_t head = file[row].head;
    if (head != kNoRow && std::ranges::binary_search(mentioned, file.nature(head).label)) classes.push_back(head);
  }
  return classes.size() == 1 ? classes[0] : kNoRow;
}

NamedPlace find_place(const LineTree& file, const Block& block, const SaidPlace& said) {
  using enum SaidPlace::Relation;
  if (said.relation == None || (said.relation == Inside && said.name.empty())) return {};
  if (said.relation == AtEnd) return {file.size(), 0};
  if (said.relation == AtTop || said.relation == AfterImports) {
    std::size_t first = 0;
    while (first < file.size() && file.nature(first).kind != Nature::Kind::Import) ++first;
    std::size_t end = first;
    while (end < file.size() && file.nature(end).kind == Nature::Kind::Import) end = file[end].end;
    const bool joins_them = said.relation == AtTop && block.tree().nature(0).kind == Nature::Kind::Import;
    return first == file.size() || file[first].indent > 0 ? NamedPlace{} : NamedPlace{joins_them ? first : end, 0};
  }
  const std::size_t row = row_named(file, said.name);
  if (row == kNoRow) return {};
  if (said.relation == Before && file[row].closes) return {row, file[row - 1].indent};
  if (said.relation != Inside) return {said.relation == After ? file[row].end : file.lead_of(row), file[row].indent};
  std::size_t member = row + 1;
  while (member < file[row].end && file[member].closes) ++member;
  const std::size_t end = file[row].end;
  if (member == end || !file.nature(row).is_container()) return {};
  return {file[end - 1].closes && file[end - 1].head == row ? end - 1 : end, file[member].indent, row};
}

}  // namespace stet::patch
