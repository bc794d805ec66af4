#include "harness/kernels/patches/thread.h"

#include <fmt/format.h>

#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "harness/kernels/patches/subject.h"
#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

struct Message {
  const Mail* mail;
  Subject subject;

  bool is_cover() const { return subject.number == 0U; }
  bool answers(const Message& other) const { return is_among(other.mail->id, mail->ancestors); }

  std::vector<std::string_view> lines_starting(std::string_view firsts) const {
    std::vector<std::string_view> found;
    for (const Excerpt& diff : mail->diffs) {
      for (const std::string_view line : lines_of(diff.text)) {
        if (line.find_first_of(firsts) == 0) {
          found.push_back(line);
        }
      }
    }
    return found;
  }

  bool has_diff_of(const Message& other) const {
    return lines_starting("+-@") == other.lines_starting("+-@");
  }

  std::set<std::string_view> files() const {
    std::set<std::string_view> names;
    for (const std::string_view line : lines_starting("+")) {
      if (line.starts_with("+++ ")) {
        names.insert(line.substr(0, line.find('\t')));
      }
    }
    return names;
  }

  bool shares_file_with(const Message& other) const {
    const std::set<std::string_view> others = other.files();
    return std::ranges::any_of(files(),
                               [&](std::string_view file) { return others.contains(file); });
  }
};

// One version of a series, as it was sent. A patch without a number is a posting of its own.
struct Posting {
  std::map<unsigned, Message> messages;  // by number
  Subject tags;
  bool is_left_out = false;

  const Message& first() const { return messages.begin()->second; }
  bool is_series() const { return tags.total > 1 || messages.contains(0); }
  auto version() const { return std::tuple(tags.version, !tags.is_rfc, tags.is_resend); }

  // 0 if it is whole.
  unsigned first_missing() const {
    for (unsigned number = 1; number <= std::max(tags.total, messages.rbegin()->first); ++number) {
      if (!messages.contains(number) || messages.at(number).mail->diffs.empty()) {
        return number;
      }
    }
    return 0;
  }

  template <typename Test>
  bool any_pair(const Posting& other, const Test& test) const {
    return std::ranges::any_of(messages, [&](const auto& own) {
      return std::ranges::any_of(
          other.messages, [&](const auto& theirs) { return test(own.second, theirs.second); });
    });
  }

  bool answers(const Posting& other) const {
    return any_pair(other, std::mem_fn(&Message::answers));
  }

  bool shares_title_with(const Posting& other) const {
    return any_pair(other, [](const Message& one, const Message& two) {
      return one.subject.title == two.subject.title;
    });
  }

  // Versions are counted anew when a series stops being an RFC.
  bool is_newer_than(const Posting& other) const {
    const std::int64_t date = first().mail->date;
    const std::int64_t other_date = other.first().mail->date;
    const bool goes_by_date =
        tags.is_rfc != other.tags.is_rfc && date != 0 && other_date != 0 && date != other_date;
    return goes_by_date ? date > other_date : version() > other.version();
  }

  bool is_same_work_as(const Posting& other) const {
    return first().mail->has_headers && other.first().mail->has_headers &&
           (shares_title_with(other) || answers(other) || other.answers(*this) ||
            any_pair(other, [](const Message& one, const Message& two) {
              return std::ranges::find_first_of(one.mail->ancestors, two.mail->ancestors) !=
                         one.mail->ancestors.end() ||
                     (one.mail->author == two.mail->author && one.shares_file_with(two));
            }));
  }
};

class ThreadReader {
 public:
  explicit ThreadReader(const std::vector<Mail>& mails) {
    for (const Mail& mail : mails) {
      messages_.push_back(
          {&mail, mail.has_headers ? parse_subject(mail.subject) : Subject{mail.subject}});
      ids_.insert(mail.id);
    }
  }

  ChosenPatches run() {
    sort_messages();
    drop_answers();
    // A patch that is sent again joins the version before it, so the oldest must come first.
    std::vector<Posting*> by_version;
    by_version.reserve(postings_.size());
    for (Posting& posting : postings_) {
      by_version.push_back(&posting);
    }
    std::ranges::stable_sort(by_version, {}, &Posting::version);
    for (Posting* posting : by_version) {
      replace_older(*posting);
    }
    for (const Posting& posting : postings_) {
      if (!posting.is_left_out && !chosen_.gap) {
        take(posting);
      }
    }
    return std::move(chosen_);
  }

