// A CPU's lane. Each row is drawn from `top` down, and returns the y at which it ends.

const kRowHeight = 19;
const kMostStepRows = 4;

const cycleText = (run, at) => `cycle ${grouped(run.cycles[at])}`;

function spanTip(run, span) {
  if (span.kind === "function") return [span.text, "while it accesses registers or stores counts"];
  const length = counted(run.cycles[span.end] - run.cycles[span.begin], "cycle");
  const step = run.isWritten(span.step) ? `step ${span.step}` : span.step === 0 ? "set-up" : "end";
  return [span.text, span.storesIn && `first stores a count in ${span.storesIn}`,
    `${step}, ${length} from ${cycleText(run, span.begin)}`];
}

const markTip = (run, mark) => [
  mark.text, mark.function && `${mark.function} (${mark.location})`, cycleText(run, mark.at)];

function drawRowName({ sheet, time }, y, name) {
  sheet.text(time.left - 8, y, name, "faint end");
}

function spanLabel({ kind, text, storesIn }, width) {
  // The driver's functions differ in how their names end.
  if (kind === "function") return reversed(fitted(reversed(text), width));
  const name = text === "system call" && (storesIn || textWidth(text) > width) ? "call" : text;
  return fitted(storesIn && width > 80 ? `${name}: ${storesIn}` : name, width);
}

function drawSpans({ run, sheet, time }, spans, top, bottom, isLabelled = true) {
  const drawnTo = {};
  for (const span of spans) {
    if (span.end < time.first || span.begin > time.last) continue;
    if (time.x(span.end) < time.left || time.x(span.begin) > time.right) continue;
    const x0 = time.clamped(span.begin);
    const x1 = Math.max(time.clamped(span.end) - 1, x0 + 1.5);
    if (x1 < drawnTo[span.kind] + 0.5) continue;
    drawnTo[span.kind] = x1;
    sheet.box(span.kind, x0, x1, top, bottom);
    sheet.spot(x0, x1, top, bottom, () => spanTip(run, span));
    if (isLabelled) sheet.text(x0 + 3, (top + bottom) / 2, spanLabel(span, x1 - x0 - 4));
  }
}

function drawSpanRows(view, spans, top, name) {
  const rowOf = (span) => Math.min(span.depth ?? 0, kMostStepRows - 1);
  const rows = spans.reduce((most, span) => Math.max(most, rowOf(span) + 1), 0);
  let y = top;
  for (let row = 0; row < rows; ++row) {
    const own = spans.filter((span) => rowOf(span) === row);
    if (own.length === 0) continue;
    drawRowName(view, y + kRowHeight / 2, y === top ? name : "within");
    drawSpans(view, own, y + 1, y + kRowHeight - 1);
    y += kRowHeight;
  }
  return y;
}

// The visible marks, in groups of those that lie closer than `distance`.
function huddles(time, marks, distance) {
  const groups = [];
  for (const mark of marks.slice(lastUpTo(marks, time.first - 1) + 1, lastUpTo(marks, time.last) + 1)) {
    const x = time.x(mark.at);
    if (x < time.left || x > time.right) continue;
    if (!(x - groups.at(-1)?.x1 < distance)) groups.push({ x0: x, marks: [] });
    groups.at(-1).x1 = x;
    groups.at(-1).marks.push(mark);
  }
  return groups;
}

function huddleTip(run, { marks }) {
  return marks.length === 1 ? markTip(run, marks[0])
    : [...marks.slice(0, 4).map((mark) => mark.text), marks.length > 4 && `and ${grouped(marks.length - 4)} more`];
}

function huddleLabel(run, { marks }) {
  const names = [...new Set(marks.map((mark) => run.events[mark.event]?.name ?? ""))];
  const name = names.length > 2 ? "" : names.join(", ");
  return marks.length > names.length || names.length > 2 ? `${name} ×${grouped(marks.length)}`.trim() : name;
}

function drawMarkRow(view, lane, kinds, top, name) {
  const { run, sheet, time } = view;
  const marks = lane.marks.filter((mark) => kinds.includes(mark.kind));
  if (marks.length === 0) return top;
  const y = top + 8;
  drawRowName(view, y, name);
  const groups = huddles(time, marks, 6);
  groups.forEach((group, index) => {
    const [first, last] = [group.marks[0], group.marks.at(-1)];
    sheet.shape(first.kind, group.x0, y);
    if (group.marks.length > 1) {
      sheet.box(first.kind, group.x0, group.x1, y - 2, y + 2);
      sheet.shape(last.kind, group.x1, y);
    }
    sheet.spot(group.x0 - 5, group.x1 + 5, top, top + 16, () => huddleTip(run, group));
    const label = first.kind === "anchor" ? first.function : first.kind === "message" ? first.text
      : huddleLabel(run, group);
    const room = (groups[index + 1]?.x0 ?? time.right) - group.x1 - 13;
    sheet.text(group.x1 + 7, y, fitted(label, room), "small");
  });
  return top + 16;
}

