#include "infra/system/interrupt.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "infra/system/run.h"

namespace stet {
namespace {

constexpr std::chrono::seconds kTimeToStop{5};
constexpr int kInterruptedExit = 130;

// A handler may post to a semaphore, but may not run stop callbacks. A thread does that for it.
sem_t signalled;
constinit std::atomic<bool> interrupted = false;

void handle_interrupts(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESETHAND;  // Without SA_RESTART, so that a wait for input or for the lock ends.
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(number, nullptr, &inherited);
    if (number != SIGHUP || inherited.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);  // Honours nohup.
  }
}

}  // namespace

bool was_interrupted() { return interrupted; }

Interrupts::Interrupts() {
  sem_init(&signalled, 0, 0);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  handle_interrupts([](int) {
    interrupted = true;
    sem_post(&signalled);
  });
  watcher_ = std::jthread([source = source_](const std::stop_token& finished) mutable {
    while (sem_wait(&signalled) != 0) {
    }
    if (finished.stop_requested()) return;
    source.request_stop();
    if (Run{.stop = finished}.sleep_for(kTimeToStop)) _exit(kInterruptedExit);
  });
}

Interrupts::~Interrupts() {
  handle_interrupts(SIG_DFL);
  watcher_.request_stop();
  watcher_.detach();  // The process is about to end, and to wake and join a thread would slow every command.
}

}  // namespace stet
