// A drawing that is collected and then put into an <svg> at once. Users' text only ever becomes
// text nodes.

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "11px system-ui, sans-serif";
const textWidth = (text) => ruler.measureText(text).width;

// As much of the text as fits; nothing if that would be a letter or two.
function fitted(text, width) {
  if (width < 5) return "";
  if (textWidth(text) <= width) return text;
  const characters = [...text].slice(0, Math.floor(width / 4));
  while (characters.length > 0 && textWidth(`${characters.join("")}…`) > width) characters.pop();
  return characters.length < 3 ? "" : `${characters.join("")}…`;
}

const reversed = (text) => [...text].reverse().join("");
const round = (number) => Math.round(number * 10) / 10;
const lineThrough = (points) => `M${points.map(([x, y]) => `${round(x)} ${round(y)}`).join("L")}`;
const boxPath = (x0, x1, y0, y1) => `${lineThrough([[x0, y0], [x1, y0], [x1, y1], [x0, y1]])}Z`;

const kShapes = {
  overflow: "m0 -4.5l4.5 8.5h-9Z",
  assist: "m0 -5l5 5l-5 5l-5 -5Z",
  pmi: "m-3 -5l8 5l-8 5Z",
  mishap: "m-5 -3l2 -2l3 3l3 -3l2 2l-3 3l3 3l-2 2l-3 -3l-3 3l-2 -2l3 -3Z",
  anchor: "m0 5l5 -9h-10Z",
  message: "m-3 -3h6v6h-6Z",
  read: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0",
  side: "m-8 0a8 8 0 1 0 16 0a8 8 0 1 0 -16 0",
};

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

class Sheet {
  paths = new Map();  // by style, painted in the order of first use
  texts = [];
  spots = [];  // what the pointer can rest or click on
  labels = [];

  path(style, commands) {
    if (!this.paths.has(style)) this.paths.set(style, []);
    this.paths.get(style).push(commands);
  }

  line(style, points) { this.path(style, lineThrough(points)); }
  box(style, x0, x1, y0, y1) { this.path(style, boxPath(x0, x1, y0, y1)); }
  shape(style, x, y) { this.path(style, `M${round(x)} ${round(y)}${kShapes[style]}`); }

  text(x, y, words, style = "") {
    if (words === "") return;
    const element = svgElement("text", { x: round(x), y: round(y), class: style });
    element.textContent = words;
    this.texts.push(element);
  }

  // Text that starts at x, and is left out where it would run into another label.
  label(x, y, words, style) {
    const end = x + textWidth(words) * (style.includes("strong") ? 1.15 : 1);
    if (this.labels.some((other) => Math.abs(other.y - y) < 11 && other.x < end + 4 && x < other.end + 4)) {
      return false;
    }
    this.labels.push({ x, end, y });
    this.text(x, y, words, style);
    return true;
  }

  // `tip` is called with the pointer's x, and gives lines of text.
  spot(x0, x1, y0, y1, tip, click) { this.spots.push({ x0, x1, y0, y1, tip, click }); }

  spotAt(x, y) {
    return this.spots.findLast((spot) => spot.x0 <= x && x <= spot.x1 && spot.y0 <= y && y <= spot.y1);
  }

  elements() {
    const paths = [...this.paths].map(([style, commands]) => (
      svgElement("path", { class: style, d: commands.join("") })));
    return [...paths, ...this.texts];
  }
}
