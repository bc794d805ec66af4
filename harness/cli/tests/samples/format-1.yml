# Its golden is as the first release wrote it, and must never be renewed.
cpu: skylake-x
events: {A: {event: "branches:u"}}
steps:
  - repeat: {times: 6, steps: [{count: {A: 10}}, {read: A}]}
