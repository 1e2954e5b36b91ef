#include "infra/system/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "infra/system/descriptor.h"
#include "infra/system/interrupt.h"

namespace stet {

void fill_closed_streams() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

int write_fully(StandardStream stream, std::string_view bytes) {
  constexpr int kPatienceMs = 200;
  const int descriptor = std::to_underlying(stream);
  while (!bytes.empty()) {
    const bool leaving = was_interrupted();
    pollfd wait{descriptor, POLLOUT, 0};
    if (leaving && poll(&wait, 1, kPatienceMs) == 0) return EINTR;
    const auto written =
        write(descriptor, bytes.data(), leaving ? std::min<std::size_t>(bytes.size(), PIPE_BUF) : bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      poll(&wait, 1, kPatienceMs);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

bool wait_for_key() { return has_input(STDIN_FILENO, kStopCheck); }

std::optional<char> read_key() {
  char byte = 0;
  return read(STDIN_FILENO, &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
}

bool is_terminal(StandardStream stream) { return isatty(std::to_underlying(stream)) == 1; }

std::size_t terminal_columns(StandardStream stream) {
  winsize size{};
  ioctl(std::to_underlying(stream), TIOCGWINSZ, &size);
  return size.ws_col;
}

void drop_unread_keys() { tcflush(STDIN_FILENO, TCIFLUSH); }

struct SingleKeys::Settings {
  termios modes;
};

SingleKeys::SingleKeys() {
  termios modes{};
  if (tcgetattr(STDIN_FILENO, &modes) != 0) return;
  saved_ = std::make_unique<Settings>(Settings{modes});
  modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  modes.c_cc[VMIN] = 1;
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &modes);
}

SingleKeys::~SingleKeys() {
  if (saved_) tcsetattr(STDIN_FILENO, TCSANOW, &saved_->modes);
}

}  // namespace stet
