#include "harness/drivers/linux/builder/kbuild.h"

#include <fmt/format.h>

#include <random>

#include "harness/drivers/linux/builder/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"
#include "harness/support/hash.h"

namespace pmusim::linux_builder {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStateFile = ".pmusim-state";
constexpr std::string_view kOutputPrefix = ".output-";
constexpr std::string_view kUnfinished = "-";

// objtool only checks and annotates objects, and the others would make the configuration depend
// on what else is installed.
constexpr const char* kMakeVariables[] = {"ARCH=x86",         "CONFIG_OBJTOOL=", "RUSTC=not-used",
                                          "BINDGEN=not-used", "PAHOLE=not-used", "LOCALVERSION="};

// Replaces kbuild's rule for a C object, so that it writes down the command and compiles nothing.
constexpr const char* kRecordingRule = "rule_cc_o_c=printf '%s\\0' $(CC) $(c_flags) > $@.command";

bool is_kconfig(std::string_view path) {
  return base_name(path).starts_with("Kconfig");
}

bool affects_configuration(std::string_view path) {
  return is_kconfig(path) || path == "Makefile" || lies_under(path, "scripts");
}

// Errs on the side of yes: make then finds little to do.
bool affects_preparation(std::string_view path) {
  if (path.ends_with(".c")) {
    return contains(path, "offsets") || contains(path, "tools/") || path == "kernel/bounds.c";
  }
  return !path.ends_with(".h") ||
         !(lies_under(path, "arch/x86/events") || lies_under(path, "kernel/events") ||
           lies_under(path, "harness"));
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

Kbuild::Kbuild(fs::path tree, unsigned jobs, Progress progress)
    : tree_(std::move(tree)), jobs_(jobs), progress_(std::move(progress)) {
  const std::string saved = fs::exists(tree_ / kStateFile) ? read_file(tree_ / kStateFile) : "";
  if (const std::vector<std::string_view> words = words_of(saved); words.size() == 3) {
    state_ = {std::string(words[0]), std::string(words[1]), std::string(words[2])};
  }
}

void Kbuild::save_state() const {
  write_file(tree_ / kStateFile,
             fmt::format("{} {} {}\n", state_.output_name, state_.configured, state_.prepared));
}

// The new directory gets a new name, as the sub-makes of a killed build may still be running.
void Kbuild::start_afresh() {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(tree_)) {
    if (entry.path().filename().native().starts_with(kOutputPrefix)) {
      fs::remove_all(entry.path(), error);
    }
  }
  state_.output_name = fmt::format("{}{:08x}", kOutputPrefix, std::random_device()());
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
    run_or_throw(command, failure);
  } catch (const BuildError& error) {
    throw BuildError(relative_to_tree(without_make_trace(error.what())));
  }
}

void Kbuild::configure(const Snapshot& contents, std::string_view config) const {
  progress_("configuring the kernel");
  write_file(output_directory() / "pmusim.config", config);
  make({"KCONFIG_ALLCONFIG=pmusim.config", "allnoconfig"}, "cannot configure the kernel");
  verify_config(config, read_file(output_directory() / ".config"), contents);
}

void Kbuild::learn_commands(const std::vector<std::string>& sources) const {
  progress_("generating the kernel's headers");
  std::vector<std::string> arguments = {kRecordingRule};
  for (const std::string& source : sources) {
    arguments.push_back(object_of(source));  // each depends on `prepare`
  }
  make(arguments, "cannot generate the kernel's headers");
}

void Kbuild::prepare(const Snapshot& contents, std::string_view config,
                     const std::vector<std::string>& sources) {
  const std::string configured = Hash()
                                     .add(contents.digest(affects_configuration))
                                     .add(config)
                                     .add(tree_.native())
                                     .add(change_stamp(find_program("gcc").value_or("")))
                                     .hex();
  const std::string prepared = Hash()
                                   .add(contents.digest(affects_preparation))
                                   .add(fmt::format("{}", fmt::join(sources, " ")))
                                   .hex();
  const bool is_configured = state_.configured == configured && fs::exists(output_directory());
  if (is_configured && state_.prepared == prepared) {
    return;
  }
  require_programs({"make", "gcc", "as", "ld", "flex", "bison", "bc"}, "building a kernel");
  // Make trusts any file that is new enough, so nothing that a killed one left can be kept.
  fs::remove(tree_ / kStateFile);
  if (!is_configured) {
    start_afresh();
    configure(contents, config);
  }
  state_.configured = configured;
  state_.prepared = kUnfinished;
  try {
    learn_commands(sources);
  } catch (const BuildError& error) {
    if (contains(error.what(), " error: ")) {  // the compiler's verdict: make ended in good order
      save_state();
    }
    throw;
  }
  state_.prepared = prepared;
  save_state();
}

std::vector<std::string> Kbuild::command_for(const std::string& source) const {
  const fs::path record = output_directory() / (object_of(source) + ".command");
  if (!fs::exists(record)) {
    throw BuildError("this kernel's Makefiles do not tell how to compile " + source);
  }
  const std::string text = read_file(record);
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
  if (tree.has("fs/resctrl/Makefile")) {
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
    throw BuildError(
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

}  // namespace pmusim::linux_builder
