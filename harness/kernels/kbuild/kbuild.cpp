#include "harness/kernels/kbuild/kbuild.h"

#include <fmt/format.h>

#include <random>

#include "harness/kernels/build_errors.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"
#include "harness/support/hash.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStatePrefix = ".state-";
constexpr std::string_view kOutputPrefix = ".output-";
constexpr std::string_view kUnfinished = "-";

// The first group turns off tools that no compilation needs. The others would make the
// configuration depend on what else is installed.
constexpr const char* kMakeVariables[] = {"ARCH=x86",
                                          "CONFIG_OBJTOOL=",
                                          "CONFIG_DTC=",
                                          "CONFIG_HEADERS_INSTALL=",
                                          "CONFIG_DEBUG_INFO_BTF=",
                                          "CONFIG_CMDLINE_FROM_BOOTCONFIG=",
                                          "RUSTC=not-used",
                                          "BINDGEN=not-used",
                                          "PAHOLE=not-used",
                                          "LOCALVERSION="};

// Replaces kbuild's rule for a C object, so that it compiles nothing. It writes down the command,
// and the objects that this folder's Makefile builds.
constexpr const char* kRecordingRule =
    "rule_cc_o_c=printf '%s\\0' $(CC) $(c_flags) > $@.command; "
    "echo $(real-obj-y) $(real-obj-m) $(lib-y) > $@.beside";

bool is_kconfig(std::string_view path) {
  return base_name(path).starts_with("Kconfig");
}

// A script can leave anything in the output directory, so other scripts never get the same one.
// The extra folders come and go with the patches, and their own Makefiles are the tree's.
std::string digest_of_scripts(const Snapshot& tree) {
  return tree.digest([&](std::string_view path) {
    return is_script(path) && (is_mirrored(path) || tree.files().find(path)->second.changed_text);
  });
}

// Errs on the side of yes: make then finds little to do.
bool affects_preparation(std::string_view path) {
  if (path.ends_with(".c")) {
    return contains(path, "offsets") || contains(path, "tools/") || path == "kernel/bounds.c";
  }
  return !path.ends_with(".h") || !(is_in_perf_folder(path) || lies_under(path, "harness"));
}

std::string object_of(const std::string& source) {
  return fs::path(source).replace_extension(".o");
}

// Each level of make reports that the one below it failed. The first says enough.
std::string_view without_make_trace(std::string_view message) {
  return message.substr(0, message.find('\n', message.find("] Error ")));
}

