#include "infra/context/search.h"

#include <fmt/format.h>

#include "core/base/strings.h"
#include "frontends/operations/search.h"
#include "frontends/shared/command.h"
#include "infra/context/terms.h"

namespace stet::cli {
namespace {

Result<context::Query> search_query(const frontend::Arguments& arguments) {
  context::Query query{.text = join(arguments.all("QUERY"), " "),
                       .within = arguments.all("--in"),
                       .refresh = !arguments.has("--no-refresh")};
  if (is_blank(query.text)) return fail(ErrorKind::Usage, "the query is empty", "Give some words or a question.");
  query.most = STET_TRY(arguments.count("--limit")).value_or(query.most);
  const std::string by = arguments.has("--by") ? to_lower(arguments.text("--by")) : "both";
  if (by == "keywords") {
    query.ranking = context::Ranking::Keywords;
  } else if (by == "vectors") {
    query.ranking = context::Ranking::Vectors;
  } else if (by != "both") {
    return fail(ErrorKind::Usage, fmt::format("cannot rank by \"{}\"", by), "Use keywords, vectors or both.");
  }
  return query;
}

void print_hit(frontend::Console& console, const context::Chunk& chunk, std::string_view query) {
  constexpr std::size_t kExcerptLines = 2;
  constexpr std::size_t kLongestExcerpt = 160;
  console.print(fmt::format("{}:{}-{}", chunk.file, chunk.lines.first, chunk.lines.last), frontend::Style::Cyan);
  console.line(chunk.title.empty() ? "" : "  " + chunk.title, frontend::Style::Bold);
  for (const std::string_view line : context::telling_lines(chunk.text, query, kExcerptLines)) {
    console.line("    " + shortened(line, kLongestExcerpt));
  }
}

Result<frontend::Exit> run_search(const frontend::Invocation& call) {
  const context::Query query = STET_TRY(search_query(call.arguments));
  const auto& [config, workspace, store, models] = call.services;
  const auto hits = STET_TRY(context::search({config, workspace, store, models}, query, call.run));
  if (call.json) {
    call.console.json(to_json(operations::hits_of(hits)));
    return frontend::Exit::Done;
  }
  if (hits.empty()) call.console.note("Nothing found.");
  for (const context::Hit& hit : hits) print_hit(call.console, hit.chunk, query.text);
  return frontend::Exit::Done;
}

}  // namespace

frontend::Command search_command() {
  return {
      .name = "search",
      .summary = "Find the passages of the workspace that best answer a query",
      .options = {{.names = "QUERY", .help = "Words, an identifier or a question", .repeats = true, .required = true},
                  {.names = "-n,--limit", .value = "N", .help = "Show at most this many hits (10)"},
                  {.names = "--in", .value = "GLOB", .help = "Search only the files that match", .repeats = true},
                  {.names = "--by", .value = "RANKING", .help = "keywords, vectors or both (both)"},
                  {.names = "--no-refresh", .help = "Use the index as it is, without looking for changed files"}},
      .run = run_search,
      .calls_models = true,
      .examples = "stet search how are sessions expired\nstet search retryAfter --in 'src/**'"};
}

}  // namespace stet::cli
