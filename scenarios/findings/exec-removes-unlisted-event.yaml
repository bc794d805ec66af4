# Stock Linux 7.3.8 fails `no-crash`. An exec removes an event that is not on its owner's list
# yet. It rests on no hardware assumption.
about: A task execs while another CPU opens an event with remove_on_exec for it.
cpu: skylake-x
cpus: 2
tasks: [main, other]
golden: false

events:
  A: {event: "branches:u", task: other, start: closed, attr: {remove_on_exec: 1}}

steps:
  - open: A
    during:
      - at: {in: find_get_pmu_context, after: "call list_add_tail"}
        do: [{exec: other, cpu: 1}]

fails: no-crash
seen-on: 7.3.8
