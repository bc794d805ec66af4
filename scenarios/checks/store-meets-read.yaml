# Passes on the stock kernel. Only the exit writes to the list, and only the read walks it.
about: A child exits while another CPU reads its parent.
cpu: skylake-x
cpus: 2
tasks: [main, child]
golden: false

events:
  A: {event: "branches:u", task: main, start: disabled, attr: {inherit: 1}}

steps:
  - fork: child
  - {switch: child, cpu: 1}
  - exit: child
    during: [{at: anywhere, do: [{read: A, cpu: 0}]}]

cases:
  - {patch: [../seeded/children-read-unlocked.cocci], fails: no-race}
