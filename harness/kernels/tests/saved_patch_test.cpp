// One patch, saved in many ways, makes one change.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/kernels/patches/patch.h"
#include "harness/kernels/tests/fake_kernel.h"

namespace pmusim::kernels {
namespace {

using boost::replace_all_copy;

class SavedPatch : public FakeKernel {
 protected:
  std::vector<FileChange> changes_in(const std::string& text) {
    Patch patch = load_patch(file_with("saved", text), progress_);
    settle_paths(patch.changes, tree_, progress_);
    return patch.changes;
  }

  void expect_the_change(const std::string& text) {
    SCOPED_TRACE(text);
    const std::vector<FileChange> changes = changes_in(text);
    ASSERT_EQ(changes.size(), 1);
    EXPECT_EQ(changes[0].old_path, kCore);
    EXPECT_EQ(changes[0].new_path, kCore);
    const auto body_of = [](const std::string& hunk) { return hunk.substr(hunk.find('\n')); };
    EXPECT_EQ(body_of(changes[0].hunks), body_of(hunks_));
  }

  std::string refusal_of(const std::string& text) {
    return message_of<InputError>([&] { changes_in(text); });
  }

  static std::string through(std::vector<std::string> filter, const std::string& text) {
    return run_command({.arguments = std::move(filter), .input = text}).output;
  }

  static std::string mail(const std::string& headers, const std::string& body) {
    return fmt::format("From: a@example.invalid\nSubject: [PATCH] Fix\n{}\n{}", headers, body);
  }

  static std::string multipart(const std::string& kind, const std::string& one,
                               const std::string& two) {
    return mail(fmt::format("Content-Type: multipart/{}; boundary=\"b\"\n", kind),
                fmt::format("--b\n{}\n--b\n{}\n--b--\n", one, two));
  }

  std::string named(const std::string& before, const std::string& after) const {
    return fmt::format("--- {}\n+++ {}\n{}", before, after, hunks_);
  }

  const std::string edited_ = core_with("\tdrain();\n", "\tcount = 1; /* 1 µs */\n");
  const std::string diff_ = diff_to(kCore, edited_);
  const std::string hunks_ = diff_.substr(diff_.find("@@"));
  const std::string other_ = diff_to(kCore, "int other;\n");
};

TEST_F(SavedPatch, InAnyMail) {
  const std::string base64 = through({"base64"}, diff_);
  const std::string printable = replace_all_copy(
      replace_all_copy(replace_all_copy(diff_, "=", "=3D"), "µ", "=C2=\n=B5"), "\t", "=09");
  const std::string attached =
      "Content-Type: application/octet-stream\nContent-Disposition: attachment; filename=a\n";
  const std::string from_line = "From 0123 Mon Sep 17 00:00:00 2001\n";
  for (const std::string& text : {
           mail("", diff_),
           "\n" + mail("Content-transfer-encoding: BASE64\n", base64),
           mail("CONTENT-TRANSFER-ENCODING:\n Base64\n",
                through({"base64"}, replace_all_copy(diff_, "\n", "\r\n"))),
           mail("Content-Transfer-Encoding: Quoted-Printable\n", printable),
           mail("Content-Type: text/plain; charset=ISO-8859-1\n",
                replace_all_copy(diff_, "µ", "\xb5")),
           mail("Content-Type: text/plain; charset=ISO-8859-1\n", "Caf\xe9\n---\n" + diff_),
           mail("Content-Type: text/plain; format=flowed\n",
                replace_all_copy(replace_all_copy(diff_, "\n ", "\n  "), "/* ", "/* \n")),
           mail("", other_ + "-- >8 --\nSubject: Better\n\n" + diff_),
           mail("", "It undoes:\n" + other_ + "---\n 1 file changed, 1 insertion(+)\n\n" + diff_),
           from_line + mail("", ">From here on\nFrom there on\n" + diff_ + "-- \n2.39\n"),
           multipart("mixed", "\nWords",
                     fmt::format("{}Content-Transfer-Encoding: base64\n\n{}", attached, base64)),
           multipart("mixed", "\n" + other_,
                     fmt::format("{}\n{}{}", attached, from_line, mail("", diff_))),
           multipart("mixed", "\nWords",
                     attached + "Content-Transfer-Encoding: base64\n\n" +
                         through({"base64"}, through({"gzip"}, diff_))),
           multipart("mixed", "\nWords", "Content-Type: message/rfc822\n\n" + mail("", diff_)),
           multipart("alternative", "Content-Type: text/html\n\n<pre>\n" + other_, "\n" + diff_),
       }) {
    expect_the_change(text);
    expect_the_change(replace_all_copy(text, "\n", "\r\n"));
  }
}

TEST_F(SavedPatch, InAnyFile) {
  const std::string half = diff_.substr(0, diff_.size() / 2);
  for (const std::string& text :
       {through({"gzip"}, mail("", diff_)),
        through({"gzip"}, half) + through({"gzip"}, diff_.substr(half.size())), "\ufeff" + diff_,
        through({"iconv", "-f", "UTF-8", "-t", "UTF-16"}, mail("", diff_)),
        replace_all_copy(diff_, "\n", "\r"), replace_all_copy(diff_, "\n \t", "\n\t"),
        diff_.substr(0, diff_.size() - 1), "Index: linux/core.c\n==========\n" + diff_}) {
    expect_the_change(text);
  }
}

TEST_F(SavedPatch, ByAnyOptionOfGit) {
  commit();
  write_file(tree_ / kCore, edited_);
  expect_the_change(git({"diff", "--color"}));
  expect_the_change(git({"diff", "--no-prefix"}));
  expect_the_change(git({"-c", "diff.mnemonicPrefix=true", "diff"}));
  expect_the_change(git({"diff", "--src-prefix=old/linux/", "--dst-prefix=new/linux/"}));
  commit();
  write_file(tree_ / kCore, kCoreText);
  expect_the_change(git({"show", "--relative=arch/x86"}));
  expect_the_change(git({"format-patch", "--stdout", "-1", "--attach"}));
  expect_the_change(git({"format-patch", "--stdout", "-1", "--inline", "--base=HEAD~1"}));
  expect_the_change(git({"format-patch", "--stdout", "-1", "-v2", "--interdiff=HEAD~1"}));
  expect_the_change(
      git({"format-patch", "--stdout", "-1", "--cover-letter", "--interdiff=HEAD~1"}));
}

TEST_F(SavedPatch, WithAnyPrefix) {
  const std::string core = kCore;
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"linux.orig/" + core, "linux/" + core},
           {"kernel.orig/" + core, "kernel/" + core},
           {"./" + core + ".orig", "./" + core},
           {core, "/tmp/mine.c"},
           {"a/linux/" + core, "b/linux/" + core},
           {"../old/" + core, "../new/" + core},
           {"/usr/src/linux/" + core + "~", "/usr/src/linux/" + core},
           {"/srv/lib/linux/" + core + "~", "/srv/lib/linux/" + core},
           {"a/" + core + "   2026-01-02 03:04:05", "b/" + core + "   2026-01-02 03:04:06"},
           {"core.c.orig", "core.c"},
           {"a/events/core.c", "b/events/core.c"}}) {
    expect_the_change(named(before, after));
  }
  EXPECT_THAT(lines_, Contains(HasSubstr("taking core.c for arch/x86/events/core.c")));
  EXPECT_EQ(changes_in(named("tools/include/a.h", "tools/include/a.h")).at(0).path(),
            "tools/include/a.h");
}

