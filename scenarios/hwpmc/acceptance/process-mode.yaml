# Passes. `ls` retires 2500 instructions in 1500 cycles on two CPUs. The shell's work is left out.
about: Instructions and cycles count in process mode.
cpu: zen4
cpus: 192
driver: hwpmc
tasks: [shell, ls]

events:
  instructions: {event: "ex_ret_instr:u", task: ls}
  cycles: {event: "ls_not_halted_cyc:u", task: ls}

steps:
  - {count: {instructions: 77}, cpu: 0}
  - switch: ls
  - count: {instructions: 500}
  - switch: shell
  - {count: {instructions: 77}, cpu: 0}
  - {switch: ls, cpu: 191}
  - run: {cycles: 1000, rates: {instructions: 2}}
  - read: instructions
  - read: cycles
  - expect: {instructions.read: 2500, cycles.read: 1500}

cases:
  - {options: {path: legacy}}