 private:
  void note(const Message& message, const std::string& text) {
    chosen_.notes.push_back(fmt::format("{}: {}", to_string(message.mail->place), text));
  }

  void leave_out(const Message& message, std::string_view what) {
    const std::string& subject = message.mail->subject;
    note(message,
         fmt::format("left out {}{}{}", what, subject.empty() ? "" : ": ", printable(subject)));
  }

  void leave_out(Posting& posting, std::string_view what) {
    posting.is_left_out = true;
    for (const auto& [number, message] : posting.messages) {
      if (number != 0) {
        leave_out(message, what);
      }
    }
  }

  void sort_messages() {
    const bool has_tags = std::ranges::any_of(messages_, [](const Message& message) {
      return message.subject.is_tagged && !message.subject.is_reply;
    });
    std::vector<Message> replies_with_diffs;
    std::set<std::string> seen;
    for (const Message& message : messages_) {
      const Mail& mail = *message.mail;
      // A robot's notice that a patch was merged has no "Re:", and repeats the diff.
      const bool is_reply = message.subject.is_reply || mail.is_inside_reply ||
                            (has_tags && !message.subject.is_tagged &&
                             (!mail.ancestors.empty() || mail.subject.starts_with("[tip:")));
      if (!mail.id.empty() && !seen.insert(mail.id + mail.subject).second) {
        leave_out(message, "a second copy");
      } else if (is_reply && !mail.diffs.empty()) {
        replies_with_diffs.push_back(message);
      } else if (is_reply) {
        leave_out(message, "a reply");
      } else if (mail.diffs.empty() && !message.subject.number && message.subject.version <= 1) {
        leave_out(message, "what has no diff");
      } else {
        file(message);
      }
    }
    if (postings_.empty() && replies_with_diffs.size() == 1) {  // it was saved for its diff
      note(replies_with_diffs.front(), "took the diff in this reply, as there is no other");
      postings_.push_back({{{1, replies_with_diffs.front()}}});
      return;
    }
    for (const Message& message : replies_with_diffs) {
      leave_out(message, "a reply with a diff");
    }
    if (postings_.empty() && !replies_with_diffs.empty()) {
      chosen_.gap.emplace(replies_with_diffs.front().mail->place,
                          "only replies have diffs here; save the one that you mean by itself");
    }
  }

  void file(const Message& message) {
    const Subject& subject = message.subject;
    const unsigned number = subject.number.value_or(1);
    const Posting own{{{number, message}}, subject};
    if (message.is_cover()) {
      leave_out(message, "the cover letter");
    }
    for (Posting& posting : postings_) {
      if (posting.version() != own.version() || posting.tags.total != subject.total) {
        continue;
      }
      if (subject.number && posting.messages.emplace(number, message).second) {
        return;
      }
      Message& held =
          subject.number ? posting.messages.at(number) : posting.messages.begin()->second;
      const bool is_copy = held.has_diff_of(message);
      // Commits may share a subject, and one that was reverted may come again.
      if (held.subject.title == subject.title && message.mail->has_headers &&
          (subject.total > 1 || (is_copy && !is_reverted(subject.title)))) {
        const Message older =
            held.mail->date <= message.mail->date ? std::exchange(held, message) : message;
        leave_out(older, is_copy ? "a second copy" : "an older version");
        return;
      }
    }
    postings_.push_back(own);
  }

  bool is_reverted(const std::string& title) const {
    return std::ranges::any_of(postings_, [&](const Posting& posting) {
      return posting.tags.title.starts_with("Revert") && contains(posting.tags.title, title);
    });
  }

  // Such as a reviewer's "[PATCH] fixup", sent in reply to a series.
  void drop_answers() {
    for (Posting& posting : postings_) {
      const auto is_answered = [&](const Posting& other) {
        const bool is_strangers = posting.first().mail->author != other.first().mail->author;
        return &other != &posting && posting.answers(other) && !posting.is_newer_than(other) &&
               (is_strangers || (other.is_series() && !posting.shares_title_with(other)));
      };
      if (std::ranges::any_of(postings_, is_answered)) {
        leave_out(posting, "a reply with a diff");
      }
    }
  }

