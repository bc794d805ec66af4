# Passes. Wherever CPU 0 is in read(), CPU 1's disable either gets in first or waits for the
# context's mutex, and its IPI waits for interrupts to be on.
about: Another CPU disables an event at every point of a read().
cpu: skylake-x
cpus: 2

events:
  A: "branches:u"

steps:
  - count: {A: 100}
  - read: A
    during:
      - at: anywhere
        do: [{disable: A, cpu: 1}]
  - count: {A: 50}
  - expect: {A: 100, A.read: 100}
