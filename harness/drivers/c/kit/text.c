/* Strings, formats and messages. */
#include <stdarg.h>

#include "kit.h"

#define MESSAGE_SIZE 256

struct writer {
  char* at;
  char* last;
};

const char* pmusim_kit_after(const char* text, const char* prefix) {
  while (*prefix && *prefix == *text) {
    prefix++;
    text++;
  }
  return *prefix ? NULL : text;
}

bool pmusim_kit_equal(const char* one, const char* other) {
  const char* rest = pmusim_kit_after(one, other);

  return rest && !*rest;
}

static void put(struct writer* writer, char letter) {
  if (writer->at < writer->last) {
    *writer->at++ = letter;
  }
}

static void put_digits(struct writer* writer, uint64_t number, unsigned int base) {
  if (number >= base) {
    put_digits(writer, number / base, base);
  }
  put(writer, "0123456789abcdef"[number % base]);
}

static void put_signed(struct writer* writer, int64_t number) {
  if (number < 0) {
    put(writer, '-');
  }
  put_digits(writer, number < 0 ? -(uint64_t)number : (uint64_t)number, 10);
}

static size_t print_list(char* buffer, size_t size, const char* format, va_list values) {
  struct writer writer = {buffer, buffer + size - 1};

  while (*format) {
    const char letter = *format++;
    bool is_long = false;

    for (; letter == '%' && *format == 'l'; format++) {
      is_long = true;
    }
    const char conversion = letter == '%' && *format ? *format++ : 0;

    if (conversion == 's') {
      for (const char* text = va_arg(values, const char*); *text; text++) {
        put(&writer, *text);
      }
    } else if (conversion == 'd') {
      put_signed(&writer, is_long ? va_arg(values, long) : va_arg(values, int));
    } else if (conversion == 'u' || conversion == 'x') {
      put_digits(&writer, is_long ? va_arg(values, uint64_t) : va_arg(values, unsigned int),
                 conversion == 'u' ? 10 : 16);
    } else if (conversion == 0 || conversion == '%') {
      put(&writer, letter);
    } else {
      not_modelled("a conversion other than %s, %d, %u and %x");
    }
  }
  *writer.at = '\0';
  return writer.at - buffer;
}

/* Fills `buffer` from the calling function's `format` and what follows it. */
#define PRINT(buffer, size)                                         \
  ({                                                                \
    va_list values;                                                 \
    va_start(values, format);                                       \
    const size_t length = print_list(buffer, size, format, values); \
    va_end(values);                                                 \
    length;                                                         \
  })

size_t pmusim_kit_print(char* buffer, size_t size, const char* format, ...) {
  return PRINT(buffer, size);
}

void pmusim_log(const char* format, ...) {
  char message[MESSAGE_SIZE];

  PRINT(message, sizeof(message));
  HOST(PMUSIM_LOG, message, 0);
}

void pmusim_warn(const char* format, ...) {
  char message[MESSAGE_SIZE];

  PRINT(message, sizeof(message));
  HOST(PMUSIM_REPORT, PMUSIM_WARNING, message);
}

void pmusim_crash(const char* format, ...) {
  char message[MESSAGE_SIZE];

  PRINT(message, sizeof(message));
  HOST(PMUSIM_REPORT, PMUSIM_CRASH, message);
}
