# Passes on every Zen. The driver polls until the late NMI has come, so the sample survives the disable.
about: An event is disabled while its NMI is still on the way.
cpu: zen2
hardware: {pmi-skid: 20us}
golden: false

events:
  A: {event: "ex_ret_instr:u", period: 1000}

steps:
  - overflow: A
  - disable: A
  - expect: {A.samples: 1, nmis: 1}

cases:
  - {cpu: zen3}
  - {cpu: zen4}
  - {cpu: zen5}
