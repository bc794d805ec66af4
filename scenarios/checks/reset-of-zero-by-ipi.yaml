about: A child's count of 0 is reset from its own CPU, and it counts on before the call returns.
cpu: zen5
cpus: 2
with-fixes: true
tasks: [main, child]
golden: false

events:
  C: {event: "cycles:u", sample: [read, tid], task: main, cpu: 0, attr: {inherit: 1}}

steps:
  - fork: child
  - {switch: child, cpu: 1}
  - reset: C
    during:
      - at: {in: put_ctx, before: entry}
        do: [{switch: child, cpu: 0}, {overflow: C}]
