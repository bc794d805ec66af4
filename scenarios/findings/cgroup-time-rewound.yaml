# Stock Linux 7.3.8 fails `time-exact`. It rests on no hardware assumption.
about: A CPU with a cgroup event switches to a task that has an event of its own.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  A: {event: "branches:u", cgroup: /}
  B: {event: "instructions:u", task: other}

steps:
  - run: {cycles: 100us}
  - read: A
  - switch: other
  - read: A

fails: time-exact
seen-on: 7.3.8
