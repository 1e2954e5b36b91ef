#include <histedit.h>

#include <clocale>
#include <cstdio>
#include <string_view>

#include "core/base/strings.h"
#include "frontends/cli/line_editor.h"

namespace stet::cli {
namespace {

constexpr int kMostLinesRecalled = 500;

char* prompt_of(EditLine* editor) {
  void* prompt = nullptr;
  el_get(editor, EL_CLIENTDATA, &prompt);
  return static_cast<std::string*>(prompt)->data();
}

/// The terminal puts markers around what is pasted, so that a line break in it is not taken for Enter.
unsigned char insert_pasted(EditLine* editor, wint_t /*key*/) {
  constexpr std::wstring_view kEnd = L"\x1B[201~";
  std::wstring pasted;
  for (wchar_t next = 0; !pasted.ends_with(kEnd) && el_wgetc(editor, &next) == 1;) {
    pasted += next == L'\r' ? L'\n' : next;
  }
  if (pasted.ends_with(kEnd)) pasted.resize(pasted.size() - kEnd.size());
  el_winsertstr(editor, pasted.c_str());
  return CC_REFRESH;
}

unsigned char start_afresh(EditLine* editor, wint_t /*key*/) {
  const LineInfoW* line = el_wline(editor);
  if (line->buffer == line->lastchar) return CC_EOF;
  el_cursor(editor, static_cast<int>(line->lastchar - line->cursor));
  el_deletestr(editor, static_cast<int>(line->lastchar - line->buffer));
  return CC_REFRESH;
}

}  // namespace

struct LineEditor::State {
  std::unique_ptr<History, decltype(&history_end)> lines{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor{el_init("stet", stdin, stderr, stderr), el_end};
  std::string prompt;
  HistEvent event{};
};

LineEditor::LineEditor(const std::vector<std::string>& earlier) {
  std::setlocale(LC_CTYPE, "C.UTF-8");
  state_ = std::make_unique<State>();
  history(state_->lines.get(), &state_->event, H_SETSIZE, kMostLinesRecalled);
  history(state_->lines.get(), &state_->event, H_SETUNIQUE, 1);
  for (const std::string& line : earlier) history(state_->lines.get(), &state_->event, H_ENTER, line.c_str());
  EditLine* editor = state_->editor.get();
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_HIST, history, state_->lines.get());
  el_set(editor, EL_CLIENTDATA, &state_->prompt);
  el_set(editor, EL_PROMPT, prompt_of);
  el_set(editor, EL_SETTY, "-d", "-intr", nullptr);
  el_wset(editor, EL_ADDFN, L"insert-pasted", L"", insert_pasted);
  el_wset(editor, EL_ADDFN, L"start-afresh", L"", start_afresh);
  for (const auto& [key, action] :
       {std::pair("\\e[200~", "insert-pasted"), std::pair("^C", "start-afresh"), std::pair("^R", "em-inc-search-prev"),
        std::pair("^W", "ed-delete-prev-word"), std::pair("\\e[3~", "ed-delete-next-char")}) {
    el_set(editor, EL_BIND, key, action, nullptr);
  }
}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::read(const std::string& prompt) {
  state_->prompt = prompt;
  const char* terminal = nullptr;
  el_get(state_->editor.get(), EL_TERMINAL, &terminal);
  const bool marks_pastes = std::string_view(terminal) != "dumb";
  if (marks_pastes) std::fputs("\x1B[?2004h", stderr);
  int size = 0;
  const char* typed = el_gets(state_->editor.get(), &size);
  if (marks_pastes) std::fputs("\x1B[?2004l", stderr);
  if (typed == nullptr) return std::nullopt;
  std::string line(trim(typed));
  if (!line.empty()) history(state_->lines.get(), &state_->event, H_ENTER, line.c_str());
  return line;
}

}  // namespace stet::cli
