// Which of the mails, files or commits are the series, and in what order.
#include "harness/kernels/patches/series.h"

#include <fmt/format.h>

#include "harness/kernels/patches/patch.h"
#include "harness/kernels/tests/fake_kernel.h"

namespace pmusim::kernels {
namespace {

std::string hunk_adding(const std::string& word) {
  return "--- a/kernel/x.c\n+++ b/kernel/x.c\n@@ -0,0 +1 @@\n+" + word + "\n";
}

// Its diff adds the word, which is also its id. Without a word it has no diff.
std::string posted(const std::string& subject, const std::string& word,
                   const std::string& parent = "", const std::string& author = "author") {
  return fmt::format(
      "From mboxrd@z Thu Jan  1 00:00:00 1970\nFrom: {}@example.invalid\nSubject: {}\n{}{}\n"
      "From the manual: a: b\nNote: no new mail\n{}\n",
      author, subject, word.empty() ? "" : fmt::format("Message-ID: <{}@x>\n", word),
      parent.empty() ? "" : fmt::format("In-Reply-To: <{}@x>\n", parent),
      word.empty() ? "" : hunk_adding(word));
}

class SeriesForms : public FakeKernel {
 protected:
  // The lines that the patches add, in order.
  std::string added_by(const fs::path& name) {
    std::string words;
    for (const FileChange& change : load_patch(name, progress_).changes) {
      const std::size_t start = change.hunks.rfind("\n+") + 2;
      words += (words.empty() ? "" : " ") +
               change.hunks.substr(start, change.hunks.find('\n', start) - start);
    }
    return words;
  }

  std::string added_by_mbox(const std::string& text) {
    return added_by(file_with("a@b.mbox", text));
  }

  std::string refusal_of(const fs::path& name) {
    return message_of<InputError>([&] { added_by(name); });
  }

  void commit_words(std::initializer_list<const char*> words) {
    commit();
    for (const char* word : words) {
      write_file(tree_ / kCore, read_file(tree_ / kCore) + word + "\n");
      commit();
    }
  }

