// The model is one target, so that it can be one unity unit. This keeps its folders apart instead.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace pmusim::model {
namespace {

const std::map<std::string, std::set<std::string>> kMayInclude = {
    {"core", {"core"}},
    {"apic", {"core", "apic"}},
    {"intel", {"core", "intel"}},
    {"amd", {"core", "amd"}},
    {"rdt", {"core", "rdt"}},
    {"power", {"core", "power"}},
    {"profiles", {"core"}},
    {"platform", {"core", "apic", "intel", "amd", "rdt", "power", "platform"}}};

std::vector<std::string> wrong_includes(const std::string& folder, std::istream&& source) {
  std::vector<std::string> wrong;
  for (std::string line; std::getline(source, line);) {
    bool allowed = !line.starts_with("#include \"") && !line.starts_with("#include <model/");
    for (const std::string& each : kMayInclude.at(folder)) {
      allowed = allowed || line.starts_with("#include \"model/" + each + "/");
    }
    if (!allowed) {
      wrong.push_back(line);
    }
  }
  return wrong;
}

TEST(Layers, EachFolderIncludesOnlyThoseBelowIt) {
  const std::filesystem::path top = PMUSIM_SOURCE_DIR "/model";
  unsigned files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(top)) {
    const std::filesystem::path& path = entry.path();
    const std::string folder = *path.lexically_relative(top).begin();
    if ((path.extension() == ".h" || path.extension() == ".cpp") && folder != "tests" &&
        folder != "examples") {
      ASSERT_TRUE(kMayInclude.contains(folder)) << "say what " << folder << " may include";
      EXPECT_THAT(wrong_includes(folder, std::ifstream(path)), testing::IsEmpty()) << path;
      ++files;
    }
  }
  EXPECT_GT(files, kMayInclude.size());
}

TEST(Layers, AnIncludeAcrossOrUpwardsIsFound) {
  for (const char* line : {"#include \"model/amd/uncore.h\"", "#include \"../amd/uncore.h\"",
                           "#include <model/platform/cpu.h>"}) {
    EXPECT_THAT(wrong_includes("intel", std::istringstream(line)), testing::ElementsAre(line));
  }
}

}  // namespace
}  // namespace pmusim::model
