// Follows each page of the manual as a reader would, from the top, in a folder like the
// repository's. What a fenced block means depends on the words after its opening fence:
//
//   sh           A script. Each command must exit with 0, or with N if its comment says "exits N".
//   text output  Lines that the last script printed, in this order. "..." is any others.
//   diff FILE    The "+" lines take the place of the "-" lines in that file.
//   OTHER FILE   Is added to the end of that file.
//
// Any other block, such as `console`, is only for reading.
#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

const fs::path kRepository = PMUSIM_SOURCE_DIR;

struct CodeBlock {
  int line;
  std::string language;
  std::string file;
  Words lines;

  // The lines that start with the prefix, without it.
  std::string text(const std::string& prefix = "") const {
    std::string joined;
    for (const std::string& each : lines) {
      joined += each.starts_with(prefix) ? each.substr(prefix.size()) + '\n' : "";
    }
    return joined;
  }
};

struct ManualPage {
  std::vector<CodeBlock> blocks;
  Words prose;
};

ManualPage parse_page(const std::string& text) {
  ManualPage page;
  std::optional<std::size_t> indent;  // of the open fence
  int number = 0;
  for (const std::string& line : lines_in(text)) {
    ++number;
    const bool is_fence = trimmed(line).starts_with("```");
    if (is_fence && !indent) {
      indent = line.find('`');
      const std::vector<std::string_view> words = split(trimmed(line).substr(3), ' ');
      page.blocks.push_back(
          {number, std::string(words[0]), std::string(words.size() > 1 ? words[1] : "")});
    } else if (is_fence) {
      indent.reset();
    } else if (indent) {
      page.blocks.back().lines.push_back(line.substr(std::min(*indent, line.size())));
    } else {
      page.prose.push_back(line);
    }
  }
  return page;
}

std::string script_of(const CodeBlock& block) {
  std::string script = "exec 2>&1; set -eo pipefail; trap 'echo \"FAILED: $BASH_COMMAND\"' ERR\n";
  for (const std::string& line : block.lines) {
    const std::size_t comment = line.find(" # ");
    const std::size_t exits = line.find("exits ", comment);
    script += exits == std::string::npos
                  ? line + '\n'
                  : fmt::format("{} && status=0 || status=$?; test $status -eq {}\n",
                                line.substr(0, comment), std::stoi(line.substr(exits + 6)));
  }
  return script;
}

class ManualReader : public ProgramTest {
 protected:
  void SetUp() override {
    for (const char* folder : {"scenarios", "traces"}) {
      fs::copy(kRepository / folder, path_of(folder), fs::copy_options::recursive);
    }
    fs::create_directory(path_of("build"));
    fs::create_symlink(PMUSIM_PROGRAM, path_of("build/pmusim"));
    // Its commands build and test everything, so this one only looks them up.
    write("dev", fmt::format("#!/bin/sh\n[ \"$1\" = help ] || {} help | grep \"^  $1 \"\n",
                             shell_quoted((kRepository / "dev").string())));
    fs::permissions(path_of("dev"), fs::perms::owner_all);
  }

  // Says what is not as the page has it; empty if all is.
  std::string follow(const std::string& page) {
    for (const CodeBlock& block : parse_page(page).blocks) {
      const std::string fault = block.file == "output"   ? compare(block)
                                : !block.file.empty()    ? edit(block)
                                : block.language == "sh" ? type(block)
                                                         : "";
      if (!fault.empty()) {
        return fmt::format("line {}: {}", block.line, fault);
      }
    }
    return "";
  }

 private:
  std::string edit(const CodeBlock& block) const {
    std::string text = exists(path_of(block.file)) ? read_file(path_of(block.file)) : "";
    if (block.language != "diff") {
      text += block.text();
    } else if (const std::size_t place = text.find(block.text("-")); place != std::string::npos) {
      text.replace(place, block.text("-").size(), block.text("+"));
    } else {
      return "the file lacks the lines to be replaced";
    }
    write(block.file, text);
    return "";
  }

