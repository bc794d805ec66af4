about: A child exits on another CPU at each point of a read, and of a close.
cpu: skylake-x
cpus: 2
golden: false
with-fixes: true
tasks: [main, child]

events:
  A: {event: "branches:u", task: main, attr: {inherit: 1}}

steps:
  - fork: child
  - {switch: child, cpu: 1}
  - {count: {A: 50}, cpu: 1}
  - read: A
    during: [{at: anywhere, do: [{exit: child, cpu: 1}]}]
  - expect: {A.read: 50}

cases:
  - steps:
      - fork: child
      - {switch: child, cpu: 1}
      - close: A
        during: [{at: anywhere, do: [{exit: child, cpu: 1}]}]
