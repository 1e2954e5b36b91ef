#include "jobs/gadfly/model_reply.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "core/base/codec.h"
#include "core/base/regex.h"
#include "core/base/strings.h"
#include "infra/model/asking.h"

namespace stet::gadfly {
namespace {

/// Whether a reply that marks nothing says so. Any other prose may hold remarks, or a refusal to read.
bool says_all_is_sound(std::string_view reply) {
  constexpr std::size_t kLongest = 200;
  static const Regex sound(
      R"(^\W*(none|done|ok)?\W*$|\bnothing\b|\bno (\w+ )?(issue|problem|fault|place|annotation|remark|concern)s?\b)"
      R"(|\b(is|are|looks?|reads?) (sound|clean|clear|fine|good|well)\W*$)");
  return reply.size() <= kLongest && sound.search(to_lower(reply));
}

class ReplyReader {
 public:
  explicit ReplyReader(const Conversation& conversation) : talk_(conversation), task_(conversation.task) {}

  ModelReply read(model::Model& model, model::Request request, const Run& run) && {
    const auto handle = [&](const model::ToolCall& call) -> Result<std::string> {
      return call.name == kKeepTool ? keep(field(call.arguments, "numbers")) : mark(call.name, call.arguments);
    };
    const auto last = model::run_tool_loop(model, std::move(request), handle, talk_.most_turns, run);
    if (!last) {
      reply_.error = without_model_prose(last.error(), model.info().provider, task_.strict);
    } else if (!answered_ && !take_written(last->text) &&
               !(last->tool_calls.empty() && says_all_is_sound(last->text))) {
      reply_.error = {ErrorKind::Reply,
                      "the model answered in prose instead of marking places, and prose is never shown",
                      "Try again, or choose a model that can call tools or write JSON."};
    }
    reply_.lost_all = tried_to_mark_ && reply_.marks.empty();
    return std::move(reply_);
  }

 private:
  /// From a server without tools: a list of annotations, bare or as {annotations, keep}. Says whether there was one.
  bool take_written(std::string_view text) {
    const json::value written = model::json_in(text).value_or(json::value());
    if (string_field(written, "quote")) std::ignore = mark("", written);
    if (field(written, "keep").is_array()) keep(field(written, "keep"));
    for (const json::value& entry : written.is_array() ? written.get_array() : array_field(written, "annotations")) {
      std::ignore = mark("", entry);
    }
    // A citation such as [1] is a list too.
    const bool lists_objects = written.is_array() && std::ranges::all_of(written.get_array(), &json::value::is_object);
    return written.is_array() ? lists_objects : answered_ || field(written, "annotations").is_array();
  }

  std::string keep(const json::value& numbers) {
    answered_ = true;
    static const Regex kNumber(R"(\d{1,6})");
    const std::string list = write_json(numbers);  // Small models write numbers, and whole lists, as strings.
    for (const RegexMatch& number : kNumber.search_all(list)) reply_.kept.insert(*parse_count(number[0]));
    return "Noted.";
  }

  Result<std::string> mark(std::string_view tool, const json::value& arguments) {
    answered_ = tried_to_mark_ = true;
    if (!talk_.toolbox.has_tool(tool)) return fail(ErrorKind::Reply, "there is no such tool");
    const auto artifact = from_json_leniently<Artifact>(arguments);
    const Excerpt::Place place = STET_TRY(place_of(talk_.mask.unmask(artifact.quote)));
    const auto related = STET_TRY(related_to(place.span, talk_.mask.unmask(artifact.related_quote)));
    auto remark = STET_TRY(Unvetted::of(artifact, task_.text, place.span, task_.catalogue, task_.brief, task_.strict));
    if (!talk_.toolbox.allows(tool, remark.category())) return "Such remarks are switched off.";
    reply_.marks.push_back({place.block, std::move(remark), related});
    return "Noted.";
  }

  [[nodiscard]] Result<Excerpt::Place> place_of(const std::string& quote) const {
    auto found = talk_.passage.locate(quote);
    // A loose match in the passage must not win over the very words elsewhere.
    if (!found || found->span.in(task_.text) != quote) {
      if (const auto anywhere = talk_.whole.locate(quote)) found = anywhere;
    }
    const Excerpt::Place place = STET_TRY(found);
    if (!task_.wanted[place.block] || task_.blocks[place.block].kind == outline::ProseBlock::Kind::TableCell) {
      return fail(ErrorKind::Reply, "that is not to be marked now; words from there can only be a relatedQuote");
    }
    if (!covers_prose(task_.blocks[place.block], place.span)) {
      return fail(ErrorKind::Reply, "the quote is code, math or a URL; remark on prose only");
    }
    return place;
  }

  [[nodiscard]] Result<std::optional<Related>> related_to(Span marked, const std::string& quote) const {
    if (is_blank(quote)) return std::nullopt;
    const auto place = talk_.whole.locate(quote);
    if (!place) return std::unexpected(about("relatedQuote:", place.error()));
    if (place->span.overlaps(marked)) return std::nullopt;
    return Related{place->span, std::string(place->span.in(task_.text))};
  }

  const Conversation& talk_;
  const ModelTask& task_;
  ModelReply reply_;
  bool answered_ = false;
  bool tried_to_mark_ = false;
};

}  // namespace

ModelReply converse(model::Model& model, model::Request request, const Conversation& conversation, const Run& run) {
  return ReplyReader(conversation).read(model, std::move(request), run);
}

}  // namespace stet::gadfly
