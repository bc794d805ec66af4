#include "harness/cli/options.h"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <boost/program_options.hpp>
#include <sstream>

#include "harness/drivers/linux/builder/builder.h"
#include "harness/support/number.h"

namespace pmusim::cli {
namespace {

namespace po = boost::program_options;

struct CommandInfo {
  std::string_view name;
  std::string_view operands;
  std::string_view about;
};

constexpr auto kCommands = std::to_array<CommandInfo>({
    {"run", "FILE...", "Replay scenarios and check the driver against the truth"},
    {"test", "PATH...", "Hold scenarios and their cases to `fails` and golden traces"},
    {"driver build", "", "Build the driver image ahead of time"},
    {"list", "WHAT",
     "Show cpus, checks, choices, events, msrs, options, features, or anchors FILE"},
});

constexpr unsigned kMostJobs = 1024;

std::string general_help() {
  std::string text = "Runs the real Linux perf driver against a model of x86 PMU hardware.\n\n";
  for (const CommandInfo& command : kCommands) {
    text += fmt::format("  pmusim {}{}{}\n      {}\n", command.name,
                        command.operands.empty() ? "" : " ", command.operands, command.about);
  }
  return text +
         "\n`pmusim COMMAND --help` lists a command's options.\n"
         "Exit: 0 pass, 1 a check failed, 2 bad input, 3 inconclusive, 125 this kernel\n"
         "does not build or lacks what the scenario needs.\n";
}

po::options_description options_of(std::string_view command) {
  po::options_description options("Options", 80);
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  const std::string kernel = fmt::format("a series, a tree, TREE@REV or a tarball (default {})",
                                         linux_builder::kDefaultKernel);
  options.add_options()("kernel", text("KERNEL"), kernel.c_str())(
      "patch", po::value<std::vector<std::string>>()->value_name("FILE"),
      "apply a diff, an mbox or a .cocci rule; repeatable")(
      "cflag", po::value<std::vector<std::string>>()->value_name("FLAG"),
      "compile a driver in C with this flag; repeatable")("json", "print one JSON object a line")(
      "jobs", text("N"), "use so many processors (default all)")(
      "bisect", "use the exit codes of `git bisect run`");
  if (command == "run" || command == "test") {
    options.add_options()("trace", text("FILE"), "write the full trace")(
        "tick-every-cycle", "clock the model in every cycle; slower, with the same result");
  }
  if (command == "run") {
    options.add_options()("case", text("N"), "run the scenario's Nth case instead");
  } else if (command == "test") {
    options.add_options()("update", "write the golden traces");
  } else if (command == "list") {
    options.add_options()("cpu", text("NAME"), "list the events or registers of this CPU");
  }
  options.add_options()("help,h", "show this help");
  return options;
}

const CommandInfo& take_command(std::vector<std::string>& words) {
  std::string name = words.front();
  words.erase(words.begin());
  if (name == "driver" && !words.empty() && !words.front().starts_with('-')) {
    name += ' ' + words.front();
    words.erase(words.begin());
  }
  std::vector<std::string> names;
  for (const CommandInfo& command : kCommands) {
    if (command.name == name) {
      return command;
    }
    names.emplace_back(command.name);
  }
  throw InputError(name.starts_with('-') ? "the command comes before its options; see pmusim --help"
                                         : unknown_word("command", name, names));
}

po::variables_map parse_words(const std::vector<std::string>& words,
                              const po::options_description& visible) {
  po::options_description all;
  all.add(visible).add_options()("operand", po::value<std::vector<std::string>>());
  po::variables_map values;
  try {
    // No abbreviations, so that a new option never breaks a script.
    po::store(
        po::command_line_parser(words)
            .options(all)
            .positional(po::positional_options_description().add("operand", -1))
            .style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing)
            .run(),
        values);
  } catch (const po::unknown_option& unknown) {
    std::vector<std::string> names;
    for (const auto& option : visible.options()) {
      names.push_back("--" + option->long_name());
    }
    throw InputError(unknown_word("option", unknown.get_option_name(), names));
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
  return values;
}

template <typename Value>
std::optional<Value> given(const po::variables_map& values, const std::string& name) {
  return values.count(name) != 0 ? std::optional(values[name].as<Value>()) : std::nullopt;
}

std::optional<unsigned> given_count(const po::variables_map& values, const std::string& name,
                                    unsigned most) {
  const std::optional<std::string> text = given<std::string>(values, name);
  const std::uint64_t number = text ? parse_number(*text, {"--" + name}) : 1;
  if (number < 1 || number > most) {
    throw InputError(fmt::format("--{} takes a number from 1 to {}", name, most));
  }
  return text ? std::optional<unsigned>(number) : std::nullopt;
}

unsigned usable_processors() {
  cpu_set_t usable;
  return sched_getaffinity(0, sizeof(usable), &usable) == 0 ? CPU_COUNT(&usable) : 1;
}

}  // namespace

Options parse_options(const std::vector<std::string>& arguments) {
  Options options{.program = arguments.front()};
  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  if (words.empty()) {
    throw InputError("no command given\n\n" + general_help());
  }
  if (words.front() == "--help" || words.front() == "-h" || words.front() == "help") {
    options.help = general_help();
    return options;
  }
  if (words.front() == "--version") {
    options.help = "pmusim " PMUSIM_VERSION "\n";
    return options;
  }
  const CommandInfo& command = take_command(words);
  const po::options_description visible = options_of(command.name);
  const po::variables_map values = parse_words(words, visible);
  if (values.count("help") != 0) {
    std::ostringstream help;
    help << fmt::format("pmusim {} {}\n{}.\n\n", command.name, command.operands, command.about)
         << visible;
    options.help = help.str();
    return options;
  }
  using Words = std::vector<std::string>;
  options.command = command.name;
  options.operands = given<Words>(values, "operand").value_or(Words{});
  if (options.operands.empty() != command.operands.empty()) {
    throw InputError(
        fmt::format("usage: pmusim {} [OPTION...] {}", command.name, command.operands));
  }
  options.kernel = given<std::string>(values, "kernel");
  options.patches = given<Words>(values, "patch").value_or(Words{});
  options.cflags = given<Words>(values, "cflag").value_or(Words{});
  options.trace = given<std::string>(values, "trace");
  options.cpu = given<std::string>(values, "cpu");
  options.case_number = given_count(values, "case", ~0U);
  options.jobs = given_count(values, "jobs", kMostJobs).value_or(usable_processors());
  options.json = values.count("json") != 0;
  options.bisect = values.count("bisect") != 0;
  options.update = values.count("update") != 0;
  options.tick_every_cycle = values.count("tick-every-cycle") != 0;
  return options;
}

}  // namespace pmusim::cli
