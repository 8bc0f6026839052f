// Sorts and filters the report's tables. It adds its own controls, so without it none is left dead.
"use strict";

const FEWEST_LINES_TO_FILTER = 6;
const collator = new Intl.Collator("en", { numeric: true });

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

// The text of a row, with a space between any two of its parts. Commands would match too much.
function wordsOf(node) {
  if (node.nodeName === "CODE") return "";
  return node.nodeType === Node.TEXT_NODE ? node.data : [...node.childNodes].map(wordsOf).join(" ");
}

function linesOf(table) {
  return [...table.tBodies].flatMap((body) => {
    const heading = body.querySelector(".band")?.textContent ?? "";
    return [...body.rows]
      .filter((row) => !row.querySelector(".band"))
      .map((row) => {
        const text = `${heading} ${wordsOf(row)}`.toLowerCase();
        // Sorting takes a row from under its heading, so it carries a copy.
        if (heading) row.cells[0].prepend(element("b", { className: "origin", textContent: `${heading} ` }));
        return { row, body, text };
      });
  });
}

function hideEmptySections(table) {
  for (const body of table.tBodies) body.hidden = !body.querySelector("tr:not([hidden]) > td");
}

// In a column of numbers, a cell without one goes last in either direction.
function inOrder(lines, column, sign) {
  const cells = lines.map((line) => line.row.cells[column]);
  const isNumeric = cells.some((cell) => cell.dataset.value);
  const keys = cells.map((cell) => (isNumeric ? Number(cell.dataset.value) : cell.textContent));
  const compare = isNumeric
    ? (a, b) => Number.isNaN(a) - Number.isNaN(b) || sign * (a - b) || 0
    : (a, b) => sign * collator.compare(a, b);
  return [...keys.keys()].sort((i, j) => compare(keys[i], keys[j])).map((i) => lines[i]);
}

// Each click goes on to the next order, and the third restores the page's own.
function addSorting(table, lines) {
  const titles = [...table.tHead.lastElementChild.cells];
  const sorted = table.createTBody();
  titles.forEach((title, column) => {
    const orders = ["ascending", "descending"];
    if (title.classList.contains("number")) orders.reverse();
    const button = element("button", { type: "button", title: "Sort by this column" });
    button.append(...title.childNodes);
    title.append(button);
    button.addEventListener("click", () => {
      const order = orders[orders.indexOf(title.getAttribute("aria-sort")) + 1];
      for (const other of titles) other.removeAttribute("aria-sort");
      if (order) title.setAttribute("aria-sort", order);
      table.classList.toggle("sorted", Boolean(order));
      const arranged = order ? inOrder(lines, column, order === "ascending" ? 1 : -1) : lines;
      for (const line of arranged) (order ? sorted : line.body).append(line.row);
      hideEmptySections(table);
    });
  });
  hideEmptySections(table);
}

function addFilter(table, lines) {
  const input = element("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the table" });
  const count = element("output");
  const controls = element("p", { className: "filter" });
  controls.append(input, count);
  table.parentElement.before(controls);
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const line of lines) line.row.hidden = !words.every((word) => line.text.includes(word));
    const shown = lines.filter((line) => !line.row.hidden).length;
    count.textContent = words.length ? `${shown} of ${lines.length} lines match “${input.value}”` : "";
    hideEmptySections(table);
  });
}

for (const table of document.querySelectorAll("table.sortable")) {
  const lines = linesOf(table);
  if (lines.length > 1) addSorting(table, lines);
  if (lines.length >= FEWEST_LINES_TO_FILTER) addFilter(table, lines);
}
