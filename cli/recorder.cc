#include "talus/cli/recorder.h"

#include <filesystem>

#include "talus/io/internal/file.h"

namespace talus::cli {

Recorder::Recorder(World& world, const SimulateOptions& options, Job& job)
    : world_(world), options_(options), job_(job) {
  if (job.is_root() && !options.trajectory.empty())
    trajectory_.open(std::filesystem::path(options.trajectory), std::ios::binary);
  if (job.is_root() && !options.animation.empty())
    animation_.emplace(options.animation, static_cast<double>(options.every) / 60);
  after(0);
}

void Recorder::after(std::size_t steps) {
  if (steps % options_.every != 0) return;
  const auto print = [&](std::string_view text) {
    if (job_.is_root() && !(trajectory_ << text).flush())
      internal::throw_system_error(options_.trajectory);
  };
  if (!options_.trajectory.empty()) world_.print_trajectory(print, steps == 0);
  if (options_.animation.empty()) return;
  if (const std::optional<Image> frame = world_.draw_crowd(options_.picture, job_))
    animation_->add(*frame);
}

void Recorder::finish() {
  if (animation_) animation_->finish();
}

}  // namespace talus::cli
