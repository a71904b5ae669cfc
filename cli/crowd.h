// The bodies of `talus simulate`. Each kind of terrain implements this in its own folder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <format>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "talus/cli/job.h"
#include "talus/cli/options.h"

namespace talus::cli {

/// Every process of the job makes each call but the first two.
class Crowd {
 public:
  virtual ~Crowd() = default;

  /// By this process.
  virtual std::size_t bodies_held() const = 0;
  /// Counting those before it was resumed.
  virtual std::uint64_t steps_taken() const = 0;

  virtual void step() = 0;
  virtual std::uint64_t checksum() const = 0;
  virtual std::size_t count_inside_solid() const = 0;

  /// Hands the leader a CSV file of the bodies' centres, a piece at a time.
  virtual void print_centres(FunctionRef<void(std::string_view)> print) = 0;

  /// Writes a picture of the terrain as it is now, with the bodies.
  virtual void draw(const PictureOptions& picture) = 0;

  /// Writes a checkpoint.
  virtual void save(const std::string& file) = 0;
};

/// What is the same for both kinds of `JobCrowd`.
template <class Held>
class CrowdOf : public Crowd {
 public:
  CrowdOf(Job& job, typename Held::Start start, typename Held::SaveOptions save_options)
      : job_(job),
        held_(job.start_crowd(std::move(start))),
        save_options_(std::move(save_options)) {}

  std::size_t bodies_held() const override { return held_->state().ids.size(); }
  std::uint64_t steps_taken() const override { return held_->state().steps; }
  void step() override { held_->step(); }
  std::uint64_t checksum() const override { return held_->checksum(); }
  std::size_t count_inside_solid() const override { return held_->count_inside_solid(); }
  void save(const std::string& file) override { held_->save(file, save_options_); }

 protected:
  Job& job() { return job_; }
  Held& held() { return *held_; }

 private:
  Job& job_;
  std::unique_ptr<Held> held_;
  typename Held::SaveOptions save_options_;
};

/// Prints a line of CSV for each row of some columns of numbers.
void print_rows(FunctionRef<void(std::string_view)> print, const auto& first, const auto&... rest) {
  constexpr std::size_t kBytesAPiece = 1 << 20;
  std::string text;
  for (std::size_t row = 0; row < first.size(); ++row) {
    for (const double value : {first[row], rest[row]...}) {
      std::format_to(std::back_inserter(text), "{},", value);
    }
    text.back() = '\n';
    if (text.size() >= kBytesAPiece) print(std::exchange(text, {}));
  }
  print(text);
}

}  // namespace talus::cli
