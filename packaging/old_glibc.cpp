// What libstdc++ asks of a glibc newer than 2.28. Only the portable binary has this.

#include <dlfcn.h>
#include <pthread.h>
#include <sys/single_threaded.h>

#include <ctime>

extern "C" {

// False is always safe: reference counts are then atomic from the start.
char __libc_single_threaded = 0;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* deadline) {
  static auto* const real =
      reinterpret_cast<decltype(&pthread_cond_clockwait)>(dlsym(RTLD_NEXT, "pthread_cond_clockwait"));
  if (real != nullptr) return real(condition, mutex, clock, deadline);

  // Before 2.30, a wait can only go by the wall clock.
  constexpr long second = 1'000'000'000;
  timespec now{};
  timespec wall{};
  clock_gettime(clock, &now);
  clock_gettime(CLOCK_REALTIME, &wall);
  // A second is borrowed, so that this is never negative.
  const long nanoseconds = wall.tv_nsec + deadline->tv_nsec - now.tv_nsec + second;
  const timespec wall_deadline{.tv_sec = wall.tv_sec + (deadline->tv_sec - now.tv_sec) - 1 + (nanoseconds / second),
                               .tv_nsec = nanoseconds % second};
  return pthread_cond_timedwait(condition, mutex, &wall_deadline);
}
}
