const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKC").toLowerCase();
const textOf = (elements) => fold(elements.map((element) => element.textContent).join(" "));

const bar = document.querySelector(".search");
const search = bar.querySelector("input");
const openAll = bar.querySelector("button");
const MOST_OPENED_BY_SEARCH = 300; // rows; a browser is slow to lay out thousands on each key

let folds = all(".group, .rule");
let groups = all(".group").map(readGroup);

// Returns a change, list of notes or group of findings, with the text by which a search finds it.
function readGroup(element) {
  const rule = element.closest(".rule")?.dataset.rule ?? "";
  const text = `${rule} ${textOf(all(":scope > summary .subject, .commit, .diff", element))}`;
  const rows = all(".row", element).map((row) => ({
    element: row,
    text: textOf(all(":scope > :not(.around)", row)),
  }));
  return { element, text, rows };
}

// Makes elements of the groups that a large rule holds as text until they are needed.
function unpack(within = document) {
  const packed = all("noscript", within);
  if (packed.length === 0) return;
  for (const element of packed) element.outerHTML = element.textContent;
  folds = all(".group, .rule");
  groups = all(".group").map(readGroup);
}

// The rule that each vault's findings are narrowed to, by the id of their section.
let chosenRules = {};
// What was open before the search began, or null if there is no search.
let openBeforeSearch = null;

// A browser that keeps no storage for a file still filters. It only forgets.
function remember() {
  try {
    sessionStorage.setItem(location.pathname, JSON.stringify([search.value, chosenRules]));
  } catch {}
}

function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(location.pathname)) ?? ["", {}];
  } catch {
    return ["", {}];
  }
}

// Hides what lacks one of the words. A group whose rows were trimmed is still found by its name.
function hideMismatches(words) {
  for (const { element, text, rows } of groups) {
    const missing = words.filter((word) => !text.includes(word));
    for (const row of rows) row.element.hidden = !missing.every((word) => row.text.includes(word));
    element.hidden = missing.length > 0 && rows.every((row) => row.element.hidden);
  }
  for (const rule of all(".rule")) {
    const chosen = chosenRules[rule.closest(".findings").id];
    const isOther = Boolean(chosen) && chosen !== rule.dataset.rule;
    rule.hidden = isOther || !rule.querySelector(".group:not([hidden]), noscript");
  }
  for (const part of all(".part")) part.hidden = !part.querySelector(".rule:not([hidden])");
  for (const version of all(".version")) version.hidden = !version.querySelector(".row:not([hidden])");
  // A section stays while it has a pressed button, which is the only way to release its filter.
  for (const section of all("section")) {
    const isEmpty = !section.querySelector(".card:not([hidden])") && !chosenRules[section.id];
    section.hidden = words.length > 0 && isEmpty;
  }
  for (const article of all("article")) article.hidden = !article.querySelector("section:not([hidden])");
}

// Opens the first results of a search, and puts everything back as it was when the search ends.
function unfoldResults(results, isSearching) {
  if (!isSearching) {
    if (openBeforeSearch) for (const element of folds) element.open = openBeforeSearch.has(element);
    openBeforeSearch = null;
    return;
  }
  openBeforeSearch ??= new Set(folds.filter((element) => element.open));
  let room = MOST_OPENED_BY_SEARCH;
  for (const rule of all(".rule")) rule.open = false;
  for (const { element, rows } of results) {
    element.open = room > 0;
    if (room > 0) element.closest(".rule")?.setAttribute("open", "");
    room -= 1 + rows.filter((row) => !row.element.hidden).length;
  }
}

// Applies the search and the chosen rules, and returns how many results there are.
function filter() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  const isSearching = words.length > 0;
  if (isSearching) unpack();
  hideMismatches(words);
  const results = groups.filter(({ element }) => !element.closest("[hidden]"));
  unfoldResults(results, isSearching);

  let count = 0;
  for (const { rows } of results) count += rows.filter((row) => !row.element.hidden).length || 1;
  const found = count === 1 ? "1 result" : `${count.toLocaleString("en")} results`;
  bar.querySelector("output").value = isSearching ? found : "";
  const caption = document.querySelector(".searched");
  caption.textContent = `${found} for “${search.value.trim()}”`;
  caption.hidden = !isSearching;
  document.body.classList.toggle("searching", isSearching);
  for (const button of all(".filters button")) {
    button.setAttribute("aria-pressed", chosenRules[button.closest(".findings").id] === button.value);
  }
  remember();
  return count;
}

// Brings back the filters of the last visit, except those whose findings have been fixed since.
function restoreFilters() {
  const [text, rules] = recall();
  for (const button of all(".filters button")) {
    const id = button.closest(".findings").id;
    if (rules[id] === button.value && !chosenRules[id]) chooseRule(button);
  }
  search.value = text;
  if (filter() === 0) {
    search.value = "";
    filter();
  }
}

// Narrows a vault's findings to a button's rule, or widens them again if they already are.
function chooseRule(button) {
  const section = button.closest(".findings");
  chosenRules[section.id] = chosenRules[section.id] === button.value ? "" : button.value;
  for (const rule of all(".rule", section)) rule.open ||= rule.dataset.rule === chosenRules[section.id];
}

// Shows the target of a link within the page, even if it is folded away or a search hides it.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) {
    search.value = "";
    filter();
  }
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView();
}

search.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
});
openAll.addEventListener("click", () => {
  const isOpening = openAll.textContent === "Open all";
  unpack();
  for (const element of folds) element.open = isOpening;
  openAll.textContent = isOpening ? "Close all" : "Open all";
});
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const button = event.target.closest(".filters button");
  if (link) reveal(link.hash);
  if (button) {
    chooseRule(button);
    filter();
  }
  // A click on a command selects it, and should not also fold its group.
  if (event.target.closest("summary code")) event.preventDefault();
});
// A toggle does not bubble, so it is caught on its way down.
addEventListener("toggle", ({ target }) => target.open && unpack(target), true);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
addEventListener("hashchange", () => reveal(location.hash));

bar.hidden = false;
restoreFilters();
if (!search.value) reveal(location.hash);
