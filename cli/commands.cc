#include "talus/cli/commands.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>

#include "talus/cli/console.h"
#include "talus/cli/progress.h"
#include "talus/cli/query.h"
#include "talus/cli/recorder.h"
#include "talus/cli/world.h"
#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/open_file.h"

namespace talus::cli {
namespace {

/// Prints an object as one line of JSON, or as a line for each key.
void print_report(const Json& report, bool json) {
  if (json) {
    std::cout << report.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
    return;
  }
  std::size_t width = 22;
  for (const auto& item : report.items()) width = std::max(width, item.key().size());
  for (const auto& [key, value] : report.items()) {
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    const std::string text = value.is_string() ? value.get<std::string>()
                             : key == "seconds"
                                 ? std::format("{:.3f}", value.get<double>())
                                 : value.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::cout << std::format("{:<{}} {}\n", label, width, text);
  }
}

void require_other_file(const std::string& file, const std::string& world) {
  std::error_code ignored;
  if (std::filesystem::equivalent(file, world, ignored)) {
    internal::throw_file_error(file, "this is the world's own file; write to another");
  }
}

/// Fails before the work, rather than after it, and leaves the file as it was.
void require_writable(const std::string& file) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::symlink_status(file, ignored);
  // Opening and closing a pipe would end its reader.
  if (file.empty() || std::filesystem::is_fifo(status)) return;
  if (!std::ofstream(std::filesystem::path(file), std::ios::app))
    internal::throw_system_error(file);
  if (!std::filesystem::exists(status)) std::filesystem::remove(file, ignored);
}

/// The same for a .talus file, which needs a new file beside it.
void require_replaceable(const std::string& file) {
  internal::in_context(file, [&] { const internal::ReplacementFile trial(file); });
}

/// `flags` names the two that give these files. Either may be empty.
void require_apart(const std::string& first, const std::string& second, const std::string& flags) {
  const auto place_of = [](const std::string& file) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
  };
  if (!first.empty() && !second.empty() && place_of(first) == place_of(second)) {
    internal::throw_file_error(second, flags + " need a file each");
  }
}

void check_outputs(const WorldOptions& world, const SimulateOptions& options) {
  for (const std::string& file :
       {options.out, options.picture.file, options.trajectory, options.animation}) {
    require_other_file(file, world.name);
    require_other_file(file, options.resume);
    require_writable(file);
  }
  require_apart(options.out, options.picture.file, "--out and --png");
  for (const std::string& file :
       {options.out, options.picture.file, options.animation, options.save})
    require_apart(file, options.trajectory, "--trajectory and the other outputs");
  require_apart(options.out, options.animation, "--out and --animation");
  if (options.save.empty()) return;
  if (options.resume.empty()) require_other_file(options.save, world.name);
  require_replaceable(options.save);
  require_apart(options.out, options.save, "--out and --save");
}

void write_csv(const std::string& file, World& world, const Job& job) {
  std::ofstream stream;
  if (job.is_root()) stream.open(std::filesystem::path(file), std::ios::binary);
  world.print_centres([&](std::string_view text) {
    if (job.is_root() && !(stream << text).flush()) internal::throw_system_error(file);
  });
}

/// What one process spent.
struct Usage {
  double seconds = 0;
  internal::Traffic traffic;
  std::uint64_t peak_memory_bytes = 0;
};

/// For the root: the most time and memory of any process, and the bytes of them all.
Usage combine(const Usage& mine, Job& job) {
  Usage all = {.traffic = {.rebalances = mine.traffic.rebalances}};
  for (const Usage& each : job.gather<Usage>({mine})) {
    all.seconds = std::max(all.seconds, each.seconds);
    all.traffic.bytes_received += each.traffic.bytes_received;
    all.peak_memory_bytes = std::max(all.peak_memory_bytes, each.peak_memory_bytes);
  }
  return all;
}