TEST_F(SavedPatch, ANewFileLiesWhereTheRestOfItsPatchDoes) {
  const std::string added = "--- /dev/null\n+++ b/new.c\n@@ -0,0 +1 @@\n+int x;\n";
  EXPECT_EQ(changes_in(added + named("a/core.c", "b/core.c")).at(0).path(),
            "arch/x86/events/new.c");
  EXPECT_THAT(refusal_of(added), HasSubstr("a kernel tree has no 'new.c'"));
}

TEST_F(SavedPatch, AMistypedOrAmbiguousPathIsNotGuessed) {
  for (const std::string path : {"arch/x68/events/core.c", "arch/arm/arch/x86/events/core.c"}) {
    EXPECT_EQ(changes_in(named("a/" + path, "b/" + path)).at(0).path(), path);
  }
  EXPECT_THAT(refusal_of(named("arhc/x86/events/core.c", "arhc/x86/events/core.c")),
              HasSubstr("a kernel tree has no"));
  write_file(tree_ / "kernel/events/core.c", kCoreText);
  EXPECT_THAT(refusal_of(named("a/core.c", "b/core.c")),
              HasSubstr("could be arch/x86/events/core.c or kernel/events/core.c"));
}

TEST_F(SavedPatch, AsAContextDiff) {
  const auto diff_by = [&](const char* format, const std::string& text) {
    return through({"diff", format, "--label", kCore, "--label", kCore, tree_ / kCore, "-"}, text);
  };
  expect_the_change(diff_by("-cp", edited_));
  const auto as_bodies = [&](const std::string& diff) {
    std::string hunks = changes_in(diff).at(0).hunks;
    for (std::size_t at = 0; (at = hunks.find("@@ -")) != std::string::npos;) {
      hunks.erase(at, hunks.find('\n', at) - at);
    }
    return hunks;
  };
  for (const std::string& text :
       {core_with("\tdrain();\n", ""), "int first;\n" + edited_ + "int last;",
        core_with("int count;\n", "int count;\nint more;\n"), std::string()}) {
    EXPECT_EQ(as_bodies(diff_by("-c", text)), as_bodies(diff_by("-u", text)));
  }
  EXPECT_THAT(refusal_of(replace_all_copy(diff_by("-c", edited_), "  {\n", "")),
              HasSubstr("does not fit the line numbers"));
}

TEST_F(SavedPatch, WhatIsRefusedHasItsCauseAndPlace) {
  const std::string broken = replace_all_copy(diff_, "\n {\n", "\nprose\n");
  const std::pair<std::string, std::string> cases[] = {
      {broken, "saved:6: this line does not fit"},
      {mail("", broken), "saved:9: this line does not fit"},
      {multipart("mixed", "\nWords", "\n" + broken), "saved:15: this line does not fit"},
      {mail("Content-Transfer-Encoding: base64\n", through({"base64"}, broken)),
       "saved:1: at 'prose': this line does not fit"},
      {mail("Content-Type: text/html\n", "<pre>\n" + diff_), "HTML"},
      {"> " + replace_all_copy(diff_, "\n", "\n> "), "quoted"},
      {"  " + replace_all_copy(diff_, "\n", "\n  "), "indented"},
      {"3c3\n< a\n---\n> b\n", "diff -u"},
      {"diff --cc lib/helper.c\n", "a merge's own changes"},
      {through({"gzip"}, diff_).substr(0, 40), "cut short"},
      {through({"sh", "-c", "head -c 68000000 /dev/zero | gzip -1"}, ""), "larger than the limit"},
      {through({"xz"}, diff_), "xz -dc"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(refusal_of(text), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace pmusim::kernels