  std::string type(const CodeBlock& block) {
    const CommandResult result =
        run_command({.arguments = {"bash", "-c", "PATH=$PWD/build:$PATH; " + script_of(block)},
                     .directory = path_of("")});
    printed_ = result.output;
    return result.status == 0 ? "" : "a command has another exit status\n" + printed_;
  }

  std::string compare(const CodeBlock& block) const {
    std::size_t place = 0;
    for (const std::string& line : block.lines) {
      if (trimmed(line) == "...") {
        continue;
      }
      place = printed_.find(line, place);
      if (place == std::string::npos) {
        return fmt::format("'{}' is not at its place in\n{}", line, printed_);
      }
      place += line.size();
    }
    return "";
  }

  std::string printed_;
};

TEST_F(ManualReader, NoticesAPageThatIsWrong) {
  EXPECT_EQ(follow("```text a\nx\n```\n```diff a\n-x\n+y\n```\n```sh\ncat a\n./dev test\n"
                   "false  # exits 1\n```\n```text output\ny\n```\n```console\nfalse\n```\n"),
            "");
  for (const char* page :
       {"```sh\npmusim rnu\ntrue\n```", "```sh\ntrue  # exits 1\ntrue\n```",
        "```sh\n./dev tset\n```", "```sh\npmusim rnu | cat\n```",
        "```sh\necho a b\n```\n```text output\nb\na\n```", "```diff a\n-z\n+y\n```"}) {
    EXPECT_THAT(follow(page), StartsWith("line ")) << page;
  }
}

// As GitHub makes them of headings.
Words anchors_of(const fs::path& file) {
  Words anchors;
  for (const std::string& line : parse_page(read_file(file)).prose) {
    if (line.starts_with('#')) {
      std::string anchor = lower_case(line.substr(line.find(' ') + 1));
      std::replace(anchor.begin(), anchor.end(), ' ', '-');
      std::erase_if(anchor, [](char c) { return std::ispunct(c) != 0 && c != '-' && c != '_'; });
      anchors.push_back(anchor);
    }
  }
  return anchors;
}

Words links_in(const fs::path& file) {
  Words links;
  for (const std::string& line : parse_page(read_file(file)).prose) {
    for (auto at = line.find("]("); at != std::string::npos; at = line.find("](", at + 1)) {
      links.push_back(line.substr(at + 2, line.find(')', at) - at - 2));
    }
  }
  return links;
}

Words manual_pages() {
  Words pages = {"README.md"};
  for (const fs::directory_entry& file : fs::directory_iterator(kRepository / "docs")) {
    if (file.path().extension() == ".md") {
      pages.push_back("docs" / file.path().filename());
    }
  }
  std::sort(pages.begin(), pages.end());
  return pages;
}

class Manual : public ManualReader, public testing::WithParamInterface<std::string> {};

TEST_P(Manual, ItsCommandsDoWhatItSays) {
  const std::string fault = follow(read_file(kRepository / GetParam()));
  EXPECT_TRUE(fault.empty()) << GetParam() << ", " << fault;
}

INSTANTIATE_TEST_SUITE_P(Page, Manual, testing::ValuesIn(manual_pages()), [](const auto& page) {
  std::string name = fs::path(page.param == "docs/README.md" ? "contents" : page.param).stem();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

TEST(ManualLinks, LeadSomewhere) {
  for (const std::string& name : manual_pages()) {
    const fs::path page = kRepository / name;
    for (const std::string& link : links_in(page)) {
      const std::vector<std::string_view> parts = split(link, '#');
      const fs::path target = parts[0].empty() ? page : page.parent_path() / parts[0];
      if (link.find("://") == std::string::npos) {
        EXPECT_TRUE(exists(target) &&
                    (parts.size() == 1 || std::ranges::count(anchors_of(target), parts[1]) != 0))
            << name << " links to " << link;
      }
    }
  }
}

}  // namespace
}  // namespace pmusim
