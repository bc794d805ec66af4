#include "harness/drivers/linux/builder/mail.h"

#include <charconv>

#include "harness/drivers/linux/builder/text.h"

namespace pmusim::linux_builder {
namespace {

bool is_header_line(std::string_view line) {
  const std::size_t colon = line.find(':');
  return colon != std::string_view::npos && colon > 0 && line.find_first_of(kBlanks) > colon;
}

bool is_time_of_day(std::string_view word) {
  return word.size() == 8 && word[2] == ':' && word[5] == ':';
}

// git leaves a commit message's own "From " lines as they are, but those hold no time.
bool starts_mail(std::string_view line, std::string_view next) {
  return line.starts_with("From ") && std::ranges::any_of(words_of(line), is_time_of_day) &&
         is_header_line(next);
}

// With its continuation lines joined on.
std::string header_of(const std::vector<std::string_view>& lines, std::string_view name) {
  std::string value;
  bool is_inside = false;
  for (std::size_t i = 0; i < lines.size() && !trimmed(lines[i]).empty(); ++i) {
    const std::string_view line = lines[i];
    if (line.starts_with(' ') || line.starts_with('\t')) {
      const bool joins_words = value.ends_with("?=") && trimmed(line).starts_with("=?");
      value += is_inside ? (joins_words ? "" : " ") + std::string(trimmed(line)) : "";
    } else if ((is_inside = lower_case(line.substr(0, name.size())) == name)) {
      value = trimmed(line.substr(name.size()));
    }
  }
  return value;
}

std::string from_q_encoding(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned code = text[i] == '_' ? ' ' : static_cast<unsigned char>(text[i]);
    if (text[i] == '=' && i + 2 < text.size()) {
      std::from_chars(&text[i + 1], &text[i + 2] + 1, code, 16);
      i += 2;
    }
    plain += static_cast<char>(code);
  }
  return plain;
}

// git writes a subject that is not ASCII as RFC 2047 words of this one kind.
std::string decoded_subject(std::string subject) {
  constexpr std::string_view kLead = "=?utf-8?q?";
  for (std::size_t start = 0;
       (start = lower_case(subject).find(kLead, start)) != std::string::npos;) {
    const std::size_t body = start + kLead.size();
    const std::size_t end = std::min(subject.find("?=", body), subject.size());
    const std::string plain = from_q_encoding(std::string_view(subject).substr(body, end - body));
    subject.replace(start, end + 2 - start, plain);
    start += plain.size();
  }
  return subject;
}

// As in "[PATCH v2 00/12]".
bool numbers_it_zero(std::string_view tag) {
  const std::vector<std::string_view> words = words_of(tag);
  return std::ranges::any_of(words, [](std::string_view word) {
    return word.starts_with('0') && word.find_first_not_of('0') == word.find('/') &&
           contains(word, "/");
  });
}

Mail read_mail(std::string_view text) {
  constexpr std::size_t kLongestSubject = 1000;
  const std::vector<std::string_view> lines = lines_of(text);
  const std::string encoding = lower_case(header_of(lines, "content-transfer-encoding:"));
  const std::string subject =
      decoded_subject(header_of(lines, "subject:").substr(0, kLongestSubject));
  Mail mail{.text = text, .is_encoded = encoding == "base64"};
  std::string_view rest = subject;
  while (rest.starts_with('[') && contains(rest, "]")) {
    mail.is_cover_letter =
        mail.is_cover_letter || numbers_it_zero(rest.substr(1, rest.find(']') - 1));
    rest = trimmed(rest.substr(rest.find(']') + 1));
  }
  mail.subject = rest;
  return mail;
}

}  // namespace

std::vector<Mail> mails_of(std::string_view mbox) {
  const std::vector<std::string_view> lines = lines_of(mbox);
  std::vector<Mail> mails;
  std::size_t start = 0;
  for (std::size_t i = 1; i + 1 < lines.size(); ++i) {
    if (starts_mail(lines[i], lines[i + 1])) {
      const std::size_t end = lines[i].data() - mbox.data();
      mails.push_back(read_mail(mbox.substr(start, end - start)));
      start = end;
    }
  }
  mails.push_back(read_mail(mbox.substr(start)));
  return mails;
}

}  // namespace pmusim::linux_builder
