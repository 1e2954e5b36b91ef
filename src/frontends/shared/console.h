// The terminal. Results go to stdout; progress, warnings and questions go to stderr.
#pragma once
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/json.h"
#include "infra/system/run.h"
#include "infra/system/terminal.h"

namespace stet::frontend {

enum class Style { Plain, Bold, Dim, Red, Green, Yellow, Cyan, Underline, RemovedWord, AddedWord };

/// `text` with control characters made visible, apart from line breaks and tabs.
[[nodiscard]] std::string printable(std::string_view text);

/// Safe to share between threads. Everything but raw() passes through printable(), so no text can drive the terminal.
class Console {
 public:
  explicit Console(std::stop_token stop = {});

  /// To stdout, styled only on a terminal.
  void print(std::string_view text, Style style = Style::Plain);
  void line(std::string_view text = {}, Style style = Style::Plain);
  /// Byte for byte, for a format that programs read.
  void raw(std::string_view bytes);
  /// One value and a line break; indented on a terminal.
  void json(const json::value& value);
  /// Fails if stdout did not take all of that, as on a full disk. A reader that has gone away is no failure.
  [[nodiscard]] Result<> check_output();

  /// A line on stderr.
  void note(std::string_view text, Style style = Style::Plain);
  void error(const Error& error);
  /// Progress becomes a status line on a terminal, Text is printed, and the rest are notes.
  void show(const Event& event);
  void clear_status();

  /// Whether a person is there to ask: stdin and stdout are both terminals.
  [[nodiscard]] bool interactive() const { return interactive_; }
  [[nodiscard]] bool on_terminal() const { return out_is_terminal_; }
  [[nodiscard]] std::size_t width() const;
  void drop_typeahead() const;
  /// Waits for one of `keys`, without Enter. Nothing at the end of input or on Ctrl-C.
  [[nodiscard]] std::optional<char> ask_key(std::string_view prompt, std::string_view keys);
  /// Nothing at the end of input, on Ctrl-C, or once `timeout` has passed.
  [[nodiscard]] std::optional<std::string> ask_line(std::string_view prompt,
                                                    std::optional<std::chrono::milliseconds> timeout = {});

 private:
  void write(StandardStream stream, std::string_view text, Style style);
  void send(StandardStream stream, std::string_view bytes);
  [[nodiscard]] std::optional<char> read_byte(std::optional<std::chrono::steady_clock::time_point> deadline) const;

  std::stop_token stop_;
  std::recursive_mutex mutex_;
  bool out_is_terminal_;
  bool err_is_terminal_;
  bool interactive_;
  bool colour_;
  bool status_shown_ = false;
  int output_error_ = 0;  ///< From the first write to stdout that failed; no other is tried.
};

}  // namespace stet::frontend
