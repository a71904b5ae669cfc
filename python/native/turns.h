// Sharing one terrain among Python threads, none of which holds the GIL while it works.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <type_traits>
#include <utility>

#include <nanobind/nanobind.h>

#include "talus/core/function_ref.h"

namespace talus::python {

namespace nb = nanobind;

/// Runs `work` with the GIL released, in a oneTBB arena of `thread_count()` threads.
void without_gil(FunctionRef<void()> work);

/// The most threads that a call uses. Setting 0 gives every core.
int thread_count();
void set_thread_count(int count);

/// Call once. A fork keeps none of oneTBB's threads, so a child works on the calling thread.
void prepare_for_forks();

/// The user's functions of a streamed world, which its snapshots and forks share.
class Callbacks {
 public:
  nb::object fill;
  nb::object store;

  /// During a turn, on any thread: takes the GIL, calls `function` and hands on its result.
  void call(nb::handle function, FunctionRef<nb::tuple()> arguments,
            FunctionRef<void(nb::handle)> use_result);

  /// Whether one has been running for so long that it may be waiting for the caller.
  bool is_overdue() const;

 private:
  /// The GIL guards these.
  int forks_seen_ = 0;
  int running_ = 0;
  std::chrono::steady_clock::time_point last_progress_;
};

/// A terrain's lock: readers go together, and a writer alone.
class Turns {
 public:
  enum class Use : std::uint8_t { kRead, kWrite };

  /// Set these before Python sees the terrain. A snapshot has no writers, so its readers take no
  /// lock.
  Callbacks* callbacks = nullptr;
  bool is_snapshot = false;

  /// Waits for a turn, then returns `work()`, run as `without_gil` does. Where waiting would never
  /// end, it raises RuntimeError. Signals interrupt the wait.
  template <class Work>
  auto take(Use use, const Work& work) {
    if constexpr (std::is_void_v<decltype(work())>) {
      run(use, work);
    } else {
      std::optional<decltype(work())> result;
      run(use, [&] { result.emplace(work()); });
      return *std::move(result);
    }
  }

 private:
  void run(Use use, FunctionRef<void()> work);

  std::shared_timed_mutex terrain_;
  /// Held while waiting for `terrain_`, or readers that overlap would keep a writer out for ever.
  std::timed_mutex next_;
  std::atomic<bool> writing_ = false;
  /// The GIL guards this.
  int forks_seen_ = 0;
};

}  // namespace talus::python
