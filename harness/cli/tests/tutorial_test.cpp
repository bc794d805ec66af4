// Follows docs/drivers.md as a reader would. A block of code names its file after its language.
#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

struct CodeBlock {
  std::string language;
  std::string file;
  std::vector<std::string> lines;

  // The lines that start with the prefix, without it.
  std::string text(const std::string& prefix = "") const {
    std::string joined;
    for (const std::string& line : lines) {
      joined += line.starts_with(prefix) ? line.substr(prefix.size()) + '\n' : "";
    }
    return joined;
  }
};

std::vector<CodeBlock> blocks_of(const std::string& page) {
  std::vector<CodeBlock> blocks;
  bool is_inside = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      is_inside = !is_inside;
      const std::vector<std::string_view> words = split(line.substr(3), ' ');
      if (is_inside) {
        blocks.push_back({std::string(words[0]), std::string(words.size() > 1 ? words[1] : "")});
      }
    } else if (is_inside) {
      blocks.back().lines.emplace_back(line);
    }
  }
  return blocks;
}

class Tutorial : public ProgramTest {
 protected:
  void edit(const CodeBlock& block) const {
    std::string text = exists(path_of(block.file)) ? read_file(path_of(block.file)) : "";
    if (block.language == "diff") {
      const std::size_t place = text.find(block.text("-"));
      ASSERT_NE(place, std::string::npos);
      text.replace(place, block.text("-").size(), block.text("+"));
    } else {
      text += block.text();
    }
    write(block.file, text);
  }

  // Returns the exit status. The lines that the page shows must come in that order.
  int type(const CodeBlock& block) const {
    const std::string command = block.text("$ pmusim ");
    const std::vector<std::string_view> words = split(trimmed(command), ' ');
    const CommandResult result = pmusim({words.begin(), words.end()});
    std::size_t place = 0;
    for (const std::string& line : block.lines) {
      if (!line.starts_with('$') && line != "...") {
        place = result.output.find(line, place);
        EXPECT_NE(place, std::string::npos) << line << '\n' << result.output << result.errors;
      }
    }
    return result.status;
  }
};

TEST_F(Tutorial, LeadsFromAnEmptyFileToARaceAndItsFix) {
  std::vector<int> statuses;
  for (const CodeBlock& block : blocks_of(read_file(PMUSIM_SOURCE_DIR "/docs/drivers.md"))) {
    if (block.language == "console") {
      statuses.push_back(type(block));
    } else if (!block.file.empty()) {
      edit(block);
    }
  }
  EXPECT_THAT(statuses, testing::ElementsAre(3, 0, 1, 0));
}

}  // namespace
}  // namespace pmusim
