// Numbers, elements and marks.

/**
 * decimalsOf returns how many decimals give a number four significant digits.
 * @param {number} x
 * @returns {number}
 */
function decimalsOf(x) {
  if (x === 0) return 0;
  const magnitude = Math.floor(Math.log10(Math.abs(x)));
  return clamp(3 - magnitude, 0, 12);
}

/** @type {(x: number, low: number, high: number) => number} */
const clamp = (x, low, high) => Math.max(low, Math.min(high, x));

/**
 * range returns the least and the most of any number of values, which Math.min(...values) cannot take.
 * @param {number[]} values
 * @returns {{low: number, high: number}}
 */
function range(values) {
  let low = Infinity;
  let high = -Infinity;
  for (const x of values) {
    low = Math.min(low, x);
    high = Math.max(high, x);
  }
  return { low, high };
}

/**
 * @param {number} x
 * @param {number} most The most decimals.
 * @param {number} [least] The least decimals.
 * @returns {string}
 */
function written(x, most, least = 0) {
  return x.toLocaleString("en-US", { minimumFractionDigits: least, maximumFractionDigits: most });
}

/** @type {(x: number) => string} */
const rounded = (x) => written(x, decimalsOf(x));

/** @type {(metric: Metric) => string} */
const heading = (metric) => (metric.symbol ? `${metric.title} (${metric.symbol})` : metric.title);

/** @type {(metric: Metric) => boolean} A fraction may be near 0, so it differs by points and not by a ratio. */
const isFraction = (metric) => metric.unit === "fraction";

/** @type {(metric: Metric, i: number) => boolean} */
const has = (metric, i) => metric.values[i] !== null;

/** @type {(metric: Metric, i: number) => number | null} A design's value in the unit of the metric's symbol. */
const scaled = (metric, i) => (has(metric, i) ? metric.values[i] / metric.factor : null);

/** @type {(metric: Metric, i: number) => number} The half-width of its interval, in that unit. */
const halfWidth = (metric, i) => (metric.halfWidths?.[i] ?? 0) / metric.factor;

/**
 * figure writes a design's value, with its interval if that shows.
 * @param {Metric} metric
 * @param {number} i
 * @returns {string} Empty if the design lacks the metric.
 */
function figure(metric, i) {
  if (!has(metric, i)) return "";
  const value = scaled(metric, i);
  const places = decimalsOf(value);
  const about = metric.estimated?.includes(i) ? "≈" : "";
  const interval = written(halfWidth(metric, i), places, places);
  if (!/[1-9]/.test(interval)) return about + rounded(value);
  return `${about}${written(value, places, places)} ± ${interval}`;
}

/**
 * changeOf writes how far a design is from the baseline.
 * @param {Metric} metric
 * @param {number} i
 * @returns {string} Empty if they are not compared.
 */
function changeOf(metric, i) {
  const change = metric.changes?.[i] ?? null;
  if (change === null) return "";
  const sign = change < 0 ? "−" : "+";
  const unit = isFraction(metric) ? " pt" : "%";
  return sign + Math.abs(100 * change).toFixed(1) + unit;
}

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @type {(texts: string[]) => HTMLElement[]} */
const listItems = (texts) => texts.map((text) => element("li", {}, text));

/**
 * plainTable aligns the columns that hold no letter as numbers.
 * @param {Section} section
 * @returns {HTMLElement}
 */
function plainTable({ header, rows }) {
  const classes = header.map((_, column) => (rows.some((row) => /\p{L}/u.test(row[column])) ? "" : "number"));
  const line = (tag, texts) => {
    const cells = texts.map((text, column) => element(tag, { className: classes[column] }, text));
    return element("tr", {}, ...cells);
  };
  const head = element("thead", {}, line("th", header));
  const body = element("tbody", {}, ...rows.map((row) => line("td", row)));
  return element("div", { className: "scroll" }, element("table", {}, head, body));
}

// The palette of Okabe and Ito, which stays apart under colour blindness. Shapes repeat the distinction.
const palette = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800"];
const circle = "M0 5A5 5 0 1 0 10 5A5 5 0 1 0 0 5Z";
const square = "M0.5 0.5H9.5V9.5H0.5Z";
const triangle = "M5 0L10 10H0Z";
const diamond = "M5 0L10 5L5 10L0 5Z";
const wedge = "M0 0H10L5 10Z";
const cross = "M3.3 0H6.7V3.3H10V6.7H6.7V10H3.3V6.7H0V3.3H3.3Z";
const star = "M5 0L6.2 3.6H10L7 5.9L8.1 9.5L5 7.3L1.9 9.5L3 5.9L0 3.6H3.8Z";
const dash = "M0 4H10V6H0Z";
const shapes = [circle, square, triangle, diamond, wedge, cross];

/** @type {(index: number) => string} */
const colourOf = (index) => palette[index % palette.length];

/** @type {(index: number) => string} */
const shapeOf = (index) => shapes[index % shapes.length];

/** @type {(name: string) => string} The colour that a variable of page.css has in the present theme. */
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/**
 * @param {string} path A shape.
 * @param {string} fill
 * @returns {SVGElement}
 */
function swatch(path, fill) {
  return svgElement("svg", { viewBox: "0 0 10 10", class: "swatch" }, svgElement("path", { d: path, fill }));
}

/** @type {(path: string, fill: string, name: string) => HTMLElement} */
const legendItem = (path, fill, name) => element("span", {}, swatch(path, fill), name);
