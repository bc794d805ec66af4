#include "harness/drivers/linux/builder/series.h"

#include "harness/drivers/linux/builder/mail.h"
#include "harness/drivers/linux/builder/tests/fake_kernel.h"

namespace pmusim::linux_builder {
namespace {

std::string mail_with(const std::string& subject, const std::string& body) {
  return "From 0123 Mon Sep 17 00:00:00 2001\nSubject: " + subject + "\n\n" + body;
}

std::string hunk_adding(const std::string& word) {
  return "--- a/kernel/x.c\n+++ b/kernel/x.c\n@@ -0,0 +1 @@\n+" + word + "\n";
}

class MboxSeries : public testing::Test {
 protected:
  MboxSeries() {
    write_file(path_,
               mail_with("[PATCH v2 00/10] Cover", hunk_adding("interdiff")) +
                   mail_with("[RFC][PATCH v2 01/10] One,\n folded",
                             "From the manual: a: b\nNote: no new mail\n" + hunk_adding("one")) +
                   mail_with("Re: [PATCH v2 01/10] One", "> @@ -0,0 +1 @@\nWhy?\n") +
                   mail_with("[PATCH v2 10/10] =?UTF-8?q?20=20=C2=B5?=\n =?UTF-8?q?s?=",
                             hunk_adding("two")));
  }

  TemporaryDirectory folder_;
  std::string path_ = folder_.path() / "a@b.mbox";
};

TEST_F(MboxSeries, HasItsPatchesBySubjectWithoutCoverLettersOrReplies) {
  const std::vector<SeriesEntry> series = series_of(path_);
  ASSERT_EQ(series.size(), 2);
  EXPECT_EQ(series[0].subject, "One, folded");
  EXPECT_EQ(series[0].path, path_ + "@1");
  EXPECT_EQ(series[1].subject, "20 µs");
  EXPECT_EQ(series[1].path, path_);
}

TEST_F(MboxSeries, ANumberTakesTheFirstPatchesAndKeepsLineNumbers) {
  EXPECT_THAT(read_patches(path_ + "@1"),
              AllOf(HasSubstr("+one"), Not(HasSubstr("+two")), Not(HasSubstr("interdiff"))));
  EXPECT_EQ(std::ranges::count(read_patches(path_), '\n'),
            std::ranges::count(read_file(path_), '\n'));
}

TEST_F(MboxSeries, ANumberOutsideItIsRefusedUnlessAFileHasThatName) {
  for (const char* number : {"@0", "@3"}) {
    EXPECT_THAT(message_of<InputError>([&] { read_patches(path_ + number); }),
                HasSubstr("it holds 2"));
  }
  write_file(path_ + "@3", hunk_adding("three"));
  EXPECT_EQ(read_patches(path_ + "@3"), hunk_adding("three"));
}

TEST(Mails, MayHaveCarriageReturns) {
  EXPECT_EQ(mails_of("Subject: [PATCH] One\r\n\r\nSubject: no header\r\n").at(0).subject, "One");
}

}  // namespace
}  // namespace pmusim::linux_builder
