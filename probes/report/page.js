// The evidence page's filters.

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const counter = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
const rows = [...document.querySelectorAll("tr.probe")];

/**
 * @param {Element} row
 * @param {FormData} choices
 * @returns {boolean}
 */
function matches(row, choices) {
  const text = (row.querySelector("summary")?.textContent ?? "").toLowerCase();
  const words = String(choices.get("words")).toLowerCase().split(/\s+/);
  const cells = [...row.querySelectorAll("td")];
  const tried = cells.filter((cell) => cell.className !== "skip");
  const outcomes = new Set(tried.map((cell) => cell.firstElementChild?.textContent));
  return (
    words.every((word) => text.includes(word)) &&
    cells.some((cell) => choices.has(cell.className)) &&
    (!choices.has("differ") || outcomes.size > 1)
  );
}

/** @returns {void} */
function filter() {
  const choices = new FormData(form);
  const shown = rows.filter((row) => !row.toggleAttribute("hidden", !matches(row, choices)));
  for (const topic of document.querySelectorAll("tbody")) {
    topic.hidden = !topic.querySelector("tr.probe:not([hidden])");
  }
  counter.value = `${shown.length} of ${rows.length} probes`;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
filter();

export {};
