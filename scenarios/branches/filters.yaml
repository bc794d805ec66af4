about: A filter leaves only the kinds of branch that it names, by hardware or by decoding.
cpu: skylake-x

events:
  A: {event: "branches/branch_type=any_call/u", period: 1003}
  B: {event: "branches/branch_type=cond/u", period: 1003, start: closed}
  C: {event: "branches:u", period: 1003, start: closed, sample: [ip, branch_stack],
      attr: {branch_sample_type: 0x31020}} # any_ret, ind_jmp, save_type and hw_index

steps:
  - count: {A: 2100}
  - close: A
  - open: B
  - count: {B: 2100}
  - close: B
  - open: C
  - count: {C: 2100}

cases:
  - {cpu: sapphirerapids}
  - {cpu: zen4}
