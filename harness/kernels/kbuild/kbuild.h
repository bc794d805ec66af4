#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/sources/snapshot.h"
#include "harness/kernels/tools.h"

namespace pmusim::kernels {

struct Configuration {
  std::string slot;      // configurations of one slot take turns in one output directory
  std::string target;    // allnoconfig or allyesconfig
  std::string settings;  // lines of a .config, which go over the target's choices
  std::string required;  // more lines; it is an error if the tree defines one and refuses it

  std::string description() const;
};

// Has the kernel's build system configure a mirror, generate its headers, and tell how it would
// compile each file. Its output directory lies directly in the tree, which makes kbuild use
// relative paths: "../" is the tree. make runs in a sandbox, and can write only there.
class Kbuild {
 public:
  Kbuild(std::filesystem::path tree, Configuration configuration, unsigned jobs, Progress progress);

  // Runs make only if something that it depends on differs from the last time, or for a source that
  // is new to it. `contents` is what the tree holds, and `sources` the C files that will be asked
  // about. What it has learned of other sources holds as long as `contents` does.
  void prepare(const Snapshot& contents, const std::vector<std::string>& sources);

  bool has_command_for(const std::string& source) const;
  // The compiler and its flags, without input or output, to be run in output_directory().
  std::vector<std::string> command_for(const std::string& source) const;

  // The objects that the Makefile of the source's folder builds in this configuration.
  std::vector<std::string> objects_beside(const std::string& source) const;
  bool builds(const std::string& source) const;

  std::filesystem::path output_directory() const { return tree_ / state_.output_name; }

 private:
  struct State {
    std::string output_name;
    std::string configured;  // the key of what each stage last finished with
    std::string prepared;
    std::set<std::string> sources;  // that make has been asked about since
  };

  std::filesystem::path state_file() const;
  void save_state() const;
  void start_afresh();
  void make(const std::vector<std::string>& arguments, const std::string& failure) const;
  void configure(const Snapshot& contents) const;
  void learn_commands(const std::vector<std::string>& sources) const;

  std::filesystem::path tree_;
  Configuration configuration_;
  unsigned jobs_;
  Progress progress_;
  State state_;
};

// Leaves out of a tree what `make prepare` would build and no image needs.
void trim_preparation(Snapshot& tree);

// Throws ServicesError if `config` lacks a setting of `fragment` that a Kconfig of the tree
// defines.
void verify_config(std::string_view fragment, std::string_view config, const Snapshot& tree);

// A message from the output directory, with its paths made relative to the tree.
std::string relative_to_tree(std::string_view message);

}  // namespace pmusim::kernels