function drawTicks({ run, sheet, time }, marks, style, top, bottom) {
  for (const group of huddles(time, marks, 2)) {
    sheet.box(style, group.x0 - 0.6, group.x1 + 0.6, top, bottom);
    sheet.spot(group.x0 - 2, group.x1 + 2, top - 2, bottom + 2, () => huddleTip(run, group));
  }
}

function drawFunctions(view, lane, top) {
  const bottom = drawSpanRows(view, lane.functions, top, "functions");
  if (bottom === top) return top;
  drawRowName(view, bottom + 5, "MSRs, stores");
  const of = (kind) => lane.marks.filter((mark) => mark.kind === kind);
  drawTicks(view, of("access"), "access", bottom + 2, bottom + 6);
  drawTicks(view, of("store"), "store", bottom + 1, bottom + 10);
  return bottom + 12;
}

function drawPmis(view, lane, top) {
  const { run, sheet, time } = view;
  let drawnTo = time.left;
  lane.pmi.forEach((point, index) => {
    const x1 = time.clamped(lane.pmi[index + 1]?.at ?? run.last);
    if (point.value === 1 && x1 > drawnTo + 1) {
      sheet.line("in-flight", [[time.clamped(point.at), top + 8], [x1, top + 8]]);
      drawnTo = x1;
    }
  });
  return drawMarkRow(view, lane, ["pmi"], top, "PMI raised");
}

// The points that decide what a wave looks like on the screen, from the one before the left edge.
const visiblePoints = (time, wave) => wave.slice(
  Math.max(0, lastUpTo(wave, time.first)), lastUpTo(wave, time.last) + 1);

function withoutCrowding(corners) {
  let last = [-Infinity, 0];
  return corners.filter((corner, index) => {
    const isApart = Math.abs(corner[0] - last[0]) > 0.4 || Math.abs(corner[1] - last[1]) > 0.4;
    last = isApart ? corner : last;
    return isApart || index === corners.length - 1;
  });
}

function staircase(time, points, yOf) {
  return withoutCrowding(points.flatMap((point, index) => {
    const next = points[index + 1];
    return [[time.clamped(point.at), yOf(point)], [next ? time.clamped(next.at) : time.right, yOf(point)]];
  }));
}

function drawBuffer(view, lane, top) {
  const { run, sheet, time } = view;
  if (lane.bytes.every((point) => point.value === 0)) return top;
  const [ceiling, floor] = [top + 5, top + 33];
  drawRowName(view, (ceiling + floor) / 2, "DS buffer");
  // With a threshold of one record, later ones still show above the line.
  const yOf = ({ at, value }) => (
    floor - (floor - ceiling) * Math.min(1.15, value / (pointAt(lane.threshold, at).value || value || 1)));
  const corners = staircase(time, visiblePoints(time, lane.bytes), yOf);
  sheet.path("buffer", `${lineThrough([[corners[0][0], floor], ...corners, [time.right, floor]])}Z`);
  sheet.line("buffer-top", corners);
  sheet.line("threshold", [[time.left, ceiling], [time.right, ceiling]]);
  sheet.text(time.right, ceiling + 7, "threshold", "faint small end");
  visiblePoints(time, lane.records).forEach((point, index, points) => {
    const x = time.clamped(point.at) + 3;
    const room = time.clamped(points[index + 1]?.at ?? run.last) - x;
    const label = room < 20 || point.value === 0 ? undefined
      : [counted(point.value, "record"), valueText(point)].find((text) => textWidth(text) < room);
    sheet.text(x, floor - 8, label ?? "", "small");
  });
  sheet.spot(time.left, time.right, top, floor, (x) => {
    const [records, bytes, threshold] = [lane.records, lane.bytes, lane.threshold].map(
      (wave) => pointAt(wave, time.instantAt(x)).value);
    return [`${counted(records, "record")} in the DS buffer`, `${grouped(bytes)} bytes; the threshold is at ${grouped(threshold)}`];
  });
  return floor + 4;
}

function drawLane(view, lane, top) {
  let y = drawSpanRows(view, lane.steps, top, "steps");
  y = drawMarkRow(view, lane, ["anchor"], y, "injected at");
  y = drawSpanRows(view, lane.entries, y, "driver");
  y = drawFunctions(view, lane, y);
  y = drawMarkRow(view, lane, ["message"], y, "messages");
  y = drawMarkRow(view, lane, ["overflow"], y, "overflows");
  y = drawPmis(view, lane, y);
  y = drawMarkRow(view, lane, ["mishap"], y, "lost");
  y = drawMarkRow(view, lane, ["assist"], y, "PEBS assists");
  return drawBuffer(view, lane, y);
}

function drawFoldedLane(view, lane, top, bottom) {
  drawSpans(view, lane.steps, top, bottom, false);
  drawSpans(view, lane.entries, top, bottom, false);
}
