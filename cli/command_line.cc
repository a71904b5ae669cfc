// The flags of `talus` and `talus-mpi`. docs/command.md describes them.

#include "talus/cli/command_line.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>
#include <mutex>
#include <new>
#include <sstream>

#include <CLI/CLI.hpp>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/cli/commands.h"
#include "talus/cli/console.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/text.h"
#include "talus/simulation/voxel/crowd.h"

namespace talus::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kUsageError = 2;

constexpr const char* kDefaultWorld = "hills";

struct Arguments {
  WorldOptions world;
  std::string isa{isa_name(best_isa())};
  SimulateOptions simulate;
  PictureOptions picture;
  std::string query_file = "-";
  std::string talus_file;
  bool json = false;
};

/// A decimal number from `low` to `high`. CLI11 alone would read 010 as 8, and pass a NaN.
template <class T>
CLI::Validator number_from(T low, T high, const std::string& kind) {
  const auto check = [=](std::string& text) -> std::string {
    T value = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result read = std::from_chars(text.data(), end, value);
    if (read.ec != std::errc() || read.ptr != end || !(low <= value && value <= high)) {
      std::ostringstream message;
      message << "'" << text << "' is not " << kind << " from " << low << " to " << high;
      return message.str();
    }
    text = std::to_string(value);
    return "";
  };
  return {check, ""};
}

CLI::Validator whole_number(std::uint64_t low, std::uint64_t high) {
  return number_from(low, high, "a whole number");
}

CLI::Validator real_number(double low, double high) { return number_from(low, high, "a number"); }

/// Of "X,Y,Z".
Point read_point(const std::string& flag, const std::string& text) {
  const std::vector<std::string> numbers = CLI::detail::split(text, ',');
  if (numbers.size() != 3) throw CLI::ValidationError(flag, "'" + text + "' is not X,Y,Z");
  Point point;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string number = CLI::detail::trim_copy(numbers[axis]);
    if (const std::string fault = real_number(-1e15, 1e15)(number); !fault.empty())
      throw CLI::ValidationError(flag, fault);
    std::from_chars(number.data(), number.data() + number.size(), point[axis]);
  }
  return point;
}

/// `take` gets each point that is given.
CLI::Option* add_point(CLI::App& command, const std::string& flag,
                       const std::function<void(Point)>& take, const std::string& description) {
  return command.add_option(flag, description)
      ->type_name("X,Y,Z")
      ->each([=](const std::string& text) { take(read_point(flag, text)); });
}

/// Keeps a slip of the hand from writing a file of one kind over another.
CLI::Validator name_ending(const std::string& extension) {
  const auto check = [=](const std::string& file) {
    return internal::has_extension(file, extension) ? ""
                                                    : "'" + file + "' does not end in " + extension;
  };
  return {check, ""};
}

/// An empty name, as from an unset shell variable, must not pass for a flag left out.
std::string check_not_empty(const std::string& name) {
  return name.empty() ? "the name is empty" : "";
}

void add_import_flags(CLI::App& command, WorldOptions& world) {
  ImportFlags& flags = world.import;
  for (CLI::Option* const option :
       {command.add_flag("--solid", flags.solid, "Fill the inside of a closed mesh"),
        command.add_flag("--keep-unknown", flags.keep_unknown,
                         "Make an OctoMap's unknown space material 2"),
        command
            .add_option("--height-scale", flags.height_scale,
                        "Multiplies a raster's values. With it, a PNG is a height map")
            ->check(real_number(1e-9, 1e9)),
        command
            .add_option("--pixel-size", flags.pixel_size,
                        "The edge of a pixel, in a raster that does not give it")
            ->check(real_number(1e-6, 1e6))
            ->default_str("1"),
        command.add_flag("--shown-indices", world.shown_indices,
                         "Number a .vox file's materials as MagicaVoxel's palette shows them")}) {
    option->group("Other files");
  }
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.option_defaults()->always_capture_default();
  command
      .add_option(
          "WORLD", arguments.world.name,
          "A .talus, .vox, mesh, point cloud, OctoMap, GeoTIFF, Tiled or PNG file, or one of "
          "hills, building, scanned, chapel, endless, loops, empty-voxels and empty-tiles")
      ->required(name != "simulate")
      ->check(check_not_empty)
      ->default_str(name == "simulate" ? kDefaultWorld : "");
  command.add_option("--threads", arguments.world.threads, "Threads to work on")
      ->transform(whole_number(1, 1024));
  command.add_option("--isa", arguments.isa, "Instruction set")
      ->check(CLI::IsMember({"scalar", "sse2", "avx2", "avx512", "neon"}));
  command
      .add_option("--voxel-size", arguments.world.voxel_size,
                  "The edge of a voxel in world units, which simulate takes for metres")
      ->check(real_number(1e-6, 1e6))
      ->default_str("1, or what suits the file");
  command.add_option("--up", arguments.world.up, "Which of the file's axes is up")
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case))
      ->default_str("what is usual for the file");
  command
      .add_option("--memory-budget", arguments.world.memory_budget,
                  "Mebibytes of terrain that a streamed world keeps loaded")
      ->transform(whole_number(1, 1'000'000))
      ->default_str("128, and more for a large crowd");
  command
      .add_option("--layer", arguments.world.tiled.layers,
                  "A layer or group that collides; may be repeated")
      ->allow_extra_args(false)
      ->default_str("")
      ->group("Tiled maps");
  command
      .add_flag("--opaque-pixels", arguments.world.tiled.opaque_pixels,
                "Shape tiles by their images, in tilesets with no collision shapes")
      ->group("Tiled maps");
  add_import_flags(command, arguments.world);
  return command;
}

