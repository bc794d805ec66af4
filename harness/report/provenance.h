#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/images.h"

namespace pmusim {

// What a run was made of, and how to make it again.
struct Provenance {
  std::string label;   // the file, and the case if it is one
  std::string kernel;  // "Linux 7.3.8 (Debian ...)"
  std::vector<std::string> patches;
  std::vector<std::string> replay_command;
  std::optional<CDriver> c_driver;  // if so, `kernel` is its name
};

// "FILE", or "FILE, case N".
std::string label_of(const std::filesystem::path& file, std::optional<unsigned> case_number);

// The words of `pmusim run` for that scenario. `program` is pmusim's name as the user typed it.
std::vector<std::string> replay_command(const std::string& program, const ImageRequest& request,
                                        const std::string& file,
                                        std::optional<unsigned> case_number);

Provenance provenance_of(const std::string& program, const ImageRequest& request,
                         const DriverImage& image, const std::filesystem::path& file,
                         std::optional<unsigned> case_number);

}  // namespace pmusim
