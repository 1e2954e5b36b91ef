#include "frontends/cli/reference.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/base/strings.h"
#include "core/base/version.h"
#include "frontends/cli/help.h"

namespace stet::cli {
namespace {

using Commands = std::vector<frontend::Command>;

std::string roff(std::string_view text) { return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"); }

std::string man_page(const Commands& commands) {
  std::string page = fmt::format(R"(.TH STET 1 "" "stet {}"
.SH NAME
stet \- let a language model work on code and documents without letting it loose
.SH SYNOPSIS
.B stet
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
A model's edits and comments land on the span they were meant for, or nowhere, and every other byte stands.
Results go to standard output, and progress and warnings to standard error.
.SH COMMANDS
)",
                                 version());
  for (const frontend::Command& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", roff(usage_of(command)), roff(command.summary));
    for (const frontend::Option& option : options_of(command)) {
      page += fmt::format(".TP\n.B {}\n{}\n", roff(label_of(option)), roff(option.help));
    }
  }
  return page + R"(.SH EXIT STATUS
0: done. 1: refused, and nothing written; or findings at the level of \-\-fail\-on.
2: a usage, configuration or I/O error. 3: questions, or changes held back by the fence.
4: the model could not be reached, or gave no usable reply. 130: interrupted.
.SH FILES
.TP
.I ~/.config/stet/config.yaml
Your configuration, under XDG_CONFIG_HOME if that is set.
.TP
.I stet.yaml
A workspace's settings. It cannot choose providers, keys or the store.
.TP
.I ~/.local/state/stet
History, records and indexes, unless STET_HOME or XDG_STATE_HOME is set.
.SH SEE ALSO
The manual in share/doc/stet/docs, under the prefix that Stet was installed to.
)";
}

/// For each run of command words, what may come next: subcommands, and options.
struct NextWords {
  std::set<std::string> subcommands;
  std::vector<frontend::Option> options;
};

std::map<std::string, NextWords, std::greater<>> next_words(const Commands& commands) {
  std::map<std::string, NextWords, std::greater<>> next;
  for (const frontend::Command& command : commands) {
    const auto words = split(command.name, ' ');
    next[""].subcommands.emplace(words.front());
    if (words.size() > 1) next[std::string(words.front())].subcommands.emplace(words.back());
    for (const frontend::Option& option : options_of(command)) {
      if (option.names.starts_with('-')) next[command.name].options.push_back(option);
    }
  }
  return next;
}

/// A shell `case` on "$typed" that sets "$choices". Longer names come first.
std::string case_statement(const Commands& commands) {
  std::string cases = "  case \"$typed \" in\n";
  for (const auto& [name, next] : next_words(commands)) {
    std::vector<std::string_view> flags;
    flags.reserve(next.options.size());
    for (const frontend::Option& option : next.options) flags.push_back(split(option.names, ',').back());
    if (!next.subcommands.empty()) {
      cases += fmt::format("    '{} ') choices='{} {}' ;;\n", name, join(next.subcommands, " "), join(flags, " "));
    }
    if (!name.empty()) cases += fmt::format("    '{} '*) choices='{}' ;;\n", name, join(flags, " "));
  }
  return cases + "  esac\n";
}

std::string fish_completions(const Commands& commands) {
  std::string script;
  for (const auto& [name, next] : next_words(commands)) {
    const std::string condition =
        name.empty() ? "__fish_use_subcommand"
                     : "__fish_seen_subcommand_from " + replace_all(name, " ", "; and __fish_seen_subcommand_from ");
    if (!next.subcommands.empty()) {
      script += fmt::format("complete -c stet {}-n '{}' -a '{}'\n", name.empty() ? "-f " : "", condition,
                            join(next.subcommands, " "));
    }
    for (const frontend::Option& option : next.options) {
      script += fmt::format("complete -c stet -n '{}' -l {}{} -d '{}'\n", condition,
                            split(option.names, ',').back().substr(2), option.value.empty() ? "" : " -r",
                            replace_all(option.help, "'", "\\'"));
    }
  }
  return script;
}

Result<std::string> completions_for(std::string_view shell, const Commands& commands) {
  if (shell == "fish") return fish_completions(commands);
  if (shell == "bash") {
    return "_stet() {\n  local typed=\"${COMP_WORDS[*]:1:COMP_CWORD-1}\" choices=\n" + case_statement(commands) +
           "  mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"${COMP_WORDS[COMP_CWORD]}\")\n}\n"
           "complete -o default -F _stet stet\n";
  }
  if (shell == "zsh") {
    return "#compdef stet\n  local typed=\"${words[2,CURRENT-1]}\" choices=\n" + case_statement(commands) +
           "  compadd -- ${=choices}\n  (( CURRENT > 2 )) && _files\n";
  }
  return fail(ErrorKind::Usage, fmt::format("there are no completions for \"{}\"", shell), "Name bash, zsh or fish.");
}

Result<frontend::Exit> print_text(const frontend::Invocation& invocation, const std::string& text) {
  if (invocation.json) {
    invocation.console.json(json::object{{"text", text}});
  } else {
    invocation.console.print(text);
  }
  return frontend::Exit::Done;
}

}  // namespace

void add_reference_commands(Commands& commands) {
  commands.push_back({.name = "completions",
                      .summary = "Print a shell's completion script",
                      .options = {{.names = "SHELL", .help = "bash, zsh or fish", .required = true}},
                      .run = [&commands](const frontend::Invocation& invocation) -> Result<frontend::Exit> {
                        return print_text(invocation,
                                          STET_TRY(completions_for(invocation.arguments.text("SHELL"), commands)));
                      },
                      .survives_bad_config = true});
  commands.push_back(
      {.name = "manual",
       .summary = "Print the man page",
       .run =
           [&commands](const frontend::Invocation& invocation) { return print_text(invocation, man_page(commands)); },
       .survives_bad_config = true,
       .examples = "stet manual | man -l -"});
}

}  // namespace stet::cli
