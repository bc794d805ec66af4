#include "harness/kernels/patches/mail.h"

#include <fmt/format.h>

#include "harness/kernels/patches/commits.h"
#include "harness/kernels/patches/mime.h"
#include "harness/kernels/patches/subject.h"
#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

using MailLines = std::vector<std::string_view>;

constexpr int kDeepestForward = 8;

bool is_header_line(std::string_view line) {
  const std::size_t colon = line.find(':');
  return colon != std::string_view::npos && colon > 0 && line.find_first_of(kBlanks) > colon;
}

bool is_time_of_day(std::string_view word) {
  return (word.size() == 5 || word.size() == 8) && word[2] == ':' &&
         word.find_first_not_of("0123456789:") == std::string_view::npos;
}

// GMime would split an mbox at every "From " line, but git does not escape those of a commit
// message. They hold no time.
bool starts_mail(const MailLines& lines, std::size_t i) {
  if (!lines[i].starts_with("From ") || i + 1 == lines.size() || !is_header_line(lines[i + 1])) {
    return false;
  }
  const std::vector<std::string_view> words = words_of(lines[i]);
  return words.size() == 1 || words.back() == "-" || std::ranges::any_of(words, is_time_of_day);
}

// quilt's "Index: FILE" looks like a header too.
bool starts_with_headers(const MailLines& lines, std::size_t i) {
  bool is_mail = false;
  for (; i < lines.size() && !lines[i].empty(); ++i) {
    if (!is_header_line(lines[i]) && !(lines[i].starts_with(' ') || lines[i].starts_with('\t'))) {
      return false;
    }
    const std::string line = lower_case(lines[i]);
    is_mail = is_mail || line.starts_with("subject:") || line.starts_with("from:") ||
              line.starts_with("content-t");
  }
  return is_mail;
}

std::string unescaped_from_lines(std::string_view mail) {
  std::string text;
  for (const std::string_view line : lines_of(mail)) {
    const std::size_t depth = std::min(line.find_first_not_of('>'), line.size());
    text.append(line.substr(depth > 0 && line.substr(depth).starts_with("From ") ? 1 : 0));
    text += '\n';
  }
  return text;
}

bool is_scissors(std::string_view line) {
  return (contains(line, ">8") || contains(line, "8<")) && std::ranges::count(line, '-') >= 2 &&
         line.find_first_of("-8>") == 0 && !line.starts_with("> ") &&
         lower_case(line).find_first_not_of("-<>8 cuthersnip") == std::string::npos;
}

// git's own mark for the end of a commit message: "---", and soon a diffstat.
bool ends_commit_message(const MailLines& lines, std::size_t i) {
  if (lines[i] != "---") {
    return false;
  }
  for (++i; i < lines.size() && !lines[i].starts_with("diff ") && !lines[i].starts_with("From ");
       ++i) {
    const std::vector<std::string_view> words = words_of(lines[i]);
    if (words.size() > 3 && words[1].starts_with("file") && words[2] == "changed,") {
      return true;
    }
  }
  return false;
}

// The "Subject:" that stands above a diff, as it does below scissors.
std::optional<std::string> subject_in_body(const MailLines& lines, std::size_t from) {
  const std::size_t end = start_of_diff(lines, from).value_or(lines.size());
  for (std::size_t i = from; i < end; ++i) {
    if (lines[i].starts_with("Subject: ")) {
      return std::string(trimmed(lines[i].substr(lines[i].find(' '))));
    }
  }
  return std::nullopt;
}

std::string why_no_diff_in(std::string_view text) {
  for (const std::string_view line : lines_of(text)) {
    if (contains(line, "> diff ") || contains(line, "> @@ -")) {
      return "its only diff is quoted, as in a reply; save the mail that it answers";
    }
    if (contains(line, " @@ -") || contains(line, "\t@@ -")) {
      return "its only diff is indented, or has a graph beside it";
    }
  }
  return contains(text, "\n---\n> ") || text.starts_with("diff ") || contains(text, "\n< ")
             ? "its diff has no context; make it with `diff -u`"
             : "";
}

void add_body(const Excerpt& body, Mail& mail) {
  const MailLines lines = lines_of(body.text);
  std::size_t start = 0;
  for (std::size_t i = 0; i < lines.size() && start == 0; ++i) {
    start = is_scissors(lines[i]) && start_of_diff(lines, i) ? i + 1 : 0;
  }
  if (const auto subject = start > 0 ? subject_in_body(lines, start) : std::nullopt) {
    mail.is_inside_reply = parse_subject(mail.subject).is_reply;
    const bool keeps_tags = !mail.is_inside_reply && parse_subject(mail.subject).is_tagged;
    mail.subject = keeps_tags ? mail.subject : *subject;
  }
  for (std::size_t i = start; i < lines.size() && !starts_mail(lines, i); ++i) {
    if (ends_commit_message(lines, i) && start_of_diff(lines, i)) {
      start = i;
      break;
    }
  }
  if (start_of_diff(lines).value_or(start) < start) {
    mail.remarks.emplace_back("left out a diff in the text above the patch");
  }
  if (start_of_diff(lines, start)) {
    mail.diffs.push_back(body.part(lines, start, lines.size()));
  } else if (mail.why_no_diff.empty()) {
    mail.why_no_diff = why_no_diff_in(body.text);
  }
}

Excerpt excerpt_of_part(const MimePart& part, const Excerpt& raw) {
  const std::size_t offset = raw.text.find(part.text);
  if (offset == std::string::npos) {
    return {part.text, raw.place, true};
  }
  return {part.text, raw.place_of(std::ranges::count(raw.text.substr(0, offset), '\n')),
          raw.is_decoded};
}

