// An event's count against its truth.

// The truth moves evenly between its points, so at an edge of the view it lies between two.
function visibleTruth(time, wave) {
  const points = wave.slice(Math.max(0, lastUpTo(wave, time.first)), lastUpTo(wave, time.last) + 2)
    .map((point) => ({ ...point, x: time.x(point.at) }));
  const inside = points.filter((point) => time.left <= point.x && point.x <= time.right);
  const atEdge = (x) => {
    const after = points.find((point) => point.x >= x) ?? points.at(-1);
    const before = points.findLast((point) => point.x <= x) ?? points[0];
    const share = after.x > before.x ? (x - before.x) / (after.x - before.x) : 0;
    return before.value === after.value ? { ...before, x }
      : { x, value: Math.round(before.value + (after.value - before.value) * share) };
  };
  return points.length === 0 ? [] : [atEdge(time.left), ...inside, atEdge(time.right)];
}

function drawValueAxis({ sheet, time }, scale) {
  let lastY = Infinity;
  for (const tick of scale.ticks) {
    const y = scale.y(tick.value);
    if (lastY - y < 11) continue;
    lastY = y;
    sheet.line("rule", [[time.left - 4, y], [time.right, y]]);
    const text = valueText(tick);
    sheet.text(time.left - 8, y, textWidth(text) < time.left - 8 ? text : tick.value.toExponential(4), "faint end");
  }
  for (const y of scale.breaks) {
    sheet.line("break", [[time.left, y], [time.right, y]]);
    for (const shift of [-2, 2]) {
      sheet.line("edge", [[time.left - 22, y + shift + 2], [time.left - 8, y + shift - 2]]);
    }
  }
}

function drawCount({ sheet, time }, event, counts, scale) {
  const yOf = (point) => scale.y(point.value);
  const isTooHigh = (point) => pointAt(event.tooHigh, point.at).value === 1;
  sheet.line("count", staircase(time, counts, yOf));
  let drawnTo = -Infinity;
  counts.forEach((point, index) => {
    const x0 = time.clamped(point.at);
    const x1 = counts[index + 1] ? time.clamped(counts[index + 1].at) : time.right;
    if (isTooHigh(point) && x1 > drawnTo + 0.5) {
      sheet.line("too-high", [[x0, yOf(counts[index - 1] ?? point)], [x0, yOf(point)], [x1, yOf(point)]]);
      drawnTo = x1;
    }
    if (index > 0 && x1 - x0 > 12 && (isTooHigh(point) || textWidth(valueText(point)) + 4 < x1 - x0)) {
      const x = Math.min(x0 + 4, time.right - 1.15 * textWidth(valueText(point)));
      sheet.label(x, yOf(point) - 8, valueText(point), `halo ${isTooHigh(point) ? "wrong strong" : "count"}`);
    }
  });
}

function labelTruth({ sheet, time }, event, truths, scale) {
  truths.forEach((point, index) => {
    const next = truths[index + 1];
    const isHeld = index > 1 && next?.value === point.value && truths[index - 1].value !== point.value;
    if (isHeld && next.x - point.x > textWidth(valueText(point)) + 8
        && pointAt(event.count, time.instantAt(point.x + 4)).value !== point.value) {
      sheet.label(point.x + 2, scale.y(point.value) - 9, valueText(point), "halo truth");
    }
  });
}

function drawReads({ run, sheet, time }, event, reads, scale) {
  let drawnAt = [-Infinity, 0];
  for (const read of reads) {
    const [x, y] = [time.x(read.at), scale.y(read.value)];
    if (Math.hypot(x - drawnAt[0], y - drawnAt[1]) < 5) continue;
    drawnAt = [x, y];
    sheet.shape("read", x, y);
    sheet.spot(x - 5, x + 5, y - 5, y + 5, () => [`${event.name} is read as ${valueText(read)}`, cycleText(run, read.at)]);
  }
}

function plotTip(run, event, at) {
  const [before, after] = [0, 1].map((next) => event.truth[lastUpTo(event.truth, at) + next]);
  const truth = before && after && before.at < at && before.value !== after.value
    ? `between ${valueText(before)} and ${valueText(after)}` : valueText(before ?? { value: 0 });
  return [`${event.name}: count ${valueText(pointAt(event.count, at))}, truth ${truth}`, cycleText(run, at)];
}

function drawPlot(view, event, top, height) {
  const { run, sheet, time } = view;
  const bottom = top + height;
  const isInside = (point) => time.x(point.at) <= time.right;
  const counts = visiblePoints(time, event.count).filter(isInside);
  const truths = visibleTruth(time, event.truth);
  const reads = event.reads.filter((read) => time.left <= time.x(read.at) && isInside(read));
  if (counts.length === 0) return bottom;
  const scale = valueScale([...truths, ...reads, ...counts], top + 15, bottom - 14);
  sheet.spot(time.left, time.right, top, bottom, (x) => plotTip(run, event, time.instantAt(x)));
  drawValueAxis(view, scale);
  sheet.line("truth", withoutCrowding(truths.map((point) => [point.x, scale.y(point.value)])));
  drawCount(view, event, counts, scale);
  labelTruth(view, event, truths, scale);
  drawReads(view, event, reads, scale);
  drawTicks(view, event.samples, "sample", bottom - 9, bottom - 3);
  return bottom;
}