void add_picture_flags(CLI::App& command, PictureOptions& picture) {
  VoxelPictureOptions& voxels = picture.voxels;
  const auto add_edge = [&](const std::string& name, int& exact, int& limit) {
    command
        .add_option(name, exact,
                    "Pixels. For tiles, a limit (default " + std::to_string(limit) + ")")
        ->transform(whole_number(1, kMaxImageEdge))
        ->each([&limit](const std::string& text) { limit = std::stoi(text); });
  };
  command.option_defaults()->group("Pictures");
  add_edge("--width", voxels.width, picture.tiles.max_width);
  add_edge("--height", voxels.height, picture.tiles.max_height);
  command.option_defaults()->group("Pictures of voxels");
  command.add_option("--samples", voxels.samples, "Light paths a pixel")
      ->transform(whole_number(1, 1024));
  command
      .add_option("--yaw", voxels.yaw,
                  "The camera's bearing, in degrees towards +X from +Z, or from -Y if Z is up")
      ->check(real_number(-360, 360));
  command.add_option("--pitch", voxels.pitch, "The camera's angle above level, in degrees")
      ->check(real_number(-89, 89));
  command.add_option("--zoom", voxels.zoom, "1 frames the whole terrain")
      ->check(real_number(0.01, 10000));
  add_point(
      command, "--eye", [&](Point at) { voxels.eye = at; },
      "Where the camera stands, in place of --yaw and --pitch");
  add_point(command, "--target", [&](Point at) { voxels.target = at; }, "What it looks at");
  command.add_option("--cut", voxels.cut, "Leave out what is above this height")
      ->check(real_number(-1e15, 1e15));
}