  // The numbers in `older` of the patches that `newer` sends again, if that is all it does.
  std::vector<unsigned> resent_numbers(const Posting& newer, const Posting& older) const {
    std::vector<unsigned> numbers;
    if (!newer.tags.number && older.tags.total > 1) {
      for (const auto& [number, old] : older.messages) {
        if (number != 0 && newer.first().answers(old) &&
            (number > 1 || old.subject.title == newer.tags.title)) {
          numbers = {number};
        }
      }
    } else if (newer.tags.total == older.tags.total && newer.first_missing() != 0) {
      for (const auto& [number, message] : newer.messages) {
        const std::vector<std::string>& ancestors = message.mail->ancestors;
        const bool stands_alone =
            newer.messages.size() == 1 && (ancestors.empty() || ids_.contains(ancestors.back()));
        if (number == 0 || !(stands_alone || (older.messages.contains(number) &&
                                              message.answers(older.messages.at(number))))) {
          return {};
        }
        numbers.push_back(number);
      }
    }
    return numbers;
  }

  void replace_older(Posting& newer) {
    for (Posting& older : postings_) {
      if (&older == &newer || older.is_left_out || newer.is_left_out) {
        continue;
      }
      const bool is_sent_again = newer.version() == older.version() && &older < &newer &&
                                 newer.is_series() && older.is_series() &&
                                 newer.shares_title_with(older);
      if (!is_sent_again && !(newer.is_newer_than(older) && newer.is_same_work_as(older))) {
        continue;
      }
      const std::vector<unsigned> numbers = resent_numbers(newer, older);
      if (numbers.empty()) {
        leave_out(older, "an older version");
      }
      for (const unsigned number : numbers) {
        if (older.messages.contains(number)) {
          leave_out(older.messages.at(number), "an older version");
        }
        older.messages.insert_or_assign(
            number, newer.tags.number ? newer.messages.at(number) : newer.first());
        newer.is_left_out = true;
      }
    }
  }

  void take(const Posting& posting) {
    unsigned missing = posting.first_missing();
    // One file of `git format-patch` is a fine thing to give.
    if (missing != 0 && postings_.size() == 1 && posting.messages.size() == 1 &&
        !posting.first().is_cover() && !posting.first().mail->diffs.empty()) {
      missing = 0;
      note(posting.first(), fmt::format("this is patch {} of {}, without the others",
                                        posting.messages.begin()->first, posting.tags.total));
    }
    for (const auto& [number, message] : posting.messages) {
      if (number != 0 && (missing == 0 || number < missing)) {
        chosen_.patches.push_back(*message.mail);
        chosen_.patches.back().subject = message.subject.title;
        for (const std::string& remark : message.mail->remarks) {
          note(message, remark);
        }
      }
    }
    if (missing != 0) {
      chosen_.gap = gap_in(posting, missing);
    }
  }

  InputError gap_in(const Posting& posting, unsigned number) const {
    if (posting.messages.contains(number)) {
      const Mail& mail = *posting.messages.at(number).mail;
      return {mail.place, fmt::format("{} has no diff{}{}", in_quotes(mail.subject),
                                      mail.why_no_diff.empty() ? "" : ": ", mail.why_no_diff)};
    }
    const Mail& first = *posting.first().mail;
    if (posting.messages.size() == 1 && posting.first().is_cover()) {
      return {first.place, fmt::format("{} is a cover letter, and its patches are missing",
                                       in_quotes(first.subject))};
    }
    const std::size_t whole = chosen_.patches.size();
    return {
        first.place,
        fmt::format(
            "patch {}/{} is missing from the series of {}; save the whole thread{}", number,
            posting.tags.total, in_quotes(first.subject),
            whole == 0 ? ""
                       : fmt::format(", or add @{} to the name for the patches before it", whole))};
  }

  std::vector<Message> messages_;
  std::set<std::string> ids_;
  std::vector<Posting> postings_;  // in the order of their first mails
  ChosenPatches chosen_;
};

}  // namespace

ChosenPatches choose_patches(const std::vector<Mail>& mails) {
  return ThreadReader(mails).run();
}

}  // namespace pmusim::kernels
