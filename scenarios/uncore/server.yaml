about: Boxes behind MSRs, PCI and memory each count their own events, for any CPU.
cpu: skylake-x
cpus: 2

events:
  C: {event: "uncore_cha_1/event=0x34,umask=0x1/"}
  M: {event: "uncore_imc_1/cas_count_read/"}
  F: {event: "uncore_imc_0/event=0xff/"}
  I: {event: "iio_1/event=0x83,umask=0x1,ch_mask=0x2/"}
  U: {event: "uncore_upi/event=0x2,umask=0xf/"}

steps:
  - count: {C: 100, M: 200}
  - {count: {F: 300, I: 400, U: 500}, cpu: 1}
  - read: M
  - expect: {C.truth: 100, M.truth: 200, F.truth: 300, I.truth: 400, U.truth: 500}

cases:
  - {cpu: sapphirerapids}