void add_simulate_flags(CLI::App& command, SimulateOptions& options) {
  const internal::VoxelCrowdOptions defaults;
  command.add_option("--bodies", options.bodies, "Bodies in the crowd")
      ->transform(whole_number(0, 100'000'000))
      ->default_str(std::to_string(defaults.bodies));
  command.add_option("--steps", options.steps, "Steps, of a sixtieth of a second each")
      ->transform(whole_number(0, 1'000'000'000));
  command.add_option("--seed", options.seed, "Decides every random choice")
      ->transform(whole_number(0, UINT64_MAX))
      ->default_str(std::to_string(defaults.seed));
  command.add_option("--shape", options.shape, "The bodies' shape, on voxels (default: box)")
      ->check(CLI::IsMember({"box", "sphere", "capsule"}));
  command.add_option("--craters", options.craters, "Edits to the terrain in each step")
      ->transform(whole_number(0, internal::kMaxCraters))
      ->default_str(std::to_string(defaults.craters));
  command.add_flag("--separate", options.separate, "Bodies keep apart, on voxels");
  add_point(
      command, "--goal", [&](Point at) { options.goals.push_back(at); },
      "Bodies head for the nearest goal, and leave there. Repeat it for more")
      ->take_all();
  command
      .add_option("--save", options.save,
                  "Write the terrain and the crowd to a .talus file at the end")
      ->check(name_ending(".talus"));
  command.add_option("--resume", options.resume, "Go on from a file that --save wrote")
      ->check(check_not_empty);
  command.add_option("--png", options.picture.file, "Draw the terrain and the bodies at the end")
      ->check(name_ending(".png"));
  command.add_option("--out", options.out, "Write the final centres to a CSV file")
      ->check(check_not_empty);
  command
      .add_option("--trajectory", options.trajectory,
                  "Write the centres to a CSV file as they move")
      ->check(check_not_empty);
  command.add_option("--animation", options.animation, "Draw the bodies as they move")
      ->check(name_ending(".gif"));
  command.add_option("--every", options.every, "Steps from one row or frame of those to the next")
      ->transform(whole_number(1, 1'000'000'000));
  command.add_flag("--json", options.json, "Report as one JSON object");
  add_picture_flags(command, options.picture);
}

void add_commands(CLI::App& app, Arguments& arguments, const Job& job) {
  app.require_subcommand(0, 1);
  add_simulate_flags(add_command(app, "simulate", "Have a crowd roam the terrain", arguments),
                     arguments.simulate);
  if (job.is_mpi()) return;
  add_command(app, "query", "Answer queries, one JSON object a line", arguments)
      .add_option("FILE", arguments.query_file, "The queries, or - for standard input")
      ->check(check_not_empty);
  add_command(app, "info", "Show size, contents and memory", arguments)
      .add_flag("--json", arguments.json, "Report as one JSON object");
  CLI::App& render = add_command(app, "render", "Draw a picture", arguments);
  render.add_option("FILE", arguments.picture.file, "The PNG file to write")
      ->required()
      ->check(name_ending(".png"));
  add_picture_flags(render, arguments.picture);
  add_command(app, "convert", "Save the terrain in Talus's own format", arguments)
      .add_option("FILE", arguments.talus_file, "The .talus file to write")
      ->required()
      ->check(name_ending(".talus"));
}

void print_error(const std::string& message) {
  std::cerr << "talus: " + internal::on_one_line(message) + '\n';
}

int fail(const Job& job, const std::string& message, int status) {
  if (job.is_root()) print_error(message);
  return status;
}

/// Of the exception that is being handled.
std::string current_cause() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& error) {
    return error.what();
  }
}

/// For an exception that nothing can catch, as when oneTBB cannot start a thread.
[[noreturn]] void exit_with_cause() {
  if (!std::current_exception()) std::abort();
  static std::mutex first;
  const std::lock_guard only_one_thread(first);
  print_error(current_cause());
  std::_Exit(kFailure);
}

/// Mebibytes that hold the ground under so many bodies on `endless`, with room to spare.
std::size_t budget_for(std::size_t bodies) {
  return std::min<std::size_t>(128 + bodies / 500, 384);
}

int run_command(const std::string& command, const Arguments& arguments, Job& job) {
  if (command == "simulate") run_simulate(arguments.world, arguments.simulate, job);
  if (command == "info") run_info(arguments.world, arguments.json);
  if (command == "render") run_render(arguments.world, arguments.picture);
  if (command == "convert") run_convert(arguments.world, arguments.talus_file);
  if (command == "query") run_query(arguments.world, arguments.query_file);
  return std::cout.flush() ? 0 : fail(job, "standard output cannot be written", kFailure);
}

int run(int argc, char** argv, Job& job) {
  CLI::App app("Terrain collision for large simulations.", job.is_mpi() ? "talus-mpi" : "talus");
  Arguments arguments = {{.threads = job.default_threads(tbb::info::default_concurrency())}};
  add_commands(app, arguments, job);
  try {
    app.parse(argc, app.ensure_utf8(argv));
    if (app.get_subcommands().empty()) throw CLI::RequiredError::Subcommand(1);
  } catch (const CLI::Success& help) {
    return job.is_root() ? app.exit(help) : 0;
  } catch (const CLI::ParseError& error) {
    return fail(job, std::string(error.what()) + " (see --help)", kUsageError);
  }

  // `bazel run` starts a program in a folder of its own.
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY")) {
    std::filesystem::current_path(folder);
  }
  if (arguments.world.name.empty() && arguments.simulate.resume.empty()) {
    arguments.world.name = kDefaultWorld;
  }
  if (arguments.world.memory_budget == 0) {
    arguments.world.memory_budget =
        budget_for(arguments.simulate.bodies.value_or(internal::VoxelCrowdOptions().bodies));
  }
  arguments.world.batch.isa = parse_isa(arguments.isa);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  arguments.world.threads);
  return tbb::task_arena(arguments.world.threads).execute([&] {
    return run_command(app.get_subcommands().front()->get_name(), arguments, job);
  });
}

}  // namespace

int run_command_line(int argc, char** argv, Job& job) {
  std::ios::sync_with_stdio(false);
  prepare_process();
  std::set_terminate(&exit_with_cause);
  try {
    int status = 0;
    job.run([&] { status = run(argc, argv, job); });
    return status;
  } catch (const std::exception&) {
    return fail(job, current_cause(), kFailure);
  }
}

}  // namespace talus::cli
