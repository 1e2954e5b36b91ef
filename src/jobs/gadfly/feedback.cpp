#include "jobs/gadfly/feedback.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "infra/config/config.h"
#include "jobs/gadfly/critic/catalogue.h"
#include "jobs/gadfly/memory.h"
#include "jobs/gadfly/ranges.h"

namespace stet::gadfly {
namespace {

Result<> count_dismissal(const Memory& memory, const std::string& rule_id, std::int64_t change) {
  Tallies more;
  more.rules[rule_id].dismissed = change;
  return memory.add(more);
}

}  // namespace

Result<Dismissal> dismiss(const Services& services, std::string_view annotation_id) {
  const Memory memory = STET_TRY(Memory::open(services));
  if (const auto shown = STET_TRY(memory.find_shown(annotation_id))) return dismiss(services, *shown);
  const auto earlier = STET_TRY(memory.dismissals());
  const auto again = std::ranges::find(earlier, annotation_id, &Dismissal::id);
  if (again != earlier.end()) return *again;
  return fail(ErrorKind::NotFound, "no annotation has the id '" + std::string(annotation_id) + "'",
              "Run `stet gadfly FILE` in this workspace to see the current ids.");
}

Result<Dismissal> dismiss(const Services& services, const Dismissal& dismissal) {
  const Memory memory = STET_TRY(Memory::open(services));
  if (STET_TRY(memory.add(dismissal))) STET_TRY(count_dismissal(memory, dismissal.rule_id, 1));
  return dismissal;
}

Result<Dismissal> restore(const Services& services, std::string_view annotation_id) {
  const Memory memory = STET_TRY(Memory::open(services));
  const auto all = STET_TRY(memory.dismissals());
  const auto found = std::ranges::find(all, annotation_id, &Dismissal::id);
  if (found == all.end()) {
    return fail(ErrorKind::NotFound, "no dismissal has the id '" + std::string(annotation_id) + "'",
                "`stet gadfly dismissed` lists them.");
  }
  if (STET_TRY(memory.remove(*found))) STET_TRY(count_dismissal(memory, found->rule_id, -1));
  return *found;
}

Result<std::vector<Dismissal>> dismissals(const Services& services) {
  return STET_TRY(Memory::open(services)).dismissals();
}

Result<> mute(const Services& services, std::string_view rule_id) {
  STET_TRY(STET_TRY(Catalogue::load(services.config.gadfly))->check_name(rule_id));
  return STET_TRY(Memory::open(services)).set_muted(rule_id, true);
}

Result<> unmute(const Services& services, std::string_view rule_id) {
  const Memory memory = STET_TRY(Memory::open(services));
  const auto muted = STET_TRY(memory.mutes());
  const auto catalogue = STET_TRY(Catalogue::load(services.config.gadfly));
  if (std::ranges::find(muted, rule_id) == muted.end()) {
    STET_TRY(catalogue->check_name(rule_id));
  }
  STET_TRY(memory.set_muted(rule_id, false));
  const Rule* rule = catalogue->find(rule_id);
  if (!rule || std::ranges::count(muted, name_of(rule->category)) == 0) return {};
  const std::string category(name_of(rule->category));
  return fail(ErrorKind::Usage, std::string(rule_id) + " stays muted, since all of " + category + " is",
              "Run `stet gadfly unmute " + category + "`.");
}

Result<std::vector<RuleListing>> list_rules(const Services& services) {
  const auto catalogue = STET_TRY(Catalogue::load(services.config.gadfly));
  const auto muted = STET_TRY(STET_TRY(Memory::open(services)).mutes());
  const Brief dots{"…", "…", "…"};
  std::vector<RuleListing> listings;
  for (const Rule& rule : catalogue->rules()) {
    RuleListing listing{rule.id, rule.category, rule.severity, rule.rule, fill_slots(rule.explanation, "…", dots), {}};
    for (const std::string& question : rule.questions) listing.questions.push_back(fill_slots(question, "…", dots));
    listing.builtin = rule.is_builtin();
    listing.enabled = !is_named(rule.id, rule.category, services.config.gadfly.disable);
    listing.muted = is_named(rule.id, rule.category, muted);
    listings.push_back(std::move(listing));
  }
  std::stable_sort(listings.begin(), listings.end(),
                   [](const RuleListing& a, const RuleListing& b) { return a.category < b.category; });
  for (const std::string& id : muted) {
    if (!is_models_own(id)) continue;
    listings.push_back({.id = id, .rule = replace_all(id.substr(kModelsOwn.size()), "-", " "), .muted = true});
  }
  return listings;
}

}  // namespace stet::gadfly
