#include "harness/kernels/patches/subject.h"

#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

constexpr std::string_view kReplyWords[] = {"re", "aw", "sv", "antw", "odp", "回复", "答复"};
constexpr std::string_view kForwardWords[] = {"fw", "fwd", "wg"};

void read_tag_word(std::string_view word, Subject& subject) {
  for (const std::string_view lead : {"patch", "rfc"}) {
    if (word.starts_with(lead)) {  // also "PATCHv2"
      subject.is_tagged = true;
      subject.is_rfc = subject.is_rfc || lead == "rfc";
      word.remove_prefix(lead.size());
    }
  }
  subject.is_resend = subject.is_resend || word == "resend" || word == "repost";
  if (word.starts_with('v') && word.find_first_not_of("0123456789.", 1) == word.npos) {
    subject.version = as_number<double>(word.substr(1)).value_or(subject.version);
  }
  const std::vector<std::string_view> halves = split(word, '/');
  const auto number = as_number<unsigned>(halves.front());
  const auto total = as_number<unsigned>(halves.back());
  if (halves.size() == 2 && number && total) {
    subject.is_tagged = true;
    subject.number = number;
    subject.total = *total;
  }
}

void read_tag(std::string tag, Subject& subject) {
  std::ranges::replace_if(
      tag, [](char letter) { return letter == ',' || letter == '-' || letter == '_'; }, ' ');
  for (const std::string_view word : words_of(tag)) {
    read_tag_word(word, subject);
  }
}

}  // namespace

Subject parse_subject(std::string_view subject) {
  Subject parsed;
  while (true) {
    subject = trimmed(subject);
    const bool is_tag = subject.starts_with('[');
    const std::size_t end = subject.find(is_tag ? ']' : ':');
    if (end == std::string_view::npos) {
      break;
    }
    const std::string lead = lower_case(trimmed(subject.substr(0, end)));
    if (is_tag) {
      read_tag(lead.substr(1), parsed);
    } else if (is_among(lead, kReplyWords)) {
      parsed.is_reply = true;
    } else if (!is_among(lead, kForwardWords)) {
      break;
    }
    subject.remove_prefix(end + 1);
  }
  parsed.title = subject;
  return parsed;
}

}  // namespace pmusim::kernels
