#include "talus/python/native/turns.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include "talus/core/error.h"

namespace talus::python {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// How often a thread that waits looks for signals.
constexpr auto kSignalPeriod = 50ms;

/// A callback that has kept its terrain this long is taken to be waiting for the threads behind it.
constexpr auto kCallbackPatience = 5s;

/// The kernels take up to about 100 KB, and a thread that waits for one may start another.
constexpr std::ptrdiff_t kStackNeeded = 512 << 10;

std::atomic<int> thread_limit = 0;
std::atomic<bool> workers_started = false;
std::atomic<bool> workers_lost = false;
std::atomic<int> forks = 0;
std::atomic<int> threads_in_signal_handlers = 0;

thread_local std::unique_ptr<tbb::task_arena> limited_arena;
thread_local std::unique_ptr<tbb::task_arena> arena_for_child;

/// The terrains whose callbacks this thread is inside.
thread_local std::vector<const Callbacks*> calling_back;

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

/// Once the interpreter is exiting, it ends a thread that wants the GIL by unwinding its stack,
/// which aborts the process at the first destructor. Such a thread sleeps here instead.
template <class Call>
auto survive_exit(const Call& call_into_python) {
  try {
    return call_into_python();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(1h);
  }
}

void release_gil_for(FunctionRef<void()> work) {
  PyThreadState* const state = PyEval_SaveThread();
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  survive_exit([&] { PyEval_RestoreThread(state); });
  if (failure) std::rethrow_exception(failure);
}

/// A thread may have been given a small stack, and callbacks can nest without end.
void require_stack() {
#if defined(__linux__)
  thread_local const char* const lowest = [] {
    pthread_attr_t attributes;
    void* address = nullptr;
    std::size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
      pthread_attr_getstack(&attributes, &address, &size);
      pthread_attr_destroy(&attributes);
    }
    return static_cast<const char*>(address);
  }();
  // A coroutine's stack may lie anywhere, and then the difference is negative or large.
  const std::ptrdiff_t left = static_cast<const char*>(__builtin_frame_address(0)) - lowest;
  require(left < 0 || left >= kStackNeeded,
          "a call into Talus needs 512 KiB of stack, and this thread has less");
#endif
}

void run_in_arena(FunctionRef<void()> work) {
  // Or a callback that queries other terrain could pick up its own terrain's tasks while it waits.
  const auto isolated = [&] { tbb::this_task_arena::isolate([&] { work(); }); };
  const int threads = thread_count();
  if (threads > 1) workers_started = true;
  if ((thread_limit == 0 && !workers_lost) || !calling_back.empty()) return isolated();
  if (!limited_arena || limited_arena->max_concurrency() != threads) {
    limited_arena = std::make_unique<tbb::task_arena>(threads);
  }
  limited_arena->execute(isolated);
}

// Making an arena takes locks that a worker may hold at the fork, so the parent makes the child's.
void before_fork() {
  if (!workers_started || arena_for_child) return;
  arena_for_child = std::make_unique<tbb::task_arena>(1);
  arena_for_child->initialize();
}

void in_child() {
  ++forks;
  if (!arena_for_child || workers_lost) return;
  workers_lost = true;
  limited_arena.swap(arena_for_child);
}

}  // namespace

void without_gil(FunctionRef<void()> work) {
  require_stack();
  release_gil_for([&] { run_in_arena(work); });
}

int thread_count() {
  if (workers_lost) return 1;
  const int cores = tbb::info::default_concurrency();
  const int limit = thread_limit;
  return limit > 0 ? std::min(limit, cores) : cores;
}

void set_thread_count(int count) { thread_limit = count; }

void prepare_for_forks() { pthread_atfork(before_fork, nullptr, in_child); }

void Turns::run(Use use, FunctionRef<void()> work) {
  if (is_snapshot) {
    if (use == Use::kWrite) throw Error("a snapshot cannot be changed, but its fork() can");
    return without_gil(work);
  }
  require(std::ranges::count(calling_back, callbacks) == 0,
          "a terrain cannot be used from inside its own fill or store function");
  require_stack();
  if (forks_seen_ != forks) {
    require(
        !writing_,
        "this process was forked while a thread was changing the terrain, so its copy is broken");
    // The threads that held the locks are gone.
    std::construct_at(&terrain_);
    std::construct_at(&next_);
    forks_seen_ = forks;
  }
  std::unique_lock next(next_, std::defer_lock);
  for (const int forks_before = forks; forks == forks_before;) {
    // A thread keeps `next_` while its signal handler runs, and that may need others to pass it.
    const bool may_pass = next || threads_in_signal_handlers > 0;
    bool started = false;
    const auto run_if_held = [&](const auto& lock) {
      if (started = lock.owns_lock(); !started) return;
      next = {};
      writing_ = use == Use::kWrite;
      const auto finish = [](Turns* self) { self->writing_ = false; };
      const std::unique_ptr<Turns, decltype(finish)> at_end(this, finish);
      run_in_arena(work);
    };
    release_gil_for([&] {
      if (!may_pass && !next.try_lock_for(kSignalPeriod)) return;
      if (use == Use::kWrite) return run_if_held(std::unique_lock(terrain_, kSignalPeriod));
      run_if_held(std::shared_lock(terrain_, kSignalPeriod));
    });
    if (started) return;
    require(callbacks == nullptr || !callbacks->is_overdue(),
            "the terrain's fill or store function has not returned for 5 seconds; it must not wait "
            "for a thread that uses the terrain");
    ++threads_in_signal_handlers;
    const int failed = PyErr_CheckSignals();
    --threads_in_signal_handlers;
    if (failed != 0) throw nb::python_error();
  }
  next.release();  // A signal handler forked, so start again.
  run(use, work);
}

bool Callbacks::is_overdue() const {
  return forks_seen_ == forks && running_ > 0 && Clock::now() - last_progress_ >= kCallbackPatience;
}

void Callbacks::call(nb::handle function, FunctionRef<nb::tuple()> arguments,
                     FunctionRef<void(nb::handle)> use_result) {
  require(Py_IsInitialized() != 0, "the interpreter is exiting");
  const PyGILState_STATE gil = survive_exit(PyGILState_Ensure);
  calling_back.push_back(this);
  if (std::exchange(forks_seen_, forks) != forks) running_ = 0;
  ++running_;
  last_progress_ = Clock::now();
  const auto leave = [&](Callbacks*) {
    last_progress_ = Clock::now();
    --running_;
    survive_exit([&] { PyGILState_Release(gil); });
    calling_back.pop_back();
  };
  const std::unique_ptr<Callbacks, decltype(leave)> at_end(this, leave);
  const nb::tuple given = arguments();
  const int forks_before = forks;
  const nb::object result =
      nb::steal(survive_exit([&] { return PyObject_CallObject(function.ptr(), given.ptr()); }));
  if (forks != forks_before && workers_lost) {
    // The call around this would wait for ever for its other threads, which a fork does not keep.
    std::fputs("talus: a forked child cannot return from a fill or store function\n", stderr);
    std::_Exit(1);
  }
  if (!result.is_valid()) throw nb::python_error();
  use_result(result);
}

}  // namespace talus::python
