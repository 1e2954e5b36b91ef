#include <fmt/format.h>

#include <algorithm>

#include "core/anchor/locator.h"
#include "core/base/strings.h"
#include "core/text/fold.h"
#include "core/text/json_lines.h"
#include "core/text/lines.h"
#include "core/text/offsets.h"
#include "frontends/operations/locate.h"
#include "frontends/shared/command.h"
#include "infra/system/files.h"
#include "infra/workspace/workspace.h"

namespace stet::cli {
namespace {

/// A Locator that counts in bytes of the file as stored.
class FileLocator {
 public:
  explicit FileLocator(const Snapshot& file) : locator_(file.text), offsets_(file) {}

  [[nodiscard]] anchor::Location locate(anchor::Anchor query) const {
    if (query.near) query.near = offsets_.from_stored({*query.near});
    return locator_.locate(query);
  }
  [[nodiscard]] std::size_t stored(std::size_t offset) const { return offsets_.to_stored(offset).value; }
  [[nodiscard]] json::value json_of(const anchor::Location& location) const {
    return to_json(operations::location_of(location, [this](std::size_t offset) { return stored(offset); }));
  }

 private:
  anchor::Locator locator_;
  StoredMap offsets_;
};

/// `exact` may stand for `quote`, as in a W3C TextQuoteSelector.
struct BatchQuery : operations::QuoteContext {
  operations::Loose<std::optional<std::string>> quote;
  operations::Loose<std::optional<std::string>> exact;
};
BOOST_DESCRIBE_STRUCT(BatchQuery, (operations::QuoteContext), (quote, exact))

Result<std::vector<anchor::Anchor>> read_queries(const std::string& path) {
  const auto mistake = [&](const std::string& what) {
    return fail(ErrorKind::Usage, fmt::format("{}, {}", path == "-" ? "standard input" : path, what),
                R"(Each line holds one query, such as {"quote": "let it stand", "prefix": "we ", "near": 120}.)");
  };
  const auto records = parse_json_lines(STET_TRY(read_text(path)));
  if (!records) return mistake(records.error().message);
  std::vector<anchor::Anchor> queries;
  for (const auto& [value, place] : *records) {
    const auto query = from_json<BatchQuery>(value);
    if (!query) return mistake(place + ": " + query.error().message);
    const auto& quote = query->quote.value ? query->quote.value : query->exact.value;
    if (!quote) return mistake(place + ": \"quote\" is missing, or is not a string");
    queries.push_back(query->anchor_for(*quote));
  }
  return queries;
}

Result<frontend::Exit> locate_batch(const frontend::Invocation& invocation) {
  const frontend::Arguments& arguments = invocation.arguments;
  for (const char* option : {"--quote", "--prefix", "--suffix", "--near"}) {
    if (!arguments.has(option)) continue;
    return fail(ErrorKind::Usage, fmt::format("{} does not go with --batch", option), "Put it in the queries.");
  }
  if (arguments.text("FILE") == "-" && arguments.text("--batch") == "-") {
    return fail(ErrorKind::Usage, "the text and the queries cannot both be standard input", "Put one in a file.");
  }
  const Snapshot file = STET_TRY(invocation.services.workspace.read_typed(arguments.text("FILE")));
  const FileLocator locator(file);
  std::string answers;
  for (anchor::Anchor& query : STET_TRY(read_queries(arguments.text("--batch")))) {
    STET_TRY(invocation.run.check());
    answers += write_json(locator.json_of(locator.locate(std::move(query)))) + '\n';
  }
  invocation.console.raw(answers);
  return frontend::Exit::Done;
}

/// "notes.md:3: ", then the text there on one line.
void show_place(frontend::Console& console, const Snapshot& file, std::size_t line, Span span) {
  constexpr std::size_t kShown = 40;
  const Span lines = whole_lines(file.text, span);
  const Span around = whole_clusters(
      file.text, {std::max(lines.begin + kShown, span.begin) - kShown, std::min(lines.end, span.end + kShown)});
  const auto flat = [&](Span part) { return with_endings(part.in(file.text), " "); };
  console.print(fmt::format("{}:{}: ", file.name, line), frontend::Style::Cyan);
  console.print(trim_start(flat({around.begin, span.begin})), frontend::Style::Dim);
  console.print(shortened(flat(span), 400), frontend::Style::Bold);
  console.line(trim_end(flat({span.end, around.end})), frontend::Style::Dim);
}

Result<frontend::Exit> locate_one(const frontend::Invocation& invocation) {
  const frontend::Arguments& arguments = invocation.arguments;
  if (is_blank(arguments.text("--quote"))) {
    return fail(ErrorKind::Usage, arguments.has("--quote") ? "the quote is empty" : "--quote is missing",
                "Give the text to find with --quote, or a file of queries with --batch.");
  }
  const anchor::Anchor query{arguments.text("--quote"), arguments.text("--prefix"), arguments.text("--suffix"),
                             STET_TRY(arguments.count("--near"))};
  const Snapshot file = STET_TRY(invocation.services.workspace.read_typed(arguments.text("FILE")));
  const FileLocator locator(file);
  const anchor::Location location = locator.locate(query);
  frontend::Console& console = invocation.console;
  if (invocation.json) {
    console.json(locator.json_of(location));
  } else if (location.found()) {
    console.line(fmt::format("{}: bytes {} to {}, confidence {:.2f}", name_of(location.status),
                             locator.stored(location.span.begin), locator.stored(location.span.end),
                             location.confidence));
    show_place(console, file, LineIndex(file.text).line_of(location.span.begin), location.span);
  } else {
    console.line(fmt::format("{}: {}", name_of(location.status), explain(location)));
    for (const auto& candidate : location.candidates) show_place(console, file, candidate.lines.first, candidate.span);
    if (location.status == anchor::Status::Ambiguous) console.note("Add --prefix, --suffix or --near to choose one.");
  }
  return location.found() ? frontend::Exit::Done : frontend::Exit::Refused;
}

Result<frontend::Exit> run_locate(const frontend::Invocation& invocation) {
  return invocation.arguments.has("--batch") ? locate_batch(invocation) : locate_one(invocation);
}

}  // namespace

frontend::Command locate_command() {
  return {.name = "locate",
          .summary = "Find a quote in a file that may have changed, or say that it is gone",
          .options = {{.names = "FILE", .help = "The file to search, or - for standard input", .required = true},
                      {"--quote", "TEXT", "The text to find"},
                      {"--prefix", "TEXT", "The text that stood just before it"},
                      {"--suffix", "TEXT", "The text that stood just after it"},
                      {"--near", "OFFSET", "The byte where it began, to choose among equal places"},
                      {"--batch", "QUERIES", "Answer a file of JSON queries, or -, with a line of JSON for each"}},
          .run = run_locate,
          .examples =
              "stet locate README.md --quote 'let it stand'\n"
              "stet locate notes.md --quote camera --prefix 'on the ' --json\n"
              "stet locate notes.md --batch queries.jsonl"};
}

}  // namespace stet::cli
