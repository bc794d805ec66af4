#pragma once

#include <bitset>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/drivers/symbols/program.h"
#include "harness/search/coverage/patch/statement_map.h"

namespace pmusim::coverage {

// The sources of one image, with their code. Each part is read when it is first asked for.
class ImageSources {
 public:
  // If `lines` is null, it loads the image for a moment, so no Driver may exist then.
  ImageSources(DriverFiles files, const KernelConfig& config, const LineMap* lines);

  const DriverFiles& files() const { return files_; }
  bool has(const std::string& path) const;  // as driver code
  bool has_as_library(const std::string& path);
  const CSource& source(const std::string& path);
  StatementMap& statements(const CSource& source);
  // Some of these may lack the word after all.
  std::vector<const CSource*> sources_with(std::string_view word);

  const MachineCode& code();
  const LineMap& lines();
  bool has_read_lines() const { return lines_ != nullptr; }

 private:
  using WordSet = std::bitset<1U << 16>;  // by hash

  symbols::Program& program();

  DriverFiles files_;
  KernelConfig config_;
  const LineMap* lines_;
  LineMap own_lines_;
  std::optional<symbols::Program> program_;
  std::optional<MachineCode> code_;
  std::map<std::string, CSource> sources_;
  std::map<std::string, StatementMap> statements_;
  std::map<std::string, WordSet> words_;
};

}  // namespace pmusim::coverage