void add_mails(const Excerpt& text, int depth, std::vector<Mail>& mails);

void add_message(const MimeMessage& message, const Excerpt& raw, int depth,
                 std::vector<Mail>& mails) {
  Mail mail = message.mail;
  const Subject subject = parse_subject(mail.subject);
  // People attach a patch because their mail program damages the copy in the text.
  const bool has_attached_diff = std::ranges::any_of(message.parts, [](const MimePart& part) {
    return part.has_file_name && holds_diff(part.text);
  });
  std::vector<Mail> enclosed;
  for (const MimePart& part : message.parts) {
    const MailLines lines = lines_of(part.text);
    const bool holds_mails = !lines.empty() && starts_mail(lines, 0) && holds_diff(part.text) &&
                             (!subject.is_tagged || subject.is_reply);
    if (part.is_html) {
      mail.why_no_diff = "it is an HTML mail, which does not keep a diff's white space";
    } else if (has_attached_diff && !part.has_file_name && holds_diff(part.text)) {
      mail.remarks.emplace_back("took the attached diff, and left out the one in the text");
    } else if (part.is_mail || holds_mails) {
      add_mails(excerpt_of_part(part, raw), depth + 1, enclosed);
    } else {
      add_body(excerpt_of_part(part, raw), mail);
    }
  }
  for (Mail& inner : enclosed) {
    inner.is_inside_reply = inner.is_inside_reply || subject.is_reply;
    inner.ancestors = inner.ancestors.empty() ? mail.ancestors : inner.ancestors;
  }
  if (enclosed.empty() || !mail.diffs.empty()) {
    mails.push_back(std::move(mail));
  }
  mails.insert(mails.end(), enclosed.begin(), enclosed.end());
}

void add_bare_text(const Excerpt& text, bool is_in_mbox, std::vector<Mail>& mails) {
  if (std::vector<Mail> commits = commits_in_log(text); !commits.empty()) {
    mails.insert(mails.end(), commits.begin(), commits.end());
    return;
  }
  Mail& mail = mails.emplace_back(Mail{.place = text.place, .has_headers = is_in_mbox});
  const std::string subject = subject_in_body(lines_of(text.text), 0).value_or("");
  mail.subject = is_in_mbox ? subject : parse_subject(subject).title;
  if (holds_diff(text.text)) {
    mail.diffs.push_back(text);
  } else {
    mail.why_no_diff = why_no_diff_in(text.text);
  }
}

std::size_t next_mail(const MailLines& lines, std::size_t i) {
  while (i < lines.size() && !starts_mail(lines, i)) {
    ++i;
  }
  return i;
}

// After `cat a.eml b.eml`, only the headers that a mail program writes show where a mail starts.
std::size_t next_unmarked_mail(const MailLines& lines, std::size_t from, std::size_t end) {
  std::size_t block = end;  // where the headers that are being read start
  bool has_subject = false;
  bool is_from_mailer = false;
  for (std::size_t i = from; i < end; ++i) {
    const std::string line = lower_case(lines[i]);
    if (line.empty() && block != from && has_subject && is_from_mailer) {
      return block;
    }
    if (is_header_line(line) && line[0] >= 'a' && line[0] <= 'z') {
      block = std::min(block, i);
      has_subject = has_subject || line.starts_with("subject:");
      is_from_mailer =
          is_from_mailer || line.starts_with("message-id:") || line.starts_with("content-t");
    } else if (line.find_first_of(" \t") != 0) {
      block = end;
      has_subject = is_from_mailer = false;
    }
  }
  return end;
}

// Adds the mail that starts at the line, and returns where it ends.
std::size_t add_mail_at(const Excerpt& text, const MailLines& lines, std::size_t start, int depth,
                        std::vector<Mail>& mails) {
  const bool is_in_mbox = starts_mail(lines, start);
  const std::size_t headers = start + (is_in_mbox ? 1 : 0);
  if (!starts_with_headers(lines, headers)) {
    const std::size_t end = next_mail(lines, headers);
    add_bare_text(text.part(lines, start, end), is_in_mbox, mails);
    return end;
  }
  const auto end_from = [&](std::size_t line) {
    return is_in_mbox ? next_mail(lines, line)
                      : next_unmarked_mail(lines, line, next_mail(lines, line));
  };
  std::size_t end = end_from(headers);
  Excerpt raw = text.part(lines, headers, end);
  // An attached file of `git format-patch` has a "From " line of its own.
  if (const std::string boundary = end < lines.size() ? decode_mime(raw).boundary : "";
      !boundary.empty()) {
    const auto last = std::find(lines.begin() + static_cast<std::ptrdiff_t>(headers), lines.end(),
                                fmt::format("--{}--", boundary));
    end = last == lines.end() ? end : end_from(last - lines.begin());
    raw = text.part(lines, headers, end);
  }
  if (is_in_mbox) {
    raw.text = unescaped_from_lines(raw.text);
  }
  MimeMessage message = decode_mime(raw);
  message.mail.place = text.place_of(start);
  add_message(message, raw, depth, mails);
  return end;
}

void add_mails(const Excerpt& text, int depth, std::vector<Mail>& mails) {
  if (depth > kDeepestForward) {
    throw InputError(text.place, "this mail lies inside too many others; save it by itself");
  }
  const MailLines lines = lines_of(text.text);
  for (std::size_t line = 0; line < lines.size();) {
    line = trimmed(lines[line]).empty() ? line + 1 : add_mail_at(text, lines, line, depth, mails);
  }
}

}  // namespace

std::vector<Mail> mails_of(const Excerpt& text) {
  std::vector<Mail> mails;
  add_mails(text, 0, mails);
  return mails;
}

}  // namespace pmusim::kernels
