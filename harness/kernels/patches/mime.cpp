#include "harness/kernels/patches/mime.h"

#include <gmime/gmime.h>

#include <memory>
#include <mutex>
#include <span>

#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

template <typename Object>
auto unref_later(Object* object) {
  return std::unique_ptr<Object, void (*)(gpointer)>(object, g_object_unref);
}

std::string text_or_empty(const char* text) {
  return text == nullptr ? "" : text;
}

std::string bytes_in(GMimeStream* memory) {
  const GByteArray* bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(memory));
  return {bytes->data, bytes->data + bytes->len};
}

std::string type_parameter(GMimeObject* part, const char* name) {
  return lower_case(text_or_empty(g_mime_object_get_content_type_parameter(part, name)));
}

bool has_mime_type(GMimeObject* part, const char* type, const char* subtype) {
  return g_mime_content_type_is_type(g_mime_object_get_content_type(part), type, subtype) != 0;
}

// RFC 3676, which GMime leaves to its callers.
std::string unflowed(std::string_view text, bool deletes_space) {
  std::string plain;
  for (std::string_view line : lines_of(text)) {
    line.remove_prefix(line.starts_with(' ') ? 1 : 0);
    const bool goes_on = line.ends_with(' ') && line != "-- " && line != " ";
    line.remove_suffix(goes_on && deletes_space ? 1 : 0);
    plain.append(line).append(goes_on ? "" : "\n");
  }
  return plain;
}

std::string content_of(GMimeObject* part) {
  const auto memory = unref_later(g_mime_stream_mem_new());
  if (GMimeDataWrapper* content = g_mime_part_get_content(GMIME_PART(part))) {
    g_mime_data_wrapper_write_to_stream(content, memory.get());
  }
  return bytes_in(memory.get());
}

// git names the charset of the commit message, and leaves the diff's lines in the tree's UTF-8.
std::string in_utf8(std::string_view text, const std::string& charset) {
  std::string converted;
  for (const std::string_view line : lines_of(text)) {
    const auto size = static_cast<gssize>(line.size());
    const std::unique_ptr<char, void (*)(gpointer)> own(
        g_utf8_validate(line.data(), size, nullptr) != 0
            ? nullptr
            : g_convert(line.data(), size, "UTF-8", g_mime_charset_iconv_name(charset.c_str()),
                        nullptr, nullptr, nullptr),
        g_free);
    converted.append(own ? own.get() : line).append("\n");
  }
  return converted;
}

MimePart leaf_part(GMimeObject* part, const Place& place) {
  MimePart leaf{.has_file_name = g_mime_part_get_filename(GMIME_PART(part)) != nullptr,
                .is_html = has_mime_type(part, "text", "html")};
  try {
    leaf.text = patch_text(content_of(part), place.file);
  } catch (const InputError&) {
    return leaf;  // an attachment that is no text, such as a compressed log
  }
  if (const std::string charset = type_parameter(part, "charset"); !charset.empty()) {
    leaf.text = in_utf8(leaf.text, charset);
  }
  if (type_parameter(part, "format") == "flowed") {
    leaf.text = unflowed(leaf.text, type_parameter(part, "delsp") == "yes");
  }
  return leaf;
}

void collect_parts(GMimeObject* part, const Place& place, std::vector<MimePart>& parts) {
  if (GMIME_IS_MULTIPART(part)) {
    const bool is_choice = has_mime_type(part, "multipart", "alternative");
    const std::size_t first = parts.size();
    const auto has_patch = [](const MimePart& one) { return !one.is_html && holds_diff(one.text); };
    for (int i = 0; i < g_mime_multipart_get_count(GMIME_MULTIPART(part)); ++i) {
      collect_parts(g_mime_multipart_get_part(GMIME_MULTIPART(part), i), place, parts);
      if (is_choice && std::ranges::any_of(std::span(parts).subspan(first), has_patch)) {
        break;
      }
    }
  } else if (GMIME_IS_MESSAGE_PART(part)) {
    if (GMimeMessage* inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part))) {
      const auto memory = unref_later(g_mime_stream_mem_new());
      g_mime_object_write_to_stream(GMIME_OBJECT(inner), nullptr, memory.get());
      parts.push_back({.text = bytes_in(memory.get()), .is_mail = true});
    }
  } else if (GMIME_IS_PART(part)) {
    parts.push_back(leaf_part(part, place));
  }
}

std::vector<std::string> ancestors_of(GMimeMessage* message) {
  std::vector<std::string> ids;
  for (const char* name : {"References", "In-Reply-To"}) {
    const char* header = g_mime_object_get_header(GMIME_OBJECT(message), name);
    if (GMimeReferences* list = header ? g_mime_references_parse(nullptr, header) : nullptr) {
      for (int i = 0; i < g_mime_references_length(list); ++i) {
        ids.emplace_back(g_mime_references_get_message_id(list, i));
      }
      g_mime_references_free(list);
    }
  }
  return ids;
}

std::string author_of(GMimeMessage* message) {
  InternetAddressList* from = g_mime_message_get_from(message);
  InternetAddress* first =
      internet_address_list_length(from) > 0 ? internet_address_list_get_address(from, 0) : nullptr;
  return INTERNET_ADDRESS_IS_MAILBOX(first)
             ? lower_case(internet_address_mailbox_get_addr(INTERNET_ADDRESS_MAILBOX(first)))
             : "";
}

}  // namespace

MimeMessage decode_mime(const Excerpt& text) {
  static std::once_flag once;
  std::call_once(once, g_mime_init);
  const auto stream =
      unref_later(g_mime_stream_mem_new_with_buffer(text.text.data(), text.text.size()));
  const auto parser = unref_later(g_mime_parser_new_with_stream(stream.get()));
  const auto message = unref_later(g_mime_parser_construct_message(parser.get(), nullptr));
  if (!message) {
    throw InputError(text.place, "the headers of this mail are malformed");
  }
  GDateTime* date = g_mime_message_get_date(message.get());
  MimeMessage decoded{{.place = text.place,
                       .subject = text_or_empty(g_mime_message_get_subject(message.get())),
                       .has_headers = true,
                       .id = text_or_empty(g_mime_message_get_message_id(message.get())),
                       .ancestors = ancestors_of(message.get()),
                       .author = author_of(message.get()),
                       .date = date == nullptr ? 0 : g_date_time_to_unix(date)}};
  if (GMimeObject* body = g_mime_message_get_mime_part(message.get())) {
    collect_parts(body, text.place, decoded.parts);
    decoded.boundary = text_or_empty(g_mime_object_get_content_type_parameter(body, "boundary"));
  }
  return decoded;
}

}  // namespace pmusim::kernels
