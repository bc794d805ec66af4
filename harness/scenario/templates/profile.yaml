# A CPU model, for a scenario's `cpu`. It is its base in all that it does not say itself.
format: 1
base: skylake-x
about: My processor

# Drivers go by CPUID. Each leaf, or LEAF.SUBLEAF, is [EAX, EBX, ECX, EDX].
# cpuid:
#   0x1: [0x00050654, 0x800, 0x8004, 0xbfebfbff]

# The counters that exist: bit n is general counter n, and bit 32 + m is fixed counter m.
# counters: 0x7_0000000f

# Registers that the driver touches, and that only need to keep what it writes.
# storage:
#   MY_CONTROL: 0x1234
