// The table of designs.

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} [help]
 * @property {boolean} [number]
 * @property {(i: number) => number | string | null} key What it sorts by.
 * @property {(i: number) => (Node | string)[]} cell
 */

/** @type {Column[]} */
const designColumns = [
  { title: "rank", number: true, key: (i) => state.ranks[i], cell: (i) => [`${state.ranks[i] ?? "–"}`] },
  { title: "front", number: true, key: (i) => designs[i].front || null, cell: (i) => [`${designs[i].front || "–"}`] },
  { title: "design", key: (i) => designs[i].short, cell: designCell },
  ...columnMetrics.map((metric) => ({
    title: heading(metric),
    help: metric.help,
    number: true,
    key: (i) => metric.values[i],
    cell: (i) => [figure(metric, i), element("small", { title: "against the baseline" }, changeOf(metric, i))],
  })),
];

/**
 * @param {number} i
 * @returns {Node[]}
 */
function designCell(i) {
  const design = designs[i];
  // A remark names the other design of a tie by the rank that it had before any weight was changed.
  const remarks = (design.remarks ?? "").replace(/tie with (\d+)/, (_, rank) => `tie with ${state.ranks[rank - 1]}`);
  const mark = swatch(shapeOf(design.family), onFront(i) ? colourOf(design.family) : themed("--faded"));
  const tag = element("span", { className: "tag" }, remarks);
  return [element("button", { type: "button", className: "link" }, mark, design.short, tag)];
}

const collator = new Intl.Collator("en", { numeric: true });

/**
 * compareKeys puts a key that is lacking last, in either direction.
 * @param {number | string | null} a
 * @param {number | string | null} b
 * @returns {number}
 */
function compareKeys(a, b) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const rising = typeof a === "string" ? collator.compare(a, b) : a - b;
  return state.sort.descending ? -rising : rising;
}

/** @returns {number[]} */
function sortedSelection() {
  const { key } = designColumns[state.sort.column];
  return [...state.selected].sort((a, b) => compareKeys(key(a), key(b)) || a - b);
}

/**
 * sortBy turns the order round if the table is sorted by that column already.
 * @param {number} column
 */
function sortBy(column) {
  const descending = state.sort.column === column && !state.sort.descending;
  state.sort = { column, descending };
  drawDesigns();
}

function buildDesignHeader() {
  const cells = designColumns.map((column, index) => {
    const button = element("button", { type: "button", onclick: () => sortBy(index) }, column.title);
    return element("th", { className: column.number ? "number" : "", title: column.help ?? "" }, button);
  });
  byId("designs").tHead.append(element("tr", {}, ...cells));
}

/**
 * @param {number} i
 * @returns {HTMLElement}
 */
function designRow(i) {
  const row = element("tr", { className: "row", onclick: () => showDetail(i) });
  row.classList.toggle("dominated", !onFront(i));
  row.classList.toggle("baseline", i === baseline);
  row.dataset.id = designs[i].id;
  for (const column of designColumns) {
    row.append(element("td", { className: column.number ? "number" : "words" }, ...column.cell(i)));
  }
  return row;
}

function drawDesigns() {
  const table = byId("designs");
  const direction = state.sort.descending ? "descending" : "ascending";
  for (const cell of table.tHead.rows[0].cells) {
    cell.ariaSort = cell.cellIndex === state.sort.column ? direction : null;
  }
  const shown = sortedSelection().slice(0, state.rowsShown);
  table.tBodies[0].replaceChildren(...shown.map(designRow));
  byId("more").hidden = state.selected.length <= state.rowsShown;
  const shared = data.shared ? `; all are ${data.shared}` : "";
  byId("selected").textContent = `${rounded(state.selected.length)} of ${rounded(designs.length)} designs${shared}`;
}
