// Where instants and values go. Neither axis is to scale, or 2^47 would leave no room for 300.

// 0 where an interrupt, a call or an inner step begins or ends; 1 where a count changes or a pin
// points; 2 for the rest.
function ranksOf(run) {
  const ranks = new Uint8Array(run.cycles.length).fill(2);
  for (const event of run.events) {
    for (const point of event.count) ranks[point.at] = 1;
  }
  for (const pin of run.pins) ranks[pin.at] = 1;
  for (const span of run.lanes.flatMap((lane) => [...lane.steps, ...lane.entries])) {
    ranks[span.begin] = ranks[span.end] = 0;
  }
  return ranks;
}

// Where a step ends and the next begins or ends at once, there is nothing to give room to.
function seamsOf(run) {
  const steps = run.lanes.flatMap((lane) => lane.steps);
  const edges = new Set(steps.flatMap((step) => [step.begin, step.end]));
  return new Set(steps.map((step) => step.end)
    .filter((at) => edges.has(at + 1) && run.cycles[at] === run.cycles[at + 1]));
}

// A position from 0 to 1 for each instant. A stretch gets room by the logarithm of what it holds,
// so a thousand records take a few times the room of one. Steps are cut at the instants in
// `cuts`, so that the part of a long step between them gets the room of a short one.
function positionsByActivity(run, cuts) {
  const ranks = ranksOf(run);
  const seams = seamsOf(run);
  const widths = new Float64Array(run.last);
  const resize = (begin, end, by) => {
    for (let at = begin; at < end; ++at) widths[at] *= by;
  };
  const spread = (begin, end, rank) => {
    let total = 0;
    for (let from = begin, to = begin + 1; to <= end; ++to) {
      if (rank === 2) {
        const cycles = Number(run.cycles[to] - run.cycles[to - 1]);
        widths[to - 1] = seams.has(to - 1) ? 0.01 : 1 + Math.log10(1 + cycles) / 4;
        total += widths[to - 1];
      } else if (to === end || ranks[to] <= rank) {
        const inner = spread(from, to, rank + 1);
        const own = rank === 0 ? 8 * Math.log1p(inner / 8) : 2 * Math.log1p(inner / 2);
        resize(from, to, own / inner);
        total += own;
        from = to;
      }
    }
    return total;
  };
  const pieces = run.phases.flatMap(({ step, begin, end }) => (
    [begin, ...cuts.filter((cut) => begin < cut && cut < end)]
      .map((from, index, all) => ({ step, begin: from, end: all[index + 1] ?? end }))));
  for (const { step, begin, end } of pieces) {
    const inner = spread(begin, end, 0);
    const diverges = begin <= run.divergence?.at && run.divergence.at < end;
    const own = run.isWritten(step) || diverges ? 4 + Math.sqrt(inner) * (diverges ? 3.6 : 1.5) : 5;
    resize(begin, end, own / inner);
  }
  const positions = new Float64Array(run.cycles.length);
  widths.forEach((width, at) => { positions[at + 1] = positions[at] + width; });
  return positions.map((position) => position / (positions[run.last] || 1));
}

function positionsByTime(run) {
  const length = Number(run.cycles[run.last] - run.cycles[0]) || 1;
  return Float64Array.from(run.cycles, (cycle) => Number(cycle - run.cycles[0]) / length);
}

// Shows the positions `from` to `to` between two x coordinates.
function timeScale(positions, from, to, left, right) {
  const last = positions.length - 1;
  const pixels = (right - left) / (to - from);
  const positionAt = (x) => from + (x - left) / pixels;
  const instantAt = (x) => Math.max(0, lastUpTo(positions, positionAt(x), (each) => each));
  const x = (at) => {
    const whole = Math.max(0, Math.floor(at));
    const next = positions[Math.min(whole + 1, last)];
    return left + (positions[whole] + (next - positions[whole]) * (at - whole) - from) * pixels;
  };
  return {
    left, right, x, positionAt, instantAt,
    clamped: (at) => Math.min(right, Math.max(left, x(at))),
    first: from <= 0 ? 0 : instantAt(left),
    last: Math.min(last, instantAt(right) + 1),
  };
}

// The gaps between values that dwarf all the others together, as indexes of their upper ends.
function breaksIn(values) {
  const kMostBreaks = 3;
  const kDwarfs = 40;
  const gaps = values.slice(1).map((value, index) => ({ index: index + 1, size: value - values[index] }));
  gaps.sort((a, b) => b.size - a.size);
  for (let number = Math.min(kMostBreaks, gaps.length - 1); number > 0; --number) {
    const rest = gaps.slice(number).reduce((sum, gap) => sum + gap.size, 0);
    if (gaps[number - 1].size > kDwarfs * rest && gaps[number - 1].size > 1e4) {
      return gaps.slice(0, number).map((gap) => gap.index).sort((a, b) => a - b);
    }
  }
  return [];
}

// Linear within each cluster of values, with a break between clusters.
function valueScale(points, top, bottom) {
  const kBreakHeight = 20;
  const byValue = new Map(points.map((point) => [point.value, point]));
  const values = [...byValue.keys()].sort((a, b) => a - b);
  const starts = [0, ...breaksIn(values)];
  const clusters = starts.map((start, index) => (
    { low: values[start], high: values[(starts[index + 1] ?? values.length) - 1] }));
  const range = clusters.reduce((sum, cluster) => sum + (cluster.high - cluster.low), 0);
  const pixels = (bottom - top - kBreakHeight * (clusters.length - 1)) / (range || 1);
  let base = values.length === 1 ? (top + bottom) / 2 : bottom;
  for (const cluster of clusters) {
    cluster.base = base;
    base -= (cluster.high - cluster.low) * pixels + kBreakHeight;
  }
  return {
    breaks: clusters.slice(1).map((cluster) => cluster.base + kBreakHeight / 2),
    ticks: clusters.flatMap((cluster) => [byValue.get(cluster.low), byValue.get(cluster.high)]),
    y(value) {
      const cluster = clusters.findLast((each) => each.low <= value) ?? clusters[0];
      return cluster.base - (value - cluster.low) * pixels;
    },
  };
}
