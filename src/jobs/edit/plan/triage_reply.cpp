#include "jobs/edit/plan/triage_reply.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/fence/directives.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"
#include "infra/model/asking.h"

namespace stet::edit {
namespace {

constexpr std::size_t kMostQuestions = 3;
constexpr std::size_t kMostAnnotations = 200;
constexpr std::size_t kLinesOfContext = 3;

/// Models spell the names of fields in several ways.
const json::value& first_field(const json::value& value, std::initializer_list<std::string_view> keys) {
  const auto* key = std::ranges::find_if(keys, [&](auto name) { return !field(value, name).is_null(); });
  return field(value, key == keys.end() ? *keys.begin() : *key);
}

std::string first_text(const json::value& value, std::initializer_list<std::string_view> keys) {
  const auto* text = first_field(value, keys).if_string();
  return text == nullptr ? "" : std::string(*text);
}

/// Takes "Option 2:" out of `text`, and gives the number.
std::size_t take_option(std::string& text) {
  static const Regex option(R"((?i)\(?\boption\s+(\d)\s*[:.)]\s*)");
  const auto match = option.search(text);
  if (!match) return 0;
  const std::size_t number = parse_count((*match)[1]).value_or(0);
  const Span span = span_of((*match)[0], text);
  text.erase(span.begin, span.size());
  return number;
}

/// A quote from the start of a block may have the number that it was shown with.
std::string without_number(std::string_view quote) {
  static const Regex number(R"(^\s*\[\d+\] )");
  const auto match = number.search(quote);
  return std::string(trim(quote.substr(match ? (*match)[0].size() : 0)));
}

/// A block is chosen by its number, a range of numbers, "all" or "end". Anything else is its name or its first line.
void read_block(const json::value& block, Annotation& annotation) {
  static const Regex numbers(R"(^\[?(\d+)(?:\]? ?- ?\[?(\d+))?(?:\]|$))");
  const std::string text = block.is_string() ? std::string(trim(block.get_string())) : write_json(block);
  if (const auto match = numbers.search(text)) {
    annotation.line = parse_count((*match)[1]).value_or(0);
    annotation.last_line = parse_count((*match)[2]).value_or(0);
    annotation.words = without_number(std::exchange(annotation.anchor.quote, {}));
  } else if (text == "all") {
    annotation.is_whole_file = true;
  } else if (text == "end" && annotation.directive == fence::Directive::Add) {
    annotation.anchor.quote.clear();
  } else if (text != "end" && annotation.anchor.quote.empty()) {
    annotation.anchor.quote = text;
  }
}

void read_json_marks(const json::array& marks, TriageReply& reply) {
  for (const auto& mark : marks) {
    const auto directive = fence::directive_named(first_text(mark, {"directive", "action", "type"}));
    if (!directive) continue;
    Annotation annotation{.directive = *directive,
                          .file = first_text(mark, {"file", "path"}),
                          .anchor = {.quote = first_text(mark, {"quote", "target"})},
                          .reason = std::string(trim(first_text(mark, {"reason"})))};
    const auto* line = first_field(mark, {"line", "lineNumber", "startLine"}).if_int64();
    if (line != nullptr && *line > 0) annotation.line = static_cast<std::size_t>(*line);
    if (const auto& block = field(mark, "block"); !block.is_null()) read_block(block, annotation);
    annotation.option = take_option(annotation.reason);
    reply.annotations.push_back(std::move(annotation));
  }
}

void read_json_reply(const json::value& value, TriageReply& reply) {
  reply.type = request_type_named(first_text(value, {"type", "requestType", "request_type"}));
  const auto& marks = value.is_array() ? value : first_field(value, {"marks", "annotations"});
  if (marks.is_array()) read_json_marks(marks.get_array(), reply);

  const auto* actionable = first_field(value, {"actionable", "isActionable", "is_actionable"}).if_bool();
  if (actionable != nullptr ? *actionable : !reply.annotations.empty()) return;
  if (const auto* questions =
          first_field(value, {"questions", "clarifyingQuestions", "clarifying_questions"}).if_array()) {
    for (const auto& question : *questions) {
      if (!question.is_string() || is_blank(question.get_string()) || reply.questions.size() == kMostQuestions) {
        continue;
      }
      reply.questions.emplace_back(trim(question.get_string()));
    }
  }
  if (actionable != nullptr && reply.questions.empty() && reply.annotations.empty()) {
    reply.questions.emplace_back("What should change, and how?");
  }
}

/// The lines of a copy that are the file's own, and each directive with the index of the line below it.
struct AnnotatedCopy {
  std::vector<std::string_view> lines;
  std::vector<std::pair<std::size_t, Annotation>> directives;
};

bool is_wrapping(std::string_view line) {
  static const Regex tag(R"(^\s*</?(?:file|excerpt|outline)\b)");
  return fence_line(line) || tag.search(line);
}

AnnotatedCopy read_copy(std::string_view reply, const Sources& sources) {
  static const Regex trailing(R"(\s(?://|#|--|<!--|/\*)\s*(?:MODIFY THIS|DELETE THIS|KEEP AS-IS|REWRITE ENTIRE))");
  AnnotatedCopy copy;
  std::size_t heading_option = 0;
  for (const auto full_line : split_lines(reply)) {
    const std::string_view line = without_ending(full_line);
    if (is_blank(line) || is_wrapping(line)) continue;
    const auto after_code = trailing.search(line, indent_of(line).size());
    const std::string_view code = line.substr(0, after_code ? span_of((*after_code)[0], line).begin : 0);
    std::string comment(line.substr(code.size()));
    const std::size_t option = take_option(comment);
    const auto directive = fence::read_directive_comment(comment);
    const auto in_a_file = [&] {
      return std::ranges::any_of(sources, [&](const Source& source) { return source.text.contains(trim(line)); });
    };
    if (directive && (directive->directive == fence::Directive::Keep || !in_a_file())) {
      copy.directives.emplace_back(copy.lines.size(), Annotation{.directive = directive->directive,
                                                                 .reason = directive->reason,
                                                                 .option = option != 0 ? option : heading_option,
                                                                 .as_comment = true});
      if (!code.empty()) copy.lines.push_back(code);
    } else if (option != 0 && !in_a_file()) {
      heading_option = option;
    } else {
      copy.lines.push_back(line);
    }
  }
  return copy;
}

void read_comment_marks(std::string_view text, const Sources& sources, TriageReply& reply) {
  auto copy = read_copy(text, sources);
  const auto between = [&](std::size_t begin, std::size_t end) {
    std::string lines;
    for (std::size_t i = begin; i < std::min(end, copy.lines.size()); ++i) lines.append(copy.lines[i]).append("\n");
    return lines;
  };
  for (auto& [below, annotation] : copy.directives) {
    annotation.anchor = {.quote = between(below, below + 1),
                         .prefix = between(below - std::min(below, kLinesOfContext), below),
                         .suffix = between(below + 1, below + 1 + kLinesOfContext)};
    reply.annotations.push_back(std::move(annotation));
  }
}

}  // namespace

TriageReply read_triage_reply(std::string_view text, const Sources& sources) {
  TriageReply reply;
  const auto value = model::json_in(text);
  const bool is_answer =
      value && std::ranges::none_of(sources, [&](const Source& source) { return source.text.contains(trim(text)); });
  if (is_answer) read_json_reply(*value, reply);
  if (reply.annotations.empty()) {
    // JSON that stands among directive comments is a part of the copy.
    TriageReply copy;
    read_comment_marks(text, sources, copy);
    if (!copy.annotations.empty()) reply = std::move(copy);
  }
  static const Regex type_line(R"((?m)^\W*(?i:(?:request )?type)\W+(NEW|ADD|MODIFY|DELETE|QUESTION)\W*$)");
  if (const auto match = type_line.search(text); match && !reply.type) reply.type = request_type_named((*match)[1]);
  if (reply.annotations.size() > kMostAnnotations) reply.annotations.resize(kMostAnnotations);
  return reply;
}

}  // namespace stet::edit