bool defines_option(const Snapshot& tree, std::string_view option) {
  for (const auto& [path, file] : tree.files()) {
    const bool is_foreign =
        lies_under(path, "scripts") ||
        (lies_under(path, "arch") && !lies_under(path, "arch/x86") && path != "arch/Kconfig");
    if (is_kconfig(path) && !is_foreign &&
        contains(tree.read(path), fmt::format("config {}\n", option))) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string Configuration::description() const {
  return slot == "all" ? target : "a variant of " + target;
}

Kbuild::Kbuild(fs::path tree, Configuration configuration, unsigned jobs, Progress progress)
    : tree_(std::move(tree)),
      configuration_(std::move(configuration)),
      jobs_(jobs),
      progress_(std::move(progress)) {
  const std::string saved = fs::exists(state_file()) ? read_file(state_file()) : "";
  if (const std::vector<std::string_view> words = words_of(saved); words.size() >= 3) {
    state_ = {std::string(words[0]), std::string(words[1]), std::string(words[2]),
              std::set<std::string>(words.begin() + 3, words.end())};
  }
}

fs::path Kbuild::state_file() const {
  return tree_ / fmt::format("{}{}", kStatePrefix, configuration_.slot);
}

void Kbuild::save_state() const {
  write_file(state_file(), fmt::format("{} {} {} {}\n", state_.output_name, state_.configured,
                                       state_.prepared, fmt::join(state_.sources, " ")));
}

// The new directory gets a new name, as the sub-makes of a killed build may still be running.
void Kbuild::start_afresh() {
  const std::string prefix = fmt::format("{}{}-", kOutputPrefix, configuration_.slot);
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(tree_)) {
    if (entry.path().filename().native().starts_with(prefix)) {
      fs::remove_all(entry.path(), error);
    }
  }
  state_.output_name = fmt::format("{}{:08x}", prefix, std::random_device()());
  fs::create_directory(output_directory());
}

void Kbuild::make(const std::vector<std::string>& arguments, const std::string& failure) const {
  Command command = isolated_command(
      {"make", "--silent", fmt::format("--jobs={}", jobs_), "O=" + state_.output_name}, tree_);
  command.arguments.insert(command.arguments.end(), std::begin(kMakeVariables),
                           std::end(kMakeVariables));
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  command.environment["TMPDIR"] = output_directory();  // kbuild's scripts do not quote it
  try {
    run_or_throw(command, {{tree_}, output_directory()}, failure);
  } catch (const BuildError& error) {
    throw BuildError(relative_to_tree(without_make_trace(error.what())));
  }
}

void Kbuild::configure(const Snapshot& contents) const {
  progress_(configuration_.required.empty() ? "configuring " + configuration_.description()
                                            : "configuring the kernel");
  write_file(output_directory() / "pmusim.config",
             configuration_.required + configuration_.settings);
  make({"KCONFIG_ALLCONFIG=pmusim.config", configuration_.target}, "cannot configure the kernel");
  verify_config(configuration_.required, read_sandbox_file(output_directory(), ".config"),
                contents);
}

void Kbuild::learn_commands(const std::vector<std::string>& sources) const {
  std::vector<std::string> arguments = {kRecordingRule};
  if (sources.empty()) {
    arguments.emplace_back("prepare");
  }
  for (const std::string& source : sources) {
    arguments.push_back(object_of(source));  // each depends on `prepare`
  }
  make(arguments, "cannot generate the kernel's headers");
}

void Kbuild::prepare(const Snapshot& contents, const std::vector<std::string>& sources) {
  const std::string configured = Hash()
                                     .add(digest_of_scripts(contents))
                                     .add(configuration_.target)
                                     .add(configuration_.required)
                                     .add(configuration_.settings)
                                     .add(tree_.native())
                                     .add(change_stamp(find_program("gcc").value_or("")))
                                     .hex();
  const std::string prepared = contents.digest(affects_preparation);
  const bool is_configured = state_.configured == configured && fs::exists(output_directory());
  const bool is_prepared = is_configured && state_.prepared == prepared;
  std::vector<std::string> unknown = sources;
  std::erase_if(unknown, [&](const std::string& source) {
    return is_prepared && state_.sources.contains(source);
  });
  if (is_prepared && unknown.empty()) {
    return;
  }
  require_programs({"make", "gcc", "as", "ld", "flex", "bison", "bc"}, "building a kernel");
  // Make trusts any file that is new enough, so nothing that a killed one left can be kept.
  fs::remove(state_file());
  if (!is_configured) {
    start_afresh();
    configure(contents);
  }
  state_.configured = configured;
  if (!is_prepared) {
    progress_("generating the kernel's headers");
    state_.prepared = kUnfinished;
    state_.sources.clear();
  }
  try {
    learn_commands(unknown);
  } catch (const BuildError& error) {
    // After these, make has ended in good order.
    if (contains(error.what(), " error: ") || contains(error.what(), "No rule to make target")) {
      save_state();
    }
    throw;
  }
  state_.sources.insert(unknown.begin(), unknown.end());
  state_.prepared = prepared;
  save_state();
}

bool Kbuild::has_command_for(const std::string& source) const {
  return fs::exists(output_directory() / (object_of(source) + ".command"));
}

std::vector<std::string> Kbuild::objects_beside(const std::string& source) const {
  std::vector<std::string> objects;
  const std::string text =
      has_command_for(source) ? read_sandbox_file(output_directory(), object_of(source) + ".beside")
                              : "";
  for (const std::string_view word : words_of(text)) {
    if (word.ends_with(".o")) {
      objects.push_back(fs::path(word).lexically_normal());
    }
  }
  return objects;
}

bool Kbuild::builds(const std::string& source) const {
  return is_among(object_of(source), objects_beside(source));
}

std::vector<std::string> Kbuild::command_for(const std::string& source) const {
  if (!has_command_for(source)) {
    throw ServicesError("this kernel's Makefiles do not tell how to compile " + source);
  }
  const std::string text = read_sandbox_file(output_directory(), object_of(source) + ".command");
  std::vector<std::string> command;
  for (const std::string_view argument : records_of(text, '\0')) {
    if (!argument.starts_with("-Wp,-M")) {
      command.emplace_back(argument);
    }
  }
  return command;
}

void trim_preparation(Snapshot& tree) {
  tree.write("scripts/mod/Makefile", "");  // modpost, which only modules need
  tree.write("scripts/Makefile", "");      // tools for linking, signing and the like
  if (tree.has("fs/resctrl/Makefile") && !tree.has("fs/Makefile")) {
    tree.write("fs/Makefile", "obj-y += resctrl/\n");  // a mirror has no other file system
  }
}

void verify_config(std::string_view fragment, std::string_view config, const Snapshot& tree) {
  const std::vector<std::string_view> settings = lines_of(config);
  constexpr std::string_view kPrefix = "CONFIG_";
  std::vector<std::string_view> missing;
  for (const std::string_view line : lines_of(fragment)) {
    const std::string_view wanted = trimmed(line);
    if (!wanted.starts_with(kPrefix)) {
      continue;
    }
    const std::string_view name = wanted.substr(0, wanted.find('='));
    const bool holds = wanted.ends_with("=n") ? !contains(config, fmt::format("\n{}=", name))
                                              : is_among(wanted, settings);
    if (!holds && defines_option(tree, name.substr(kPrefix.size()))) {
      missing.push_back(wanted);
    }
  }
  if (!missing.empty()) {
    throw ServicesError(
        fmt::format("this kernel's Kconfig does not allow {}", fmt::join(missing, ", ")));
  }
}

std::string relative_to_tree(std::string_view message) {
  std::string result;
  for (std::size_t i = 0; i < message.size(); ++i) {
    const bool starts_word = i == 0 || message[i - 1] == ' ' || message[i - 1] == '\n';
    if (starts_word && message.substr(i).starts_with("../")) {
      i += 2;
    } else {
      result += message[i];
    }
  }
  return result;
}

}  // namespace pmusim::kernels
