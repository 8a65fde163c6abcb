#include "core/parallel.h"

#include <fmt/format.h>
#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <future>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "core/cpu_quota.h"
#include "core/interrupt.h"
#include "welkin/error.h"

namespace welkin {
namespace {

// oneTBB's workers do not survive a fork, and may have held its locks. Nor can ThreadSanitizer see
// those locks in a packaged oneTBB. In both cases, tasks run on plain threads.
#ifdef WELKIN_PLAIN_THREADS
bool shuns_tbb = true;
#else
bool shuns_tbb = false;
#endif
[[maybe_unused]] const int kForkHandler =
    pthread_atfork(nullptr, nullptr, [] { shuns_tbb = true; });

/// Of plain threads. 0 is one a core.
thread_local int allowed_threads = 0;

void with_plain_threads(int threads, const std::function<void()>& work) {
  struct Restore {
    int before;
    ~Restore() { allowed_threads = before; }
  };
  const Restore restore{std::exchange(allowed_threads, threads)};
  work();
}

void run_on_plain_threads(int count, const std::function<void(int)>& task) {
  const int threads = std::min(count, thread_count());
  std::atomic<int> next = 0;
  const auto work = [&] {
    try {
      // A loop within a task starts no more threads, unless that task is alone.
      with_plain_threads(threads > 1 ? 1 : thread_count(), [&] {
        for (int i = next++; i < count; i = next++) task(i);
      });
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::max(threads - 1, 0));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  work();
  for (std::future<void>& worker : workers) worker.get();
}

void run_tasks(int count, const std::function<void(int)>& task) {
  if (shuns_tbb) return run_on_plain_threads(count, task);
  // Callers size their own tasks, so none are merged: that balances uneven ones best.
  tbb::parallel_for(0, count, task, tbb::simple_partitioner());
}

}  // namespace

void with_threads(int threads, const std::function<void()>& work) {
  if (threads < 0 || threads > kMaxThreads)
    throw Error(fmt::format("threads: expected 0 to {}, got {}", kMaxThreads, threads));
  // Threads past a quota only get throttled.
  static const int quota = cpu_quota().value_or(kMaxThreads);
  if (threads == 0) threads = std::min(thread_count(), quota);
  if (shuns_tbb) return with_plain_threads(threads, work);
  // TBB starts no more threads than there are cores unless it is told to.
  std::optional<tbb::global_control> allowance;
  if (threads > thread_count()) {
    allowance.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  tbb::task_arena(threads).execute([&] {
    // Workers take milliseconds to start, which can overlap with what `work` does alone.
    parallel_for(thread_count(), [](int) {});
    work();
  });
}

int thread_count() {
  if (!shuns_tbb) return tbb::this_task_arena::max_concurrency();
  return allowed_threads > 0 ? allowed_threads
                             : std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

void parallel_for(int count, const std::function<void(int)>& body) {
  run_tasks(count, [&](int i) {
    throw_if_interrupted();
    body(i);
  });
}

}  // namespace welkin
