#include "jobs/edit/suggest/suggest.h"

#include <map>
#include <set>

#include "core/anchor/locator.h"
#include "core/base/codec.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/outline/language.h"
#include "core/text/fold.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "infra/store/store.h"
#include "jobs/edit/last_record.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/suggest/wrapping.h"
#include "jobs/landing/landing.h"

namespace stet::edit {
namespace {

constexpr std::string_view kSuggestionsRecord = "suggestions";
constexpr std::size_t kCharactersAround = 1000;
constexpr std::size_t kMostOfACategory = 3;
constexpr std::size_t kMostSuggestions = 9;

struct KeptSuggestions {
  std::string file;
  anchor::Anchor anchor;
  std::vector<Suggestion> items;
};
BOOST_DESCRIBE_STRUCT(KeptSuggestions, (), (file, anchor, items))

Result<Span> locate_highlight(const Snapshot& file, const anchor::Anchor& highlight) {
  const auto location = anchor::locate(file.text, highlight);
  if (location.writable()) return location.span;
  return fail(ErrorKind::Refused, anchor::explain(location),
              location.status == anchor::Status::Ambiguous ? "Give the words before or after it, or its position."
                                                           : "Copy the highlight from the text as it is now.");
}

/// Secrets are sought in the whole text, since one that a cut runs through could no longer be recognised.
json::object text_around(std::string_view text, Span span, SecretMask& secrets) {
  const auto found = find_secrets(text);
  const auto masked = [&](std::size_t begin, std::size_t end) {
    std::string part;
    for (const auto& secret : found) {
      const Span place = span_of(secret.text, text);
      const Span inside{std::max(place.begin, begin), std::min(place.end, end)};
      if (inside.begin >= inside.end) continue;
      part.append(text.substr(begin, inside.begin - begin)).append(secrets.mask_for(inside.in(text)));
      begin = inside.end;
    }
    return part.append(text.substr(begin, end - begin));
  };
  const UnitCounter characters(text, UnitCounter::Unit::CodePoint);
  const std::size_t before = characters.units_before(span.begin);
  return {{"Before", masked(characters.offset_after(before - std::min(before, kCharactersAround)), span.begin)},
          {"Highlight", masked(span.begin, span.end)},
          {"After", masked(span.end, characters.offset_after(characters.units_before(span.end) + kCharactersAround))}};
}

Suggestion suggestion_from(const json::value& item) {
  const auto said =
      item.is_string() ? Suggestion{std::string(item.get_string())} : from_json_leniently<Suggestion>(item);
  const std::string category = to_lower(trim(said.category));
  return {std::string(trim(said.text)), category.empty() ? "wording" : category, said.explanation};
}

/// The limit on a category keeps its first few, so it never empties the list.
std::vector<Suggestion> varied(const json::array& offered, std::string_view highlight, const SecretMask& secrets) {
  std::set<std::string> seen;
  std::map<std::string, std::size_t> by_category;
  std::vector<Suggestion> kept;
  for (const auto& item : offered) {
    Suggestion suggestion = suggestion_from(item);
    const auto text = secrets.unmask_for_writing(suggestion.text);
    if (!text || text->empty() || fold(*text) == fold(highlight) || !seen.insert(fold_case(fold(*text))).second) {
      continue;
    }
    if (++by_category[suggestion.category] > kMostOfACategory || kept.size() == kMostSuggestions) continue;
    kept.push_back({*text, suggestion.category, redact(suggestion.explanation)});
  }
  return kept;
}

}  // namespace

Result<Suggestions> suggest(const Services& services, const Snapshot& file, const anchor::Anchor& highlight,
                            const std::string& wish, const Run& run) {
  const Span span = STET_TRY(locate_highlight(file, highlight));
  auto* main = services.models.main();
  if (main == nullptr) {
    return fail(ErrorKind::Config, "suggestions need a model, and none is set", std::string(model::kHowToSetAModel));
  }
  run.progress("suggest", "Thinking of other wordings");
  SecretMask secrets;
  const std::string_view language = outline::language_of(file.name, file.text).name;
  json::object data = text_around(file.text, span, secrets);
  data["Request"] = secrets.mask(wish);
  data["Language"] = language;
  const auto render = [&](std::string_view name) {
    return model::render_prompt(services.config, name, data, main->info(), language);
  };
  const auto item =
      closed_object({{"text", text_schema()}, {"category", text_schema()}, {"explanation", text_schema()}});
  model::Request request{.purpose = "suggest",
                         .schema = closed_object({{"suggestions", list_schema(item)}}),
                         .plain_instructions = "Answer with the JSON object alone."};
  request.system = STET_TRY(render("edit/suggest"));
  request.messages.push_back(model::user_message(STET_TRY(render("edit/suggest-request"))));

  const auto reply = STET_TRY(model::ask_json(*main, request, run));
  auto items =
      varied(reply.is_array() ? reply.get_array() : array_field(reply, "suggestions"), span.in(file.text), secrets);
  if (items.empty()) {
    return fail(ErrorKind::Reply, "the model suggested nothing but the text as it is",
                "Ask again, or say what you are after.");
  }
  for (Suggestion& item : items) item.text = wrapped_to_fit(file, span, item.text);
  return Suggestions{span, anchor::anchor_for(file.text, span), std::move(items)};
}

Result<landing::Proposal> propose_suggestion(const Services& services, const Snapshot& file,
                                             const anchor::Anchor& highlight, const std::string& text) {
  const Span span = STET_TRY(locate_highlight(file, highlight));
  landing::Intent intent{.placed = {{file.name, {span, with_endings(text, ending_near(file.text, span.begin))}}}};
  return landing::propose(services, std::move(intent), landing::snapshot_reader({file}));
}

void remember_suggestions(const Services& services, const Snapshot& file, const Suggestions& suggestions) {
  const KeptSuggestions body{file.name, suggestions.anchor, suggestions.items};
  const auto kept = keep_last(services, kSuggestionsRecord, to_json(body));
  if (!kept) services.store.warn("these suggestions cannot be picked from later: " + kept.error().message);
}

std::optional<Suggestions> remembered_suggestions(const Services& services, const Snapshot& file,
                                                  const anchor::Anchor& highlight) {
  const auto kept = last_kept<KeptSuggestions>(services, kSuggestionsRecord).value_or(std::nullopt);
  if (!kept || kept->file != file.name) return std::nullopt;
  const auto span = locate_highlight(file, kept->anchor);
  if (!span || locate_highlight(file, highlight).value_or(Span{}) != *span) return std::nullopt;
  return Suggestions{*span, kept->anchor, kept->items};
}

}  // namespace stet::edit
