// A Plan as JSON, for a front end that keeps it between two steps.
#include <algorithm>

#include "core/base/codec.h"
#include "jobs/edit/plan/plan.h"

namespace stet::edit {
namespace {

template <class Read>
auto read_each(const json::value& stored, std::string_view key, Read read) {
  std::vector<decltype(read(stored))> items;
  for (const auto& item : array_field(stored, key)) items.push_back(read(item));
  return items;
}

std::string stored_text(const json::value& stored, std::string_view key) {
  return string_field(stored, key).value_or("");
}

std::size_t stored_count(const json::value& stored, std::string_view key) {
  return static_cast<std::size_t>(integer_field(stored, key).value_or(0));
}

json::object stored_file(const Snapshot& file) {
  return {
      {"name", file.name}, {"text", file.text}, {"encoding", static_cast<int>(file.encoding)}, {"exists", file.exists}};
}

Snapshot file_from_stored(const json::value& stored) {
  return {stored_text(stored, "name"), stored_text(stored, "text"),
          static_cast<Encoding>(stored_count(stored, "encoding")), bool_field(stored, "exists").value_or(true)};
}

json::array stored_marks(const std::vector<fence::Mark>& marks) {
  return json_array(marks, [](const fence::Mark& mark) { return to_json(mark); });
}

json::object stored_request(const Request& request) {
  return {{"message", request.message},
          {"files", json_array(request.files, stored_file)},
          {"context", json_array(request.context, stored_file)},
          {"only", json_array(request.only)},
          {"keep", json_array(request.keep)},
          {"history", json_array(request.history, stored_turn)},
          {"onDisk", request.on_disk},
          {"requireFence", request.require_fence}};
}

Request request_from_stored(const json::value& stored) {
  return {.message = stored_text(stored, "message"),
          .files = read_each(stored, "files", file_from_stored),
          .context = read_each(stored, "context", file_from_stored),
          .only = strings_field(stored, "only"),
          .keep = strings_field(stored, "keep"),
          .history = read_each(stored, "history", turn_from_stored),
          .on_disk = bool_field(stored, "onDisk") == true,
          .require_fence = bool_field(stored, "requireFence") == true};
}

}  // namespace

json::value stored_form(const Plan& plan) {
  const auto stored_reading = [](const Reading& reading) {
    return json::object{{"label", reading.label}, {"marks", stored_marks(reading.marks)}};
  };
  const auto stored_excerpt = [](const Excerpt& excerpt) {
    return json::object{
        {"file", excerpt.file}, {"first", excerpt.lines.first}, {"last", excerpt.lines.last}, {"text", excerpt.text}};
  };
  return json::object{{"id", plan.id},
                      {"request", stored_request(plan.request)},
                      {"type", name_of(plan.type)},
                      {"questions", json_array(plan.questions)},
                      {"marks", stored_marks(plan.marks)},
                      {"options", json_array(plan.options, stored_reading)},
                      {"confidence", json_or_null(plan.confidence)},
                      {"fallback", plan.fallback},
                      {"excerpts", json_array(plan.excerpts, stored_excerpt)},
                      {"builtin", plan.builtin}};
}

Plan plan_from_stored(const json::value& stored) {
  const auto read_reading = [](const json::value& reading) {
    return Reading{stored_text(reading, "label"), read_each(reading, "marks", from_json_leniently<fence::Mark>)};
  };
  const auto read_excerpt = [](const json::value& excerpt) {
    return Excerpt{stored_text(excerpt, "file"),
                   {stored_count(excerpt, "first"), stored_count(excerpt, "last")},
                   stored_text(excerpt, "text")};
  };
  const auto confidence = integer_field(stored, "confidence");
  return {.id = stored_text(stored, "id"),
          .request = request_from_stored(field(stored, "request")),
          .type = request_type_named(stored_text(stored, "type")).value_or(RequestType::Modify),
          .questions = strings_field(stored, "questions"),
          .marks = read_each(stored, "marks", from_json_leniently<fence::Mark>),
          .options = read_each(stored, "options", read_reading),
          .confidence = confidence ? std::optional(static_cast<int>(*confidence)) : std::nullopt,
          .fallback = stored_text(stored, "fallback"),
          .excerpts = read_each(stored, "excerpts", read_excerpt),
          .builtin = bool_field(stored, "builtin") == true};
}

}  // namespace stet::edit
