#pragma once

#include <unistd.h>

#include "harness/cli/tests/program_test.h"

namespace pmusim {

// What would end a script, a comment, a name or a directive in one format or another.
inline const std::string kHostileName = "</script><b id=x>&amp; $end #SKIP ]]> é";
inline const std::string kHostileFile = "<i>&\"#SKIP\nok 9 \xff$end.yaml";

inline std::string hostile_scenario(std::string_view more_steps = "") {
  return fmt::format(R"(about: "Subtest: <!--<script>document.title = 1</script> \uffff"
cpu: skylake-x
tasks: ["<t> &é"]
events: {{"{0}": {{event: 'branches:u', period: 1000, sample: [ip, tid]}}}}
steps:
  - overflow: "{0}"
{1})",
                     kHostileName, more_steps);
}

class ExportTest : public ProgramTest {
 protected:
  // Runs another program in the test's folder, and expects it to succeed.
  std::string output_of(Words arguments) const {
    const CommandResult result =
        run_command({.arguments = std::move(arguments), .directory = path_of(".")});
    EXPECT_THAT(result, ExitsWith(0));
    return result.output;
  }

  // Opens the file in Chromium, and gives the JSON that its script puts between ANSWER= and =END.
  json::value answer_in_browser(const std::string& file, Words flags = {}) const {
    flags.insert(flags.begin(),
                 {"chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-background-networking", "--disable-component-update", "--disable-sync",
                  "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr",
                  "--window-size=1280,900", "--user-data-dir=" + path_of("profile").string(),
                  "--dump-dom", "file://" + path_of(file).string()});
    if (geteuid() == 0) {
      flags.emplace_back("--no-sandbox");
    }
    const CommandResult result = run_command({.arguments = flags});
    EXPECT_THAT(result.errors, Not(HasSubstr(":CONSOLE")));
    const std::size_t start = result.output.find("ANSWER=");
    if (start == std::string::npos) {
      throw std::runtime_error("the page gave no answer:\n" + result.errors);
    }
    return json::parse(result.output.substr(start + 7, result.output.find("=END") - start - 7));
  }

  void export_race(const std::string& option, const std::string& file) const {
    ASSERT_THAT(pmusim({"run", kAbcRace, "--patch", kNoEarlyDrain, option, file}), ExitsWith(1));
  }
};

}  // namespace pmusim
