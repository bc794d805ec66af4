#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <tlm>

namespace pmusim::model {

// An initiator socket with the one payload that all its accesses use. An error response, which
// stands for a fault, comes back as false or nullopt.
class Initiator {
 public:
  tlm_utils::simple_initiator_socket<Initiator> socket;

  explicit Initiator(const char* name) : socket(name) {}

  bool transport(tlm::tlm_command command, std::uint64_t address, void* data, std::size_t size,
                 sc_core::sc_time delay) {
    prepare(command, address, data, size);
    socket->b_transport(payload_, delay);
    return payload_.is_response_ok();
  }

  template <typename Word>
  std::optional<Word> read(std::uint64_t address, const sc_core::sc_time& delay) {
    Word word{};
    const bool done = transport(tlm::TLM_READ_COMMAND, address, &word, sizeof word, delay);
    return done ? std::optional(word) : std::nullopt;
  }

  template <typename Word>
  bool write(std::uint64_t address, Word word, const sc_core::sc_time& delay) {
    return transport(tlm::TLM_WRITE_COMMAND, address, &word, sizeof word, delay);
  }

  // A debug access, which has no side effects.
  template <typename Word>
  std::optional<Word> peek(std::uint64_t address) {
    Word word{};
    prepare(tlm::TLM_READ_COMMAND, address, &word, sizeof word);
    return socket->transport_dbg(payload_) == sizeof word ? std::optional(word) : std::nullopt;
  }

 private:
  void prepare(tlm::tlm_command command, std::uint64_t address, void* data, std::size_t size) {
    payload_.set_command(command);
    payload_.set_address(address);
    payload_.set_data_ptr(static_cast<unsigned char*>(data));
    payload_.set_data_length(size);
    payload_.set_streaming_width(size);
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  }

  tlm::tlm_generic_payload payload_;
};

// Answers an access to a register of one Word, through `read(address)`, which gives an optional,
// or `write(address, value)`, which gives a bool. Returns the bytes moved.
template <typename Word, typename Read, typename Write>
unsigned serve_register(tlm::tlm_generic_payload& payload, const Read& read, const Write& write) {
  if (payload.get_data_length() != sizeof(Word)) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    return 0;
  }
  bool done = false;
  if (payload.is_write()) {
    Word word{};
    std::memcpy(&word, payload.get_data_ptr(), sizeof word);
    done = write(payload.get_address(), word);
  } else if (const std::optional<Word> word = read(payload.get_address())) {
    std::memcpy(payload.get_data_ptr(), &*word, sizeof(Word));
    done = true;
  }
  payload.set_response_status(done ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  return done ? sizeof(Word) : 0;
}

template <typename Word, typename Read>
unsigned serve_read_only(tlm::tlm_generic_payload& payload, const Read& read) {
  return serve_register<Word>(payload, read, [](std::uint64_t, Word) { return false; });
}

}  // namespace pmusim::model
