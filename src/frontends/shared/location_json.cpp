#include "frontends/shared/location_json.h"

#include <string>

#include "core/base/codec.h"

namespace stet::frontend {

Result<anchor::Anchor> anchor_from_json(const json::value& query) {
  auto anchor = from_json_leniently<anchor::Anchor>(query);
  if (!field(query, "quote").is_string()) {
    const auto exact = string_field(query, "exact");
    if (!exact) return fail(ErrorKind::Usage, "\"quote\" is missing, or is not a string");
    anchor.quote = *exact;
  }
  for (const std::string key : {"prefix", "suffix"}) {
    const json::value& context = field(query, key);
    if (!context.is_null() && !context.is_string()) return fail(ErrorKind::Usage, "\"" + key + "\" is not a string");
  }
  if (!anchor.near && !field(query, "near").is_null()) {
    return fail(ErrorKind::Usage, "\"near\" is not an offset: a whole number, 0 or more");
  }
  return anchor;
}

json::object location_json(const anchor::Location& location, const std::function<std::size_t(std::size_t)>& to_units) {
  json::object answer(7);
  answer["status"] = name_of(location.status);
  answer["start"] = location.found() ? json::value(to_units(location.span.begin)) : json::value();
  answer["end"] = location.found() ? json::value(to_units(location.span.end)) : json::value();
  answer["confidence"] = location.confidence;
  if (location.found()) return answer;
  answer["reason"] = name_of(location.reason);
  answer["message"] = explain(location);
  answer["candidates"] = json_array(location.candidates, [&](const anchor::Candidate& candidate) {
    return json::object{{"start", to_units(candidate.span.begin)},
                        {"end", to_units(candidate.span.end)},
                        {"startLine", candidate.lines.first},
                        {"endLine", candidate.lines.last}};
  });
  return answer;
}

}  // namespace stet::frontend
