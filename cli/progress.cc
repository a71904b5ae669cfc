#include "talus/cli/progress.h"

#include <iostream>

#include <indicators/progress_bar.hpp>

#include "talus/cli/console.h"

namespace talus::cli {

ProgressLine::ProgressLine(std::chrono::milliseconds delay)
    : on_terminal_(errors_go_to_a_terminal()), due_(std::chrono::steady_clock::now() + delay) {}

ProgressLine::~ProgressLine() {
  if (bar_ && !bar_->is_completed()) std::cerr << '\n';
}

void ProgressLine::show(double done) {
  if (!on_terminal_) return;
  if (!bar_) {
    if (std::chrono::steady_clock::now() < due_) return;
    namespace option = indicators::option;
    bar_ = std::make_unique<indicators::ProgressBar>(
        option::BarWidth{40}, option::ShowPercentage{true}, option::ShowRemainingTime{true},
        option::Stream{std::cerr});
  }
  if (const auto percent = static_cast<std::size_t>(done * 100); percent > bar_->current())
    bar_->set_progress(percent);
}

}  // namespace talus::cli
