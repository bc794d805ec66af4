#include <fmt/format.h>

#include <set>

#include "harness/cli/commands.h"
#include "harness/kernels/sources/download.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/support/process.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

// File names are left to readline, which knows how to quote them.
constexpr std::string_view kCompletionLogic = R"bash(
# Offers the words that begin as the current one does. If none does, @files and @folders apply.
_pmusim_offer() {
  local word list
  read -r -a list <<<"$1"
  for word in "${list[@]}"; do
    case $word in
      @files) compopt -o default ;;
      @folders) compopt -o dirnames ;;
      "$current"*) COMPREPLY+=("$word") ;;
    esac
  done
}

_pmusim() {
  local current=$2 command='' option='' has_operand='' has_dashes='' word index
  local commands options operand operands
  local -A values=()
  COMPREPLY=()
  _pmusim_describe ''
  for ((index = 1; index < COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]}
    if [[ $commands ]]; then
      command+=${command:+ }$word
      _pmusim_describe "$command"
    elif [[ $option ]]; then
      # Bash makes three words of --option=value.
      [[ $word == = ]] || option=''
    elif [[ $has_dashes || $word != -* ]]; then
      has_operand=1
    elif [[ $word == -- ]]; then
      has_dashes=1
    elif [[ ${values[$word]+set} ]]; then
      option=$word
    fi
  done
  if [[ $option ]]; then
    _pmusim_offer "${values[$option]}"
  elif [[ $current == -* && ! $has_dashes ]]; then
    _pmusim_offer "$options"
  elif [[ $has_operand ]]; then
    _pmusim_offer "$operands"
  elif [[ $commands$operand || $current ]]; then
    _pmusim_offer "$commands $operand"
  else
    _pmusim_offer "$options"
  fi
}

complete -F _pmusim pmusim
)bash";

// For an option's value or an operand that the usage calls `kind`.
std::string completions_of(std::string_view kind, std::vector<std::string> words) {
  const auto mentions = [&](std::string_view word) { return kind.find(word) != kind.npos; };
  if (kind == "CPU") {
    words = builtin_profiles();
  } else if (kind == "KERNEL") {
    for (const kernels::Series& series : kernels::kSeries) {
      words.emplace_back(series.name);
    }
  }
  if (mentions("FILE") || mentions("PATH") || mentions("PATCH") || kind == "CPU" ||
      kind == "KERNEL") {
    words.emplace_back("@files");
  } else if (mentions("DIR")) {
    words.emplace_back("@folders");
  }
  return shell_quoted(fmt::format("{}", fmt::join(words, " ")));
}

// The next word of each command that starts with `prefix`.
std::string words_after(const std::string& prefix) {
  std::set<std::string_view> words;
  for (const CommandInfo& command : all_commands()) {
    if (command.name.starts_with(prefix)) {
      words.insert(split(std::string_view(command.name).substr(prefix.size()), ' ').front());
    }
  }
  return shell_quoted(fmt::format("{}", fmt::join(words, " ")));
}

std::string completion_case(const CommandInfo& command) {
  std::string options = "--help";
  std::string values;
  for (const OptionInfo& option : command.options) {
    options += " --" + option.name;
    if (!option.value.empty()) {
      const std::string offered = completions_of(option.value, option.words);
      values += fmt::format("\n        [--{}]={}", option.name, offered);
      values += option.letter != 0 ? fmt::format(" [-{}]={}", option.letter, offered) : "";
    }
  }
  const std::vector<std::string_view> usage = split(command.operands, ' ');
  const bool takes_more = usage.size() > 1 || command.operands.find("...") != std::string::npos;
  return fmt::format(
      "    {})\n      options='{}'\n      operand={} operands={}\n      values=({})\n      ;;\n",
      shell_quoted(command.name), options, completions_of(usage.front(), command.words),
      completions_of(takes_more ? usage.at(usage.size() > 1 ? 1 : 0) : "", {}), values);
}

Status print_completion(const Options& /*options*/) {
  std::string cases =
      fmt::format("    '') commands={} options='--help --version' ;;\n", words_after(""));
  std::set<std::string> groups;
  for (const CommandInfo& command : all_commands()) {
    const std::string first(split(command.name, ' ').front());
    if (first != command.name && groups.insert(first).second) {
      cases += fmt::format("    {}) commands={} ;;\n", first, words_after(first + ' '));
    }
    cases += completion_case(command);
  }
  print_output(
      fmt::format("# Bash completion for pmusim, as printed by `pmusim completion`.\n\n"
                  "_pmusim_describe() {{\n"
                  "  commands='' options='' operand='' operands=''\n"
                  "  case $1 in\n{}  esac\n}}\n{}",
                  cases, kCompletionLogic));
  return Status::passed;
}

}  // namespace

CommandInfo describe_completion() {
  return {"completion", "", "Print the bash completion script", {}, print_completion};
}

}  // namespace pmusim::cli
