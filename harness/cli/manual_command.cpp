#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/commands.h"
#include "harness/scenario/check_names.h"
#include "harness/scenario/profile/profile_loader.h"

namespace pmusim::cli {
namespace {

constexpr std::string_view kManualHead =
    R"roff(.TH PMUSIM 1 "" "pmusim )roff" PMUSIM_VERSION R"roff(" "User Commands"
.nh
.ad l
.SH NAME
pmusim \- run the Linux perf driver against a model of x86 PMU hardware
.SH SYNOPSIS
.B pmusim
.IR COMMAND " [" OPTION "...] [" OPERAND ...]
.br
.B pmusim
.RI [ COMMAND ]
.B \-\-help
.br
.B pmusim \-\-version
.SH DESCRIPTION
A scenario is a YAML file that describes an interleaving of counter overflows, PEBS assists, NMIs
and system calls.
.B pmusim
runs it on the real, unmodified perf driver, against a model of the hardware that knows the true
counts, and checks the driver's counts and samples against them.
It needs no PMU, no virtual machine and no privileges.
.PP
The first run fetches the kernel's source and compiles its driver, which takes a few minutes.
Later runs find it in a cache.
)roff";

constexpr std::string_view kManualTail = R"roff(.SH EXIT STATUS
.TP
.B 0
Pass.
.TP
.B 1
A check failed, the driver crashed, or a reviewed patch broke something.
.TP
.B 2
A bad scenario, option or patch.
.TP
.B 3
Inconclusive: an anchor was never reached, something is not modelled, a search ran out of budget,
or a changed line of a reviewed patch never ran.
.TP
.B 125
The kernel does not build, or lacks what the scenario needs.
.PP
With
.BR \-\-bisect ,
3 and a patch that does not apply become 125, and any other 2 becomes 128.
.SH ENVIRONMENT
.TP
.B PMUSIM_CACHE
Where kernels and driver images are kept.
The default is
.I pmusim
under
.B XDG_CACHE_HOME
or
.IR \(ti/.cache .
.TP
.B PMUSIM_KERNEL_MIRROR
A URL to download kernels from, in place of apt's mirror and kernel.org.
.TP
.B NO_COLOR
If it is not empty, a terminal gets no colour.
.SH FILES
These lie under the prefix of the installation, such as
.IR /usr .
.TP
.I share/pmusim/scenarios
The scenario library, with its golden traces in
.I traces
beside it.
.TP
.I share/pmusim/scenario.schema.json
The scenario format, for editors.
.TP
.I share/doc/pmusim
The manual.
.SH EXAMPLES
Review a series from a mailing list, and then your own commits:
.PP
.RS
.EX
pmusim review v5.mbox
cd \(ti/linux && pmusim review origin/master..HEAD
.EE
.RE
.PP
Run a race on the stock driver, and then with its fix taken out:
.PP
.RS
.EX
cd /usr/share/pmusim/scenarios
pmusim run abc\-assist\-race.yaml
pmusim run abc\-assist\-race.yaml \-\-patch undo/early\-drain.cocci
.EE
.RE
.PP
Try the whole library on a tree of your own:
.PP
.RS
.EX
pmusim test /usr/share/pmusim/scenarios \-\-kernel \(ti/linux
.EE
.RE
.SH SEE ALSO
.BR perf (1),
.BR perf_event_open (2),
.BR git\-bisect (1),
.BR spatch (1)
)roff";

// Text for one line of roff, with `code` in bold.
std::string roff_text(std::string_view text) {
  std::string line = text.starts_with('.') ? "\\&" : "";
  bool is_code = false;
  for (const char character : text) {
    is_code = is_code != (character == '`');
    line += character == '`'    ? (is_code ? "\\fB" : "\\fR")
            : character == '\\' ? "\\e"
            : character == '-'  ? "\\-"
            : character == '\'' ? "\\(aq"
            : character == '^'  ? "\\(ha"
            : character == '~'  ? "\\(ti"
                                : std::string(1, character);
  }
  return line;
}

std::string roff_entry(const std::string& tag, std::string_view text) {
  return fmt::format(".TP\n{}\n{}\n", tag, roff_text(text));
}

std::string roff_option(const OptionInfo& option) {
  const std::string letter = option.letter != 0 ? fmt::format("`-{}`, ", option.letter) : "";
  const std::string value = option.value.empty() ? "" : " \\fI" + roff_text(option.value) + "\\fR";
  return roff_entry(roff_text(fmt::format("{}`--{}`", letter, option.name)) + value, option.about);
}

bool has_same_option(const std::vector<OptionInfo>& options, const OptionInfo& wanted) {
  return std::ranges::any_of(options, [&](const OptionInfo& option) {
    return option.name == wanted.name && option.about == wanted.about;
  });
}

std::string roff_command(const CommandInfo& command, const std::vector<OptionInfo>& common) {
  const bool has_common = std::ranges::all_of(
      common, [&](const OptionInfo& option) { return has_same_option(command.options, option); });
  std::string text = fmt::format(
      ".SS pmusim {}\n{}.\n{}",
      roff_text(command.name + (command.operands.empty() ? "" : " " + command.operands)),
      roff_text(command.about), has_common ? "It takes the driver options.\n" : "");
  for (const OptionInfo& option : command.options) {
    text += has_common && has_same_option(common, option) ? "" : roff_option(option);
  }
  return text;
}

Status print_manual(const Options& /*options*/) {
  const std::vector<OptionInfo> common = driver_options_and({});
  std::string text = std::string(kManualHead) + ".SH COMMANDS\n";
  for (const CommandInfo& command : all_commands()) {
    text += roff_command(command, common);
  }
  text += ".SH DRIVER OPTIONS\n";
  for (const OptionInfo& option : common) {
    text += roff_option(option);
  }
  text += ".SH CHECKS\n";
  for (const CheckInfo& check : kChecks) {
    text += roff_entry(".B " + roff_text(check.name), check.description);
  }
  text += fmt::format(".SH PROCESSORS\n{}, or a profile file of your own.\n",
                      roff_text(fmt::format("`{}`", fmt::join(builtin_profiles(), "`, `"))));
  print_output(text + std::string(kManualTail));
  return Status::passed;
}

}  // namespace

CommandInfo describe_manual() {
  return {"manual", "", "Print the man page", {}, print_manual};
}

}  // namespace pmusim::cli
