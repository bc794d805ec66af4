# Passes on the stock kernel, at the cost of moving the reader to every CPU that it reads.
about: The reader moves to the event's CPU before it uses RDPMC.
cpu: zen4
cpus: 2
tasks: [reader]

events:
  remote: {event: "branches:u", cpu: 1}
  local: {event: "branches:u", cpu: 0}

steps:
  - {mmap: remote, cpu: 0}
  - count: {remote: 1000000}
  - count: {local: 500}
  - {switch: reader, cpu: 1}
  - {rdpmc: remote, cpu: 1}
  # The stored count is still 0, so the value came from RDPMC and not from read().
  - expect: {remote.read: 1000000, remote: 0}