  const std::string mbox_ = top_.path() / "a@b.mbox";
  const std::string v1_ =
      posted("[PATCH 0/3] Cover", "cover") + posted("[PATCH 1/3] A", "a1", "cover") +
      posted("[PATCH 2/3] B", "b1", "cover") + posted("[PATCH 3/3] C", "c1", "cover");
};

TEST_F(SeriesForms, AThreadGivesItsNewestVersionInOrder) {
  const std::string v2 = posted("[PATCH v2 2/2] B", "b2") + posted("[PATCH v2 1/2] A", "a2");
  const std::pair<std::string, std::string> threads[] = {
      {v1_, "a1 b1 c1"},
      {v1_ + v1_, "a1 b1 c1"},
      {v1_ + v2, "a2 b2"},
      {v2 + v1_, "a2 b2"},
      {posted("[PATCH v10] A", "new") + posted("[PATCHv9] A", "old"), "new"},
      {posted("[PATCH] A", "old") + posted("[PATCH V2] Reworded", "new"), "new"},
      {posted("[RFC] A", "old") + posted("[PATCH] A", "new"), "new"},
      {posted("[PATCH RESEND] A", "new") + posted("[PATCH] A", "old"), "new"},
      {v1_ + posted("[PATCH v2 2/3] B again", "b2", "b1"), "a1 b2 c1"},
      {v1_ + posted("[PATCH v1.1 2/3] B", "b2") + posted("[PATCH v3 3/3] C", "c3"), "a1 b2 c3"},
      {v1_ + posted("[PATCH v2] B", "b2", "b1"), "a1 b2 c1"},
      {v1_ + posted("[PATCH v2] All in one", "all", "cover"), "all"},
      {v1_ + posted("[PATCH 4/3] D", "d1", "c1"), "a1 b1 c1 d1"},
      {v1_ + posted("Re: [PATCH 2/3] B", "reply", "b1"), "a1 b1 c1"},
      {v1_ + posted("[EXT] RE: [PATCH v2 2/3] B", "reply"), "a1 b1 c1"},
      {v1_ + posted("[tip: perf/core] B", "merged", "b1", "robot"), "a1 b1 c1"},
      {v1_ + posted("[PATCH] Fixup", "fixup", "b1", "reviewer"), "a1 b1 c1"},
      {posted("[PATCH] A", "a") + posted("[PATCH] B", "b") + posted("[PATCH] A", "c"), "a b c"},
      {v1_ + posted("[PATCH 1/2] D", "d") + posted("[PATCH 2/2] E", "e"), "a1 b1 c1 d e"},
      {posted("[PATCH 2/3] B", "b1"), "b1"},
      {posted("A bug", "") + posted("Re: A bug", "try"), "try"}};
  for (const auto& [thread, words] : threads) {
    EXPECT_EQ(added_by_mbox(thread), words) << thread;
  }
}

TEST_F(SeriesForms, AnRfcIsOlderOrNewerByItsDate) {
  const auto dated = [](std::string mail, int day) {
    return mail.insert(mail.find("Subject"),
                       fmt::format("Date: {} Jan 2026 10:00:00 +0000\n", day));
  };
  EXPECT_EQ(
      added_by_mbox(dated(posted("[RFC v3] A", "rfc"), 1) + dated(posted("[PATCH] A", "v1"), 2)),
      "v1");
  EXPECT_EQ(
      added_by_mbox(dated(posted("[RFC v3] A", "rfc"), 3) + dated(posted("[PATCH] A", "v1"), 2)),
      "rfc");
}

TEST_F(SeriesForms, WhatIsLeftOutIsToldOnce) {
  added_by_mbox(v1_ + posted("Re: [PATCH 2/3] B", "reply") + posted("[PATCH v2 2/3] B", "b2"));
  added_by(mbox_ + "@1");
  EXPECT_THAT(lines_, ElementsAre(mbox_ + ":1: left out the cover letter: [PATCH 0/3] Cover",
                                  HasSubstr("left out a reply with a diff: Re: [PATCH 2/3] B"),
                                  HasSubstr("left out an older version: [PATCH 2/3] B")));
}

TEST_F(SeriesForms, AnIncompleteSeriesIsRefusedWithTheCause) {
  const std::string holed = posted("[PATCH v2 1/3] A", "a2") + posted("[PATCH v2 3/3] C", "c2");
  const std::pair<std::string, std::string> threads[] = {
      {v1_ + posted("[PATCH v2 0/3] Cover", ""), "its patches are missing"},
      {v1_ + posted("[PATCH v2 2/3] B", "b2", "unsaved"), "patch 1/3 is missing"},
      {posted("[PATCH] A", "a") + posted("[PATCH v2] A", ""), "'[PATCH v2] A' has no diff"},
      {posted("Re: A", "one") + posted("Re: A", "two"), "only replies have diffs"},
      {v1_ + holed, "patch 2/3 is missing"},
      {holed, "mbox:1: patch 2/3 is missing"}};
  for (const auto& [thread, cause] : threads) {
    EXPECT_THAT(refusal_of(file_with("a@b.mbox", thread)), HasSubstr(cause));
  }
  EXPECT_EQ(added_by(mbox_ + "@1"), "a2");
}

TEST_F(SeriesForms, EachPatchHasItsSubjectAndAName) {
  write_file(mbox_,
             posted("[RFC][PATCH v2 02/2] =?UTF-8?q?20=20=C2=B5?=\n =?ISO-8859-1?B?c+k=?=", "b") +
                 posted("[RFC][PATCH v2 01/2] One,\n folded", "a"));
  const std::vector<SeriesEntry> series = series_of(mbox_);
  ASSERT_EQ(series.size(), 2);
  EXPECT_EQ(series[0].subject, "One, folded");
  EXPECT_EQ(added_by(series[0].path), "a");
  EXPECT_EQ(series[1].subject, "20 µsé");
  EXPECT_EQ(series[1].path, mbox_);
}

TEST_F(SeriesForms, ANumberOutsideItIsRefusedUnlessAFileHasThatName) {
  write_file(mbox_, v1_);
  EXPECT_THAT(refusal_of(mbox_ + "@0"), HasSubstr("it holds 3"));
  EXPECT_THAT(refusal_of(mbox_ + "@4"), HasSubstr("it holds 3"));
  EXPECT_EQ(added_by(file_with("a@b.mbox@4", hunk_adding("four"))), "four");
}

TEST_F(SeriesForms, AFolderGoesByNumbersAndThenByNames) {
  const fs::path folder = top_.path() / "out";
  for (const auto& [name, text] : Texts{{"10.diff", hunk_adding("ten")},
                                        {"9.diff", hunk_adding("nine")},
                                        {"9.diff~", hunk_adding("backup")},
                                        {"README", "Words\n"},
                                        {"a.patch", posted("[PATCH 2/2] B", "b")},
                                        {"b.patch", posted("[PATCH 1/2] A", "a")}}) {
    write_file_and_folder(folder / name, text);
  }
  EXPECT_EQ(added_by(folder), "nine ten a b");
  EXPECT_THAT(lines_, ElementsAre(HasSubstr("9.diff~: left out"), HasSubstr("README:1: left out")));
  EXPECT_EQ(added_by(folder.string() + "@2"), "nine ten");
  EXPECT_EQ(load_patch(folder, progress_).changes.at(1).file, folder / "10.diff");
  write_file(folder / "damaged.patch", "Words\n");
  EXPECT_THAT(refusal_of(folder), HasSubstr("damaged.patch: it holds no diff"));
  write_file(folder / "c.cocci", "@@\n@@\n");
  EXPECT_THAT(refusal_of(folder), HasSubstr("c.cocci: a Coccinelle rule cannot be part"));
}

TEST_F(SeriesForms, AMaildirIsAThread) {
  const auto as_eml = [](const std::string& mail) { return mail.substr(mail.find('\n') + 1); };
  write_file_and_folder(top_.path() / "box/new/1.host", as_eml(posted("[PATCH 2/2] B", "b")));
  write_file_and_folder(top_.path() / "box/cur/2.host:2,S", as_eml(posted("[PATCH 1/2] A", "a")));
  write_file_and_folder(top_.path() / "box/tmp/3.host", as_eml(posted("[PATCH] Half", "half")));
  EXPECT_EQ(added_by(top_.path() / "box"), "a b");
  EXPECT_EQ(
      added_by_mbox(as_eml(posted("[PATCH v2] A", "new")) + as_eml(posted("[PATCH] A", "old"))),
      "new")
      << "and so are its files, joined";
}

TEST_F(SeriesForms, AQuiltSeriesSaysWhichAndInWhatOrder) {
  const fs::path folder = top_.path() / "patches";
  write_file_and_folder(folder / "a.patch", posted("[PATCH v3 5/9] A", "a"));
  write_file(folder / "off.patch", hunk_adding("off"));
  write_file(folder / "z",
             "Index: x/y/README\n=====\n--- x/y/NEWS\n+++ x/y/NEWS\n@@ -0,0 +1 @@\n+z\n");
  write_file(folder / "series", "# Mine\r\nz -p2 # deep\r\n\r\n#off.patch\r\na.patch\r\n");
  EXPECT_EQ(added_by(folder), "z a");
  EXPECT_EQ(added_by(folder / "series@1"), "z");
  EXPECT_EQ(load_patch(folder, progress_).changes.at(0).path(), "NEWS");
  EXPECT_THAT(lines_, IsEmpty());
  write_file(folder / "series", "a.patch\nabsent.patch\n");
  EXPECT_THAT(refusal_of(folder), HasSubstr("series:2: there is no patch"));
  write_file(folder / "series", "a.patch -R\n");
  EXPECT_THAT(refusal_of(folder), HasSubstr("series:1: '-R' cannot be followed"));
}

TEST_F(SeriesForms, ALogIsAppliedOldestFirstWhicheverWayItWasPrinted) {
  commit_words({"one", "two", "three"});
  for (const char* option :
       {"--no-color", "--reverse", "--oneline", "--color", "--format=fuller"}) {
    const fs::path log = file_with("log", git({"log", "-p", "--stat", option, "HEAD~3.."}));
    EXPECT_EQ(added_by(log), "one two three") << option;
    EXPECT_EQ(series_of(log).at(0).subject, "Change it");
  }
  EXPECT_EQ(added_by(file_with("show", git({"show"}))), "three");
  EXPECT_EQ(added_by(file_with("mails", git({"format-patch", "--stdout", "-N", "-3"}))),
            "one two three");
}

TEST_F(SeriesForms, ARangeIsReadWithoutTouchingTheRepository) {
  commit_words({"one", "two", "three"});
  git({"config", "diff.noprefix", "true"});
  git({"config", "diff.context", "0"});
  const Texts before = texts_under(tree_);
  const std::string at = tree_.string() + "@";
  EXPECT_EQ(added_by(at + "HEAD~2..HEAD"), "two three");
  EXPECT_EQ(added_by(at + "HEAD~3..@2"), "one two");
  EXPECT_THAT(refusal_of(at + "v0..HEAD"), HasSubstr("no revision 'v0'"));
  EXPECT_THAT(refusal_of(at + "HEAD~1...HEAD"), HasSubstr("three dots"));
  EXPECT_THAT(message_of<PatchError>([&] { added_by(at + "HEAD..HEAD~1"); }),
              HasSubstr("holds no commit"));
  EXPECT_EQ(texts_under(tree_), before);
}

}  // namespace
}  // namespace pmusim::kernels
