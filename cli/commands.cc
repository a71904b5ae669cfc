#include "talus/cli/commands.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <iterator>

#include <indicators/progress_bar.hpp>
#include <unistd.h>

#include "talus/cli/world.h"
#include "talus/io/internal/file.h"

namespace talus::cli {
namespace {

/// Prints an object as one line of JSON, or as a line for each key.
void print_report(const Json& report, bool json) {
  if (json) {
    std::cout << report.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
    return;
  }
  for (const auto& [key, value] : report.items()) {
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    const std::string text = value.is_string()         ? value.get<std::string>()
                             : value.is_number_float() ? std::format("{:.3f}", value.get<double>())
                                                       : value.dump();
    std::cout << std::format("{:<22} {}\n", label, text);
  }
}

/// Fails before the work, rather than after it, and leaves the file as it was.
void require_writable(const std::string& file, const WorldOptions& world) {
  std::error_code ignored;
  if (std::filesystem::equivalent(file, world.name, ignored)) {
    internal::throw_file_error(file, "this is the world's own file; write to another");
  }
  const std::filesystem::file_status status = std::filesystem::symlink_status(file, ignored);
  // Opening and closing a pipe would end its reader.
  if (file.empty() || std::filesystem::is_fifo(status)) return;
  if (!std::ofstream(file, std::ios::app)) internal::throw_system_error(file);
  if (!std::filesystem::exists(status)) std::filesystem::remove(file, ignored);
}

void write_csv(const std::string& file, const std::vector<std::vector<double>>& columns) {
  std::string text = columns.size() == 2 ? "x,y\n" : "x,y,z\n";
  for (std::size_t row = 0; row < columns.front().size(); ++row) {
    for (const std::vector<double>& column : columns) {
      std::format_to(std::back_inserter(text), "{},", column[row]);
    }
    text.back() = '\n';
  }
  internal::write_file(file, text);
}

/// Returns the seconds spent in the steps themselves.
double run_steps(Crowd& crowd, std::size_t steps) {
  namespace option = indicators::option;
  indicators::ProgressBar bar(option::BarWidth{40}, option::ShowPercentage{true},
                              option::ShowRemainingTime{true}, option::Stream{std::cerr});
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  std::chrono::duration<double> elapsed{};
  for (std::size_t step = 0; step < steps; ++step) {
    const auto start = std::chrono::steady_clock::now();
    crowd.step();
    elapsed += std::chrono::steady_clock::now() - start;
    const std::size_t percent = (step + 1) * 100 / steps;
    if (on_terminal && percent > bar.current()) bar.set_progress(percent);
  }
  return elapsed.count();
}

}  // namespace

void run_simulate(const WorldOptions& world, const SimulateOptions& options) {
  require_writable(options.out, world);
  require_writable(options.picture.file, world);
  const std::unique_ptr<World> terrain = open_world(world);
  const std::unique_ptr<Crowd> crowd = terrain->make_crowd(options);
  const double seconds = run_steps(*crowd, options.steps);
  const double body_steps =
      static_cast<double>(options.bodies) * static_cast<double>(options.steps);

  if (!options.out.empty()) write_csv(options.out, crowd->centres());
  if (!options.picture.file.empty())
    write_png(options.picture.file, crowd->render(options.picture));
  print_report({{"world", world.name},
                {"isa", isa_name(world.batch.isa)},
                {"threads", world.threads},
                {"bodies", options.bodies},
                {"steps", options.steps},
                {"seconds", seconds},
                {"body_steps_per_second", std::llround(seconds > 0 ? body_steps / seconds : 0)},
                {"inside_solid", crowd->count_inside_solid()},
                {"checksum", std::format("{:016x}", crowd->checksum())}},
               options.json);
}

void run_info(const WorldOptions& world, bool json) {
  Json report = {{"world", world.name}};
  report.update(open_world(world)->info());
  print_report(report, json);
}

void run_render(const WorldOptions& world, const PictureOptions& picture) {
  require_writable(picture.file, world);
  write_png(picture.file, open_world(world)->render(picture));
}

}  // namespace talus::cli
