// `fix`: one of pmusim's own fixes, as a mail for `git am`.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/cli/commands.h"
#include "harness/findings/findings.h"
#include "harness/kernels/builder.h"
#include "harness/kernels/fix_diff.h"
#include "harness/support/process.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

std::vector<std::string> names_of_fixes() {
  std::vector<std::string> names;
  for (const auto& [name, rule] : findings::fix_rules()) {
    names.push_back(name);
  }
  return names;
}

// A route's name stands for its cause.
const findings::RootCause& cause_with_fix(const std::string& name) {
  const std::vector<findings::RootCause>& causes = findings::root_causes();
  auto cause = std::ranges::find(causes, name, &findings::RootCause::name);
  if (cause == causes.end()) {
    cause = std::ranges::find_if(
        causes, [&](const auto& each) { return std::ranges::count(each.routes, name) != 0; });
  }
  if (cause == causes.end()) {
    throw InputError(unknown_word("finding", name, names_of_fixes()));
  }
  if (!findings::fix_rules().contains(cause->name)) {
    throw InputError(fmt::format("the finding {} has no fix", cause->name));
  }
  return *cause;
}

std::string kernel_around_here() {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::path folder = fs::current_path(error); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (std::ranges::all_of(std::array{"Makefile", "Kconfig", "arch/x86/events/Makefile"},
                            [&](const char* file) { return fs::exists(folder / file, error); })) {
      return folder;
    }
  }
  return std::string(kernels::kDefaultKernel);
}

// The user as git knows them in that tree. `git am` needs some author, so failing that it is
// pmusim.
std::string author_in(const std::string& kernel) {
  std::error_code error;
  const std::string tree = kernel.substr(0, kernel.rfind('@'));
  const Command ask{{"git", "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"},
                    std::filesystem::is_directory(kernel, error) ? kernel
                    : std::filesystem::is_directory(tree, error) ? tree
                                                                 : ""};
  const std::string identity = find_program("git") ? run_command(ask).output : "";
  const std::size_t address = identity.find(" <");
  if (address == std::string::npos) {
    return "pmusim <pmusim@localhost>";
  }
  std::string name;
  for (const char letter : identity.substr(0, address)) {
    name += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  }
  const bool needs_quotes = name.find_first_of("()[]:;@\\,.\"") != std::string::npos;
  return fmt::format("{0}{1}{0}{2}", needs_quotes ? "\"" : "", name,
                     identity.substr(address, identity.rfind('>') + 1 - address));
}

Status print_fix(const Options& options) {
  const findings::RootCause& cause = cause_with_fix(options.operands.front());
  const std::string kernel = options.text("kernel").value_or(kernel_around_here());
  const std::string diff =
      kernels::diff_of_fix({cause.name, std::string(findings::fix_rules().at(cause.name)), true},
                           kernel, print_progress);
  if (cause.harm == "memory-safety") {
    print_progress(
        "this is a memory-safety bug: before you post it, read the kernel's "
        "Documentation/process/security-bugs.rst");
  }
  print_output(fmt::format(
      "From {:0<40} Mon Sep 17 00:00:00 2001\nFrom: {}\nSubject: [PATCH] {}\n"
      "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
      "Content-Transfer-Encoding: 8bit\n\n{}\n---\n"
      "A draft by `pmusim fix {}`.\nCheck it, and sign it off, before you send it.\n\n{}",
      "", author_in(kernel), cause.fix_subject, cause.fix_message, cause.name, diff));
  return Status::passed;
}

}  // namespace

CommandInfo describe_fix() {
  return {"fix",
          "FINDING",
          "Print the fix of a finding as a mail for `git am`",
          {{"kernel", "KERNEL",
            fmt::format("make the diff against this (default the tree around the current "
                        "directory, else {})",
                        kernels::kDefaultKernel)}},
          print_fix,
          names_of_fixes()};
}

}  // namespace pmusim::cli
