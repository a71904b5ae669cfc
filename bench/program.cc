#include "talus/bench/program.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "talus/core/error.h"

namespace talus::bench {
namespace {

void print_heading(std::FILE* out) {
  std::fprintf(out, "%-22s %-12s %14s %14s %8s  %s\n", "workload", "scene", "Talus", "peer",
               "ratio", "peer");
}

void print_row(std::FILE* out, const Row& row) {
  const bool bytes = row.workload == "memory";
  const double scale = bytes ? 1e-6 : 1e9 / static_cast<double>(row.items);
  const char* unit = bytes ? "MB" : "ns";
  const std::string peer = row.peer + (row.setup.empty() ? "" : " (" + row.setup + ")");
  std::fprintf(out, "%-22s %-12s %11.1f %s %11.1f %s %8.2f  %s\n", row.workload.c_str(),
               row.scene.c_str(), row.talus_seconds * scale, unit, row.peer_seconds * scale, unit,
               row.ratio(), peer.c_str());
  std::fflush(out);
}

std::string cpu_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "an unnamed CPU";
}

void print_json(const Comparison& comparison) {
  using Json = nlohmann::ordered_json;
  Json report = {
      {"cpu", cpu_name()}, {"isa", isa_name(comparison.batch().isa)}, {"rows", Json::array()}};
  for (const Row& row : comparison.rows()) {
    report["rows"].push_back({{"workload", row.workload},
                              {"scene", row.scene},
                              {"peer", row.peer},
                              {"setup", row.setup},
                              {"items", row.items},
                              {"talus_seconds", row.talus_seconds},
                              {"peer_seconds", row.peer_seconds},
                              {"ratio", row.ratio()}});
  }
  std::cout << report.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
}

int run(int argc, char** argv, std::vector<std::string>& worlds, CompareWorld compare_world) {
  ComparisonOptions options;
  std::string isa(isa_name(best_isa()));
  bool json = false;
  CLI::App app("Times Talus against its peers. A ratio above 1 means that Talus is ahead.");
  app.option_defaults()->always_capture_default();
  app.add_option("WORLD", worlds, "Built-in worlds or files");
  app.add_option("--workload", options.workloads, "Names or shell patterns, with commas between")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--isa", isa, "The instruction set that Talus uses");
  app.add_option("--rounds", options.rounds, "Timed rounds")->check(CLI::Range(1, 1000));
  app.add_option("--threads", options.threads, "What the threads_* rows set against one")
      ->check(CLI::Range(2, 1024));
  app.add_flag("--json", json, "Print JSON, and the table on standard error");
  CLI11_PARSE(app, argc, argv);
  options.batch.isa = parse_isa(isa);
  // `bazel run` starts a program in a folder of its own.
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY")) {
    std::filesystem::current_path(folder);
  }

  std::FILE* table = json ? stderr : stdout;
  print_heading(table);
  Comparison comparison(options, [&](const Row& row) { print_row(table, row); });
  for (const std::string& world : worlds) {
    if (!compare_world(comparison, world))
      throw Error(world + ": neither a built-in world nor a known kind of file");
  }
  if (comparison.rows().empty()) throw Error("no workload of that name runs on these worlds");
  if (json) print_json(comparison);
  for (const std::string& disagreement : comparison.disagreements()) {
    std::cerr << "compare: " << disagreement << '\n';
  }
  return comparison.disagreements().empty() ? 0 : 1;
}

}  // namespace

int run_comparison(int argc, char** argv, std::vector<std::string> worlds,
                   CompareWorld compare_world) {
  try {
    return run(argc, argv, worlds, compare_world);
  } catch (const std::exception& error) {
    std::cerr << "compare: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace talus::bench
