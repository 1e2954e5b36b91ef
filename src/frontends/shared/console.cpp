#include "frontends/shared/console.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"

namespace stet::frontend {
namespace {

std::string_view code_of(Style style) {
  constexpr std::array<std::string_view, 10> kCodes = {"", "1", "2", "31", "32", "33", "36", "4", "7;31", "7;32"};
  return kCodes.at(std::to_underlying(style));
}

std::string status_line(const Event& event) {
  if (event.total == 0) return event.text;
  constexpr std::size_t kCells = 20;
  const std::size_t filled = std::min(event.done, event.total) * kCells / event.total;
  return fmt::format("[{:#<{}}{: <{}}] {}/{} {}", "", filled, "", kCells - filled, event.done, event.total, event.text);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    if (const char c = text[at]; (c >= ' ' && c < 0x7F) || c == '\n' || c == '\t' || text.substr(at, 2) == "\r\n") {
      shown += text[at++];
      continue;
    }
    const auto [value, size] = code_point_at(text, at);
    const bool reorders = (value >= 0x202A && value <= 0x202E) || (value >= 0x2066 && value <= 0x2069);
    if (value < ' ' || value == 0x7F) {
      append_utf8(shown, value == 0x7F ? U'␡' : U'␀' + value);
    } else if (value < 0xA0 || reorders) {
      shown += fmt::format("<U+{:04X}>", static_cast<unsigned>(value));
    } else {
      append_utf8(shown, value);
    }
    at += size;
  }
  return shown;
}

Console::Console(std::stop_token stop)
    : stop_(std::move(stop)),
      out_is_terminal_(is_terminal(StandardStream::Output)),
      err_is_terminal_(is_terminal(StandardStream::Errors)),
      interactive_(out_is_terminal_ && is_terminal(StandardStream::Input)),
      colour_(!environment_variable("NO_COLOR") && environment_variable("TERM") != "dumb") {}

void Console::send(StandardStream stream, std::string_view bytes) {
  if (stream != StandardStream::Output) {
    write_fully(stream, bytes);
  } else if (output_error_ == 0) {
    output_error_ = write_fully(stream, bytes);
  }
}

Result<> Console::check_output() {
  const std::lock_guard lock(mutex_);
  if (output_error_ == 0 || output_error_ == EPIPE || output_error_ == ECONNRESET) return {};
  if (output_error_ == EINTR) return fail(ErrorKind::Cancelled, "cancelled");
  Error error = system_failure("write", "standard output", output_error_).error();
  error.hint = "The command has run, but its output is incomplete. `stet log` lists any change that it made.";
  return std::unexpected(std::move(error));
}

void Console::write(StandardStream stream, std::string_view text, Style style) {
  const std::lock_guard lock(mutex_);
  clear_status();
  const bool styled =
      style != Style::Plain && colour_ && (stream == StandardStream::Output ? out_is_terminal_ : err_is_terminal_);
  if (!styled) return send(stream, printable(text));
  const std::size_t end = text.find_last_not_of('\n') + 1;
  send(stream, fmt::format("\x1B[{}m{}\x1B[0m{}", code_of(style), printable(text.substr(0, end)), text.substr(end)));
}

void Console::print(std::string_view text, Style style) { write(StandardStream::Output, text, style); }
void Console::line(std::string_view text, Style style) {
  write(StandardStream::Output, fmt::format("{}\n", text), style);
}
void Console::note(std::string_view text, Style style) {
  write(StandardStream::Errors, fmt::format("{}\n", text), style);
}

void Console::raw(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  clear_status();
  send(StandardStream::Output, bytes);
}

void Console::json(const json::value& value) {
  raw((out_is_terminal_ ? write_json_indented(value) : write_json(value)) + '\n');
}

void Console::error(const Error& error) {
  const std::lock_guard lock(mutex_);
  write(StandardStream::Errors, "error: ", Style::Red);
  note(error.message);
  if (!error.hint.empty()) note(error.hint);
}

void Console::show(const Event& event) {
  const std::lock_guard lock(mutex_);
  switch (event.kind) {
    case Event::Kind::Text:
      return print(event.text);
    case Event::Kind::Notice:
      return note(event.text, Style::Dim);
    case Event::Kind::Warning:
      return note("warning: " + event.text, Style::Yellow);
    case Event::Kind::Progress:
      if (!err_is_terminal_ || environment_variable("TERM") == "dumb") return;
      write(StandardStream::Errors, shortened(replace_all(status_line(event), "\n", " "), width() - 2), Style::Dim);
      status_shown_ = true;
  }
}

void Console::clear_status() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(status_shown_, false)) write_fully(StandardStream::Errors, "\r\x1B[K");
}

std::size_t Console::width() const {
  const std::size_t columns = terminal_columns(out_is_terminal_ ? StandardStream::Output : StandardStream::Errors);
  return columns >= 20 ? columns : 80;
}

std::optional<char> Console::read_byte(std::optional<std::chrono::steady_clock::time_point> deadline) const {
  while (!stop_.stop_requested() && (!deadline || std::chrono::steady_clock::now() < *deadline)) {
    if (wait_for_key()) return read_key();
  }
  return std::nullopt;
}

void Console::drop_typeahead() const {
  if (interactive_) drop_unread_keys();
}

std::optional<char> Console::ask_key(std::string_view prompt, std::string_view keys) {
  constexpr char kEndOfInput = 4;
  const SingleKeys single_keys;
  write(StandardStream::Errors, fmt::format("{} ", trim_end(prompt)), Style::Bold);
  for (auto byte = read_byte({}); byte && *byte != kEndOfInput; byte = read_byte({})) {
    const char key = keys.contains(*byte) ? *byte : to_lower(*byte);
    if (!keys.contains(key)) continue;
    note(trim(std::string(1, key)));
    return key;
  }
  note("");
  return std::nullopt;
}

std::optional<std::string> Console::ask_line(std::string_view prompt,
                                             std::optional<std::chrono::milliseconds> timeout) {
  write(StandardStream::Errors, fmt::format("{} ", trim_end(prompt)), Style::Bold);
  const auto deadline = timeout ? std::optional(std::chrono::steady_clock::now() + *timeout) : std::nullopt;
  std::string answer;
  for (auto byte = read_byte(deadline); byte; byte = read_byte(deadline)) {
    if (*byte == '\n') return std::string(trim(answer));
    answer += *byte;
  }
  note("");
  return std::nullopt;
}

}  // namespace stet::frontend
