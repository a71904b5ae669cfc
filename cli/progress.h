#pragma once

#include <chrono>
#include <memory>

namespace indicators {
class ProgressBar;
}

namespace talus::cli {

/// A progress bar on standard error, if that is a terminal.
class ProgressLine {
 public:
  /// It appears only if the work is still under way after `delay`.
  explicit ProgressLine(std::chrono::milliseconds delay = {});
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  /// Ends the line of work that has failed.
  ~ProgressLine();

  /// From 0 to 1.
  void show(double done);

 private:
  bool on_terminal_;
  std::chrono::steady_clock::time_point due_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace talus::cli
