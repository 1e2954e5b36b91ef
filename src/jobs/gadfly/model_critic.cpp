#include "jobs/gadfly/model_critic.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/anchor/locator.h"
#include "core/base/regex.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "infra/model/prompts.h"
#include "jobs/gadfly/artifact.h"
#include "jobs/gadfly/model_cache.h"
#include "jobs/gadfly/tools.h"

namespace stet::gadfly {
namespace {

/// Models find more, and quote better, in a page than in a chapter.
constexpr std::size_t kPassageBytes = 6000;
constexpr std::size_t kNeighbourBytes = 1500;

/// Neighbouring blocks, sent together without the code and tables that stood between them.
struct Passage {
  std::vector<std::size_t> blocks;
  std::vector<Span> spans;  ///< Where each is in `text`.
  std::string text;
};

std::vector<Passage> passages_of(const ModelTask& task, const std::vector<std::size_t>& blocks) {
  std::vector<Passage> passages;
  for (const std::size_t index : blocks) {
    const std::string_view block = task.blocks[index].span.in(task.text);
    if (passages.empty() || passages.back().text.size() + block.size() > kPassageBytes) passages.emplace_back();
    Passage& passage = passages.back();
    if (!passage.blocks.empty()) passage.text += passage.blocks.back() + 1 == index ? "\n\n" : "\n\n[…]\n\n";
    passage.blocks.push_back(index);
    passage.spans.push_back({passage.text.size(), passage.text.size() + block.size()});
    passage.text += block;
  }
  return passages;
}

/// Whether a reply that marks nothing says so. Any other prose may hold remarks, or a refusal to read.
bool says_all_is_sound(std::string_view reply) {
  constexpr std::size_t kLongest = 200;
  static const Regex sound(
      R"(^\W*(none|done|ok)?\W*$|\bnothing\b|\bno (\w+ )?(issue|problem|fault|place|annotation|remark|concern)s?\b)"
      R"(|\b(is|are|looks?|reads?) (sound|clean|clear|fine|good|well)\W*$)");
  return reply.size() <= kLongest && sound.search(to_lower(reply));
}

/// A provider may repeat a refusal, or a tool call that it could not parse, in its error.
Error without_model_prose(Error error) {
  if (error.kind == ErrorKind::Reply) error.message = "the model's reply was refused, cut off or unreadable";
  return error;
}

/// One conversation about one passage.
class PassageReader {
 public:
  PassageReader(const ModelTask& task, const Toolbox& toolbox, const Passage& passage)
      : annotations(passage.blocks.size()), task_(task), toolbox_(toolbox), passage_(passage), locator_(passage.text) {}

  Result<> read(const Services& services, model::Model& model, model::Request request, const Run& run) {
    const json::object data{{"Draft", mask_.mask(passage_.text)},
                            {"Before", neighbour(passage_.blocks.front() - 1)},
                            {"After", neighbour(passage_.blocks.back() + 1)}};
    request.messages = {
        model::user_message(STET_TRY(model::render_prompt(services.config, "gadfly/draft", data, model.info())))};
    const auto handle = [&](const model::ToolCall& call) { return take(call.name, read_artifact(call.arguments)); };
    const std::size_t turns = std::max<std::size_t>(1, services.config.gadfly.max_turns);
    const auto last = model::run_tool_loop(model, std::move(request), handle, turns, run);
    if (!last) return std::unexpected(without_model_prose(last.error()));
    if (calls_ > 0 || take_written(last->text) || (last->tool_calls.empty() && says_all_is_sound(last->text))) {
      return {};
    }
    return fail(ErrorKind::Reply, "the model answered in prose instead of marking places, and prose is never shown",
                "Try again, or choose a model that can call tools or write JSON.");
  }

  /// Whether the model marked places, and not one of them could be shown.
  [[nodiscard]] bool lost_all() const {
    return calls_ > 0 && std::ranges::all_of(annotations, &std::vector<Annotation>::empty);
  }

  std::vector<std::vector<Annotation>> annotations;  ///< For each block, with spans from its start.
  GuardTally guard;

 private:
  std::string neighbour(std::size_t index) {
    if (index >= task_.blocks.size() || task_.silences.covers_all_rules(index)) return {};
    return shortened(mask_.mask(task_.blocks[index].span.in(task_.text)), kNeighbourBytes);
  }

  /// From a server without tools: a list of annotations, bare or as {annotations}. Says whether there was one.
  bool take_written(std::string_view text) {
    const json::value written = model::json_in(text).value_or(json::value());
    if (string_field(written, "quote")) std::ignore = take("", read_artifact(written));
    for (const json::value& entry : written.is_array() ? written.get_array() : array_field(written, "annotations")) {
      std::ignore = take("", read_artifact(entry));
    }
    // A citation such as [1] is a list too.
    const bool lists_objects = written.is_array() && std::ranges::all_of(written.get_array(), &json::value::is_object);
    return written.is_array() ? lists_objects : calls_ > 0 || field(written, "annotations").is_array();
  }

