#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>

#include <systemc>
#include <tlm>

#include "model/platform/platform.h"

namespace pmusim::model {

// Puts the owner's Memory behind a TLM socket, for every CPU's debug store.
class MemoryTarget : public sc_core::sc_module {
 public:
  tlm_utils::multi_passthrough_target_socket<MemoryTarget> socket{"socket"};
  Memory* memory = nullptr;

  explicit MemoryTarget(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &MemoryTarget::access);
    socket.register_transport_dbg(this, &MemoryTarget::transfer);
  }

 private:
  void access(int cpu, tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    transfer(cpu, payload);
  }

  unsigned transfer(int /*cpu*/, tlm::tlm_generic_payload& payload) {
    const std::uint64_t address = payload.get_address();
    unsigned char* const data = payload.get_data_ptr();
    const unsigned size = payload.get_data_length();
    const bool done = memory != nullptr && (payload.is_write() ? memory->write(address, data, size)
                                                               : memory->read(address, data, size));
    payload.set_response_status(done ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return done ? size : 0;
  }
};

}  // namespace pmusim::model
