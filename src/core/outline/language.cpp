#include "core/outline/language.h"

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/documents/format.h"
#include "core/outline/grammars.h"
#include "core/outline/words.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_text.h"

namespace stet::outline {
namespace {

// clang-format off
constexpr std::array kLanguages = std::to_array<Language>({
    {"text", Structure::Prose, "", "", "", "txt text license licence copying notice authors", "plaintext plain",
     {.document = &kPlainText, .is_plain_text = true}},
    {"markdown", Structure::Markdown, "", "<!--", "-->", "md markdown mdx mdown mkd mdc qmd rmd", "gfm",
     {.document = &kMarkdown}},
    {"notebook", Structure::Markdown, "", "<!--", "-->", "ipynb", "", {.document = &kNotebook}},
    {"restructuredtext", Structure::Prose, ".. ", "", "", "rst", "", {.document = &kRestructuredText}},
    {"asciidoc", Structure::Prose, "//", "", "", "adoc asciidoc", "", {.document = &kAsciiDoc}},
    {"org", Structure::Prose, "#", "", "", "org", "", {.document = &kOrg}},
    {"latex", Structure::Prose, "%", "", "", "tex ltx latex", "", {.document = &kLatex}},
    {"typst", Structure::Prose, "//", "/*", "*/", "typ", "", {.document = &kTypst}},
    {"javascript", Structure::Grammar, "//", "/*", "*/", "js mjs cjs jsx", "javascriptreact node nodejs",
     {.grammar = &grammars::kJavaScript, .annotation = "@", .rebinds_names = true, .may_be_strudel = true}},
    {"typescript", Structure::Grammar, "//", "/*", "*/", "ts mts cts", "deno ts-node",
     {.grammar = &grammars::kTypeScript, .overloads = Overloads::Signatures, .annotation = "@", .rebinds_names = true}},
    {"tsx", Structure::Grammar, "//", "/*", "*/", "tsx", "typescriptreact",
     {.grammar = &grammars::kTsx, .overloads = Overloads::Signatures, .annotation = "@", .rebinds_names = true}},
    {"strudel", Structure::Grammar, "//", "/*", "*/", "strudel str", "",
     {.grammar = &grammars::kJavaScript, .rebinds_names = true, .has_patterns = true}},
    {"python", Structure::Grammar, "#", "", "", "py pyi pyw", "",
     {.grammar = &grammars::kPython, .annotation = "@", .rebinds_names = true, .indents_blocks = true}},
    {"go", Structure::Grammar, "//", "/*", "*/", "go", "golang",
     {.grammar = &grammars::kGo, .imports = Imports::Grouped}},
    {"rust", Structure::Grammar, "//", "/*", "*/", "rs", "",
     {.grammar = &grammars::kRust, .imports = Imports::PublicUse, .annotation = "#["}},
    {"c", Structure::Grammar, "//", "/*", "*/", "c", "", {.grammar = &grammars::kC, .has_macros = true}},
    {"cpp", Structure::Grammar, "//", "/*", "*/", "cpp cc cxx c++ h hh hpp hxx ipp inl", "",
     {.grammar = &grammars::kCpp, .overloads = Overloads::Definitions, .has_macros = true}},
    {"java", Structure::Grammar, "//", "/*", "*/", "java", "",
     {.grammar = &grammars::kJava, .overloads = Overloads::Definitions, .annotation = "@"}},
    {"json", Structure::Grammar, "", "", "", "json", "",
     {.grammar = &grammars::kJson, .is_json = true, .has_quoted_keys = true}},
    {"bash", Structure::Grammar, "#", "", "", "sh bash bashrc", "shell shellscript dash",
     {.grammar = &grammars::kBash, .imports = Imports::Source}},
    {"csharp", Structure::Grammar, "//", "/*", "*/", "cs", "c#",
     {.grammar = &grammars::kCSharp, .imports = Imports::Using, .overloads = Overloads::Definitions, .annotation = "[",
      .has_conditions = true}},
    {"ruby", Structure::Grammar, "#", "=begin", "=end", "rb rake gemspec gemfile rakefile", "",
     {.grammar = &grammars::kRuby, .preambles = "sig desc", .rebinds_names = true, .has_here_documents = true}},
    {"php", Structure::Grammar, "//", "/*", "*/", "php phtml", "",
     {.grammar = &grammars::kPhp, .imports = Imports::Use, .annotation = "#[", .other_line_comment = "#",
      .has_here_documents = true}},
    {"kotlin", Structure::Grammar, "//", "/*", "*/", "kt kts", "",
     {.grammar = &grammars::kKotlin, .overloads = Overloads::Definitions, .annotation = "@"}},
    {"swift", Structure::Grammar, "//", "/*", "*/", "swift", "",
     {.grammar = &grammars::kSwift, .overloads = Overloads::Definitions, .annotation = "@", .has_conditions = true}},
    {"css", Structure::Grammar, "", "/*", "*/", "css", "", {.grammar = &grammars::kCss, .is_style_sheet = true}},
    {"jsonc", Structure::Indented, "//", "/*", "*/", "jsonc json5 tsconfig.json jsconfig.json devcontainer.json", "",
     {.is_json = true, .has_quoted_keys = true}},
    {"jsonl", Structure::Indented, "", "", "", "jsonl ndjson", "", {.is_json = true}},
    {"csv", Structure::Indented, "", "", "", "csv tsv", "", {.is_tabular = true, .declares_nothing = true}},
    {"yaml", Structure::Indented, "#", "", "", "yaml yml clang-format clang-tidy", "",
     {.grammar = &grammars::kYaml, .is_yaml = true, .may_be_template = true}},
    {"toml", Structure::Indented, "#", "", "", "toml", "",
     {.grammar = &grammars::kToml, .may_be_template = true, .has_tables = true, .has_nested_tables = true}},
    {"ini", Structure::Indented, "#", "", "", "ini cfg conf properties editorconfig gitconfig env", "",
     {.other_line_comment = ";", .has_tables = true}},
    {"make", Structure::Indented, "#", "", "", "mk makefile gnumakefile", "", {.has_targets = true}},
    {"cmake", Structure::Indented, "#", "", "", "cmake cmakelists.txt", ""},
    {"dockerfile", Structure::Indented, "#", "", "", "dockerfile containerfile", "docker",
     {.has_here_documents = true}},
    {"gitignore", Structure::Indented, "#", "", "", "gitignore dockerignore gitattributes", ""},
    {"starlark", Structure::Indented, "#", "", "", "bzl bazel star", ""},
    {"gyp", Structure::Indented, "#", "", "", "gyp gypi", "", {.has_quoted_keys = true}},
    {"zsh", Structure::Indented, "#", "", "", "zsh zshrc", "",
     {.imports = Imports::Source, .has_here_documents = true}},
    {"fish", Structure::Indented, "#", "", "", "fish", "", {.imports = Imports::Source}},
    {"powershell", Structure::Indented, "#", "<#", "#>", "ps1 psm1", "pwsh", {.annotation = "["}},
    {"perl", Structure::Indented, "#", "", "", "pl pm", "", {.imports = Imports::Use, .has_here_documents = true}},
    {"r", Structure::Indented, "#", "", "", "r", ""},
    {"julia", Structure::Indented, "#", "#=", "=#", "jl", "", {.preambles = R"(""" @doc)"}},
    {"elixir", Structure::Indented, "#", "", "", "ex exs", "",
     {.imports = Imports::Use, .preambles = "@doc @typedoc @spec @impl @deprecated @tag @decorate attr slot"}},
    {"nix", Structure::Indented, "#", "/*", "*/", "nix", ""},
    {"hcl", Structure::Indented, "#", "/*", "*/", "tf hcl", "terraform",
     {.other_line_comment = "//", .has_here_documents = true}},
    {"graphql", Structure::Indented, "#", "", "", "graphql gql", "", {.preambles = R"(""")"}},
    {"scala", Structure::Indented, "//", "/*", "*/", "scala sbt", "",
     {.overloads = Overloads::Definitions, .annotation = "@"}},
    {"groovy", Structure::Indented, "//", "/*", "*/", "groovy gradle jenkinsfile", "",
     {.overloads = Overloads::Definitions, .annotation = "@"}},
    {"dart", Structure::Indented, "//", "/*", "*/", "dart", "", {.annotation = "@"}},
    {"objective-c", Structure::Indented, "//", "/*", "*/", "m mm", "objc"},
    {"zig", Structure::Indented, "//", "", "", "zig", ""},
    {"protobuf", Structure::Indented, "//", "/*", "*/", "proto", ""},
    {"scss", Structure::Indented, "//", "/*", "*/", "scss sass less", "", {.is_style_sheet = true}},
    {"html", Structure::Indented, "", "<!--", "-->", "html htm", "",
     {.grammar = &grammars::kHtml, .rebinds_names = true, .is_markup = true, .may_be_template = true,
      .declares_nothing = true}},
    {"vue", Structure::Indented, "", "<!--", "-->", "vue", "",
     {.grammar = &grammars::kHtml, .rebinds_names = true, .is_markup = true, .declares_nothing = true}},
    {"svelte", Structure::Indented, "", "<!--", "-->", "svelte astro", "",
     {.grammar = &grammars::kHtml, .rebinds_names = true, .is_markup = true, .has_brace_expressions = true,
      .declares_nothing = true}},
    {"xml", Structure::Indented, "", "<!--", "-->", "xml svg xsd xsl plist csproj", "", {.declares_nothing = true}},
    {"sql", Structure::Indented, "--", "/*", "*/", "sql psql pgsql ddl", "postgresql mysql sqlite plsql tsql",
     {.overloads = Overloads::Definitions, .rebinds_names = true, .is_sql = true, .declares_nothing = true}},
    {"lua", Structure::Indented, "--", "--[[", "]]", "lua", ""},
    {"haskell", Structure::Indented, "--", "{-", "-}", "hs tidal", ""},
    {"ocaml", Structure::Indented, "", "(*", "*)", "ml mli", ""},
    {"erlang", Structure::Indented, "%", "", "", "erl hrl", "", {.preambles = "-spec -doc"}},
    {"lisp", Structure::Indented, ";", "", "", "lisp el scm clj cljs rkt", "clojure scheme"},
});
// clang-format on

const Language* with_extension(std::string_view extension) {
  const auto* found = std::ranges::find_if(
      kLanguages, [&](const Language& language) { return is_among(extension, language.extensions); });
  return found == kLanguages.end() ? nullptr : found;
}

const Language* by_file_name(std::string_view path) {
  const std::string name = to_lower(path.substr(path.find_last_of("/\\") + 1));
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos) {
    const bool is_well_known = name.ends_with("file") || name.size() >= std::string_view("notice").size();
    return is_well_known ? with_extension(name) : nullptr;
  }
  if (const auto* whole = with_extension(name)) return whole;
  if (const auto* last = with_extension(std::string_view(name).substr(dot + 1))) return last;
  // `.env.local` and `Dockerfile.dev` name their kind first.
  if (name.starts_with(".env.")) return with_extension("env");
  const std::string_view stem = std::string_view(name).substr(0, name.find('.'));
  return stem.ends_with("file") ? with_extension(stem) : nullptr;
}

const Language* by_interpreter(std::string_view text) {
  if (!text.starts_with("#!")) return nullptr;
  for (std::string_view word : split(trim(line_around(text, 0).in(text)), ' ')) {
    word.remove_prefix(word.rfind('/') + 1);
    word = word.substr(0, word.find_last_not_of("0123456789.") + 1);
    if (const auto* language = word == "env" ? nullptr : language_named(word)) return language;
  }
  return nullptr;
}

/// Svelte's `$: total = a + b` is no pattern: a pattern opens with a call or a string.
bool has_patterns(std::string_view text) {
  for (std::size_t at = text.find("$:"); at != std::string_view::npos; at = text.find("$:", at + 2)) {
    const std::size_t begin = at > 0 && text[at - 1] == '_' ? at - 1 : at;
    if (begin > 0 && text[begin - 1] != '\n' && text[begin - 1] != '\r') continue;
    const std::string_view rest = trim_start(text.substr(at + 2));
    if (!trim_start(rest.substr(leading_identifier(rest).size())).starts_with('=')) return true;
  }
  return false;
}

bool has_headings(std::string_view text) {
  return text.starts_with("# ") || text.starts_with("## ") || text.contains("\n## ") || text.contains("\n### ");
}

bool binds_a_require(std::string_view line) {
  const std::size_t equals = line.find('=');
  return equals != std::string_view::npos && trim_start(line.substr(equals + 1)).starts_with("require(");
}

}  // namespace

const Language* language_named(std::string_view name) {
  const std::string sought = to_lower(trim(name));
  for (const Language& language : kLanguages) {
    if (language.name == sought || is_among(sought, language.aliases)) return &language;
  }
  return with_extension(sought.starts_with('.') ? sought.substr(1) : sought);
}

const Language& language_of(std::string_view file_name, std::string_view text) {
  const Language* named = by_file_name(file_name);
  if (notebook::is_notebook_name(file_name) && notebook::is_shown_as_json(text)) return *language_named("json");
  if (named != nullptr && !named->traits.may_be_strudel) return *named;
  if (named == nullptr) {
    if (const auto* script = by_interpreter(text)) return *script;
  }
  if (has_patterns(text)) return *language_named("strudel");
  if (named != nullptr) return *named;
  return *language_named(has_headings(text) ? "markdown" : "text");
}

bool opens_comment(const Language& language, std::string_view code) {
  const auto opens = [&](std::string_view sign) { return !sign.empty() && code.starts_with(sign); };
  const Traits& traits = language.traits;
  return (opens(language.line_comment) || opens(language.comment_open) || opens(traits.other_line_comment)) &&
         !opens(traits.annotation);
}

bool is_import_line(const Language& language, std::string_view line) {
  if (language.is_prose()) return false;
  line = trim(line);
  const Imports imports = language.traits.imports;
  if (imports == Imports::Source) return line.starts_with("source ") || line.starts_with(". ");
  if (line.starts_with('#')) {
    return language.line_comment == "//" && is_among(leading_identifier(trim_start(line.substr(1))), "include import");
  }
  if (line.starts_with("@import ") || line.starts_with("@use ")) return true;
  if (imports == Imports::PublicUse && line.starts_with("pub ")) line.remove_prefix(4);
  if (imports == Imports::Using && line.starts_with("global ")) line.remove_prefix(7);
  const std::string_view word = leading_identifier(line);
  const std::string_view rest = trim_start(line.substr(word.size()));
  if (rest.empty() || std::string_view("=:").contains(rest.front())) return false;
  if (word == "import") return imports == Imports::Grouped || !rest.starts_with('(');
  if (word == "from") return rest.contains(" import");
  if (word == "use") return imports == Imports::Use || imports == Imports::PublicUse;
  if (word == "extern") return rest.starts_with("crate ");
  if (word == "using") return imports == Imports::Using && !rest.contains('(');
  if (is_among(word, "require require_relative require_once")) return !rest.contains(").");
  return is_among(word, "const let var local") && binds_a_require(rest);
}

}  // namespace stet::outline