  Result<std::string> take(std::string_view tool, const Artifact& artifact) {
    ++calls_;
    if (!toolbox_.has_tool(tool)) return fail(ErrorKind::Reply, "there is no such tool");
    const auto place = locator_.locate({mask_.unmask(artifact.quote), {}, {}, {}});
    if (!place.found()) {
      return fail(ErrorKind::Reply, anchor::explain(place) + "; copy enough of the draft's words to fit one place");
    }
    const auto holder = std::ranges::find_if(passage_.spans, [&](Span span) { return span.contains(place.span); });
    if (holder == passage_.spans.end()) return fail(ErrorKind::Reply, "the quote must lie within one paragraph");
    const auto position = static_cast<std::size_t>(holder - passage_.spans.begin());
    const outline::ProseBlock& block = task_.blocks[passage_.blocks[position]];
    const Span span{place.span.begin - holder->begin, place.span.end - holder->begin};
    if (!covers_prose(block, {block.span.begin + span.begin, block.span.begin + span.end})) {
      return fail(ErrorKind::Reply, "the quote is code, math or a URL; remark on prose only");
    }
    auto annotation = validate_artifact(artifact, block.span.in(task_.text), span, task_.catalogue, task_.strict);
    if (!task_.strict) {
      ++(!annotation ? guard.dropped : annotation->source == Source::Model ? guard.reworded : guard.passed);
    }
    if (!annotation) return std::unexpected(annotation.error());
    if (!toolbox_.allows(tool, annotation->category)) return fail(ErrorKind::Reply, "such remarks are switched off");
    annotations[position].push_back(*std::move(annotation));
    return "Noted.";
  }

  const ModelTask& task_;
  const Toolbox& toolbox_;
  const Passage& passage_;
  anchor::Locator locator_;
  SecretMask mask_;
  std::size_t calls_ = 0;
};

Result<model::Request> opening_request(const Services& services, const model::Model& model, const ModelTask& task,
                                       const Toolbox& toolbox) {
  const auto rule_data = [](const Rule* rule) { return json::object{{"Id", rule->id}, {"Rule", rule->rule}}; };
  const json::object data{
      {"Rules", json_array(toolbox.rules(), rule_data)}, {"Strict", task.strict}, {"Density", task.density}};
  model::Request request;
  request.purpose = "gadfly";
  request.system = STET_TRY(model::render_prompt(services.config, "gadfly/critic", data, model.info()));
  request.plain_instructions = STET_TRY(model::render_prompt(services.config, "gadfly/plain", data, model.info()));
  request.tools = toolbox.tools();
  return request;
}

}  // namespace

Result<ModelFindings> ask_model_critic(const Services& services, model::Model& model, const ModelTask& task,
                                       const Run& run) {
  ModelFindings findings;
  const Toolbox toolbox = STET_TRY(Toolbox::open(services.config.gadfly, task.catalogue, task.off, task.strict));
  if (toolbox.rules().empty()) return findings;
  const model::Request request = STET_TRY(opening_request(services, model, task, toolbox));
  std::string setting = model.info().label() + (task.strict ? " strict\n" : "\n") + request.system;
  for (const model::Tool& tool : toolbox.tools()) setting += tool.name;
  ModelCache cache(services.store, setting);

  const auto keep = [&](std::size_t index, std::vector<Annotation> annotations) {
    const std::size_t base = task.blocks[index].span.begin;
    for (Annotation& annotation : annotations) {
      annotation.span = {base + annotation.span.begin, base + annotation.span.end};
    }
    findings.by_block[index] = std::move(annotations);
  };
  std::vector<std::size_t> unread;
  for (std::size_t i = 0; i < task.blocks.size(); ++i) {
    if (!task.wanted[i] || task.blocks[i].kind == outline::ProseBlock::Kind::TableCell) continue;
    if (task.silences.covers_all_rules(i)) continue;
    if (auto cached = cache.get(task.blocks[i].span.in(task.text))) {
      keep(i, *std::move(cached));
    } else {
      unread.push_back(i);
    }
  }

  const std::vector<Passage> passages = passages_of(task, unread);
  for (const Passage& passage : passages) {
    run.progress("gadfly", "asking " + model.info().label(), findings.passages_sent++, passages.size());
    PassageReader reader(task, toolbox, passage);
    const Result<> read = reader.read(services, model, request, run);
    if (!read && (read.error().kind == ErrorKind::Cancelled || read.error().kind == ErrorKind::Config)) {
      return std::unexpected(read.error());
    }
    findings.guard += reader.guard;
    const bool lost = reader.lost_all();
    if (lost) ++findings.passages_lost;
    for (std::size_t i = 0; i < passage.blocks.size(); ++i) {
      if (read && !lost) cache.put(passage.spans[i].in(passage.text), reader.annotations[i]);
      if (read || !reader.annotations[i].empty()) keep(passage.blocks[i], std::move(reader.annotations[i]));
    }
    if (read) continue;
    findings.error = read.error();
    // Another passage may fare better only if the fault lay in this one.
    if (read.error().kind != ErrorKind::Reply && read.error().kind != ErrorKind::Context) break;
  }
  return findings;
}

}  // namespace stet::gadfly