/// Returns the time and traffic of the steps themselves.
Usage run_steps(World& world, internal::Crowd& crowd, const SimulateOptions& options, Job& job) {
  const std::size_t steps = options.steps;
  ProgressLine progress;
  Recorder recorder(world, options, job);
  const internal::Traffic before = job.traffic();
  std::chrono::duration<double> elapsed{};
  for (std::size_t step = 0; step < steps; ++step) {
    const auto start = std::chrono::steady_clock::now();
    crowd.step();
    if (!options.picture.file.empty()) world.record_trails(steps - step - 1);
    elapsed += std::chrono::steady_clock::now() - start;
    recorder.after(step + 1);
    if (job.is_root()) progress.show((step + 1.0) / steps);
  }
  recorder.finish();
  const internal::Traffic after = job.traffic();
  return {elapsed.count(),
          {after.bytes_received - before.bytes_received, after.rebalances - before.rebalances}};
}

}  // namespace

void run_simulate(const WorldOptions& world, const SimulateOptions& options, Job& job) {
  job.run([&] {
    if (job.is_root()) check_outputs(world, options);
  });
  std::unique_ptr<World> terrain;
  job.run([&] { terrain = open_world(world, options, job.shard()); });
  internal::Crowd& crowd = terrain->start_crowd(options, job);
  // Counting also has the processes start their clocks together.
  const std::size_t bodies = crowd.size();
  Usage usage = run_steps(*terrain, crowd, options, job);

  if (!options.save.empty()) terrain->save_checkpoint(options.save);
  if (!options.out.empty()) write_csv(options.out, *terrain, job);
  if (!options.picture.file.empty()) {
    if (const auto picture = terrain->draw_crowd(options.picture, job))
      write_png(options.picture.file, *picture);
  }
  const auto arrivals = crowd.arrivals();
  const std::size_t inside_solid = crowd.count_inside_solid();
  const std::uint64_t checksum = crowd.checksum();
  usage.peak_memory_bytes = peak_memory_bytes();
  const auto [seconds, traffic, peak_memory] = combine(usage, job);
  if (!job.is_root()) return;

  const double body_steps = static_cast<double>(bodies) * static_cast<double>(options.steps);
  Json report = {{"world", options.resume.empty() ? world.name : options.resume},
                 {"isa", isa_name(world.batch.isa)}};
  if (job.is_mpi()) report["ranks"] = job.shard().count;
  report.update({{"threads", world.threads},
                 {"bodies", bodies},
                 {"steps", options.steps},
                 {"total_steps", crowd.steps_taken()},
                 {"seconds", seconds},
                 {"body_steps_per_second", std::llround(seconds > 0 ? body_steps / seconds : 0)}});
  if (job.is_mpi()) {
    report["bytes_exchanged_per_step"] =
        traffic.bytes_received / std::max<std::size_t>(options.steps, 1);
    report["rebalances"] = traffic.rebalances;
  }
  if (arrivals) report.update({{"arrived", arrivals->arrived}, {"no_route", arrivals->no_route}});
  report.update({{"peak_memory_bytes", peak_memory},
                 {"inside_solid", inside_solid},
                 {"checksum", std::format("{:016x}", checksum)}});
  print_report(report, options.json);
}

void run_query(const WorldOptions& world, const std::string& file) {
  std::filebuf opened;
  if (file != "-" &&
      opened.open(std::filesystem::path(file), std::ios::in | std::ios::binary) == nullptr)
    internal::throw_system_error(file);
  const std::unique_ptr<World> terrain = open_world(world);
  internal::in_context(file == "-" ? "standard input" : file, [&] {
    const std::size_t bad_lines =
        answer_queries(terrain->operations(), file == "-" ? *std::cin.rdbuf() : opened, std::cout);
    if (bad_lines == 0 || !std::cout) return;
    throw Error(std::to_string(bad_lines) + (bad_lines == 1 ? " line was" : " lines were") +
                " answered with an error");
  });
}

void run_info(const WorldOptions& world, bool json) {
  Json report = {{"world", world.name}};
  report.update(open_world(world)->info());
  print_report(report, json);
}

void run_render(const WorldOptions& world, const PictureOptions& picture) {
  require_other_file(picture.file, world.name);
  require_writable(picture.file);
  write_png(picture.file, open_world(world)->render(picture));
}

void run_convert(const WorldOptions& world, const std::string& file) {
  require_other_file(file, world.name);
  require_replaceable(file);
  open_world(world)->save(file);
}

}  // namespace talus::cli
