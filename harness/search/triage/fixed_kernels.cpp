#include "harness/search/triage/fixed_kernels.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "harness/run/images.h"
#include "harness/search/recheck/other_kernel.h"
#include "harness/support/strings.h"

namespace pmusim::causes {

class FixedKernels::Helper {
 public:
  explicit Helper(const Settings& settings) : settings_(settings) {}

  std::optional<Trial> answer(const Question& question) {
    const auto [place, is_new] = kernels_.try_emplace({question.kernel, question.remedy});
    Kernel& kernel = place->second;
    if (is_new) {
      kernel.image = image_for(question);
    }
    if (!kernel.image) {
      return Trial{};
    }
    kernel.last_use = ++uses_;
    if (!kernel.worker) {
      make_room();
      kernel.worker = std::make_unique<recheck::OtherKernel>(
          kernel.image->files, settings_.most_cpus, settings_.should_stop);
    }
    try {
      return Trial{kernel.worker->search_for(question.query), kernel.image->left_out_fixes};
    } catch (const recheck::OutOfTime&) {
      return std::nullopt;
    } catch (const std::runtime_error&) {
      kernel.worker.reset();  // a driver that kills its simulator has not been mended
      return Trial{recheck::Answer{.fails_in_place = true, .stop = "the simulator died"}};
    }
  }

 private:
  // Each holds an image and its debug information in memory.
  static constexpr int kMostWorkers = 16;

  struct Kernel {
    std::optional<DriverImage> image;
    std::unique_ptr<recheck::OtherKernel> worker;
    std::uint64_t last_use = 0;
  };

  ImageRequest request_for(const Question& question) const {
    const Remedy& remedy = question.remedy;
    ImageRequest request = settings_.kernels.at(question.kernel);
    if (!remedy.with_patches) {
      request.patches.clear();
    }
    if (remedy.kind == Remedy::Kind::all_fixes) {
      request.with_fixes = true;
    } else if (remedy.kind == Remedy::Kind::one_fix) {
      request.chosen_fixes = {remedy.name};
    } else {
      const std::vector<std::string>& fix = settings_.users_fixes.at(remedy.name);
      request.patches.insert(request.patches.begin(), fix.begin(), fix.end());
    }
    return request;
  }

  std::optional<DriverImage> image_for(const Question& question) const {
    const Remedy& remedy = question.remedy;
    std::optional<DriverImage> image;
    tell_of_build(true);
    const auto error = error_from([&] { image = Images(request_for(question)).get({}); });
    tell_of_build(false);
    if (error && !remedy.with_patches) {
      print_progress(fmt::format("cannot try {}, so known bugs are told by their look alone: {}",
                                 remedy.name.empty() ? "the fixes" : "the fix of " + remedy.name,
                                 split(error->what(), '\n').front()));
    }
    const bool is_left_out = image && std::ranges::count(image->left_out_fixes, remedy.name) != 0;
    return is_left_out ? std::nullopt : image;
  }

  void tell_of_build(bool is_building) const {
    if (settings_.on_build) {
      settings_.on_build(is_building);
    }
  }

  void make_room() {
    Kernel* oldest = nullptr;
    int workers = 0;
    for (auto& [key, kernel] : kernels_) {
      if (kernel.worker) {
        ++workers;
        oldest = oldest == nullptr || kernel.last_use < oldest->last_use ? &kernel : oldest;
      }
    }
    if (workers >= kMostWorkers) {
      oldest->worker.reset();
    }
  }

  const Settings& settings_;
  std::map<std::pair<std::size_t, Remedy>, Kernel> kernels_;
  std::uint64_t uses_ = 0;
};

FixedKernels::FixedKernels(const Settings& settings)
    : helper_([&](const auto& serve) {
        if (settings.unload_driver) {
          settings.unload_driver();
        }
        Helper helper(settings);
        serve([&](const Question& question) { return helper.answer(question); });
      }) {}

TryRemedy FixedKernels::trials_on(std::size_t kernel) {
  return [this, kernel](const Remedy& remedy, const recheck::Query& query) {
    std::optional<Trial> trial;
    // Its errors must not pass for those of the scenario that is being shrunk.
    if (const auto error = error_from([&] { trial = helper_.ask({kernel, remedy, query}); })) {
      throw std::runtime_error("the fixes could not be tried: " + error->what());
    }
    if (!trial) {
      throw recheck::OutOfTime{};
    }
    return std::move(*trial);
  };
}

}  // namespace pmusim::causes
