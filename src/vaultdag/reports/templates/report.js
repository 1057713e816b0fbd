const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const folded = (text) => text.normalize("NFKC").toLowerCase();

// A browser that keeps no storage for a file still filters. It only forgets.
function remembered(key, value) {
  try {
    if (value) sessionStorage.setItem(location.pathname + key, JSON.stringify(value));
    return JSON.parse(sessionStorage.getItem(location.pathname + key));
  } catch {
    return null;
  }
}

function makeSearchable(section) {
  const search = section.querySelector("input");
  const buttons = all("button", section);
  const groups = all(".group", section).map((group) => ({
    group,
    wasOpen: group.open,
    rows: all("li", group).map((row) => [row, folded(`${group.dataset.rule} ${row.textContent}`)]),
  }));
  const total = groups.reduce((sum, { rows }) => sum + rows.length, 0);
  let rule;
  [rule, search.value] = remembered(section.id) ?? ["", ""];
  // The findings of a remembered rule may have been fixed since, and then no button releases it.
  if (!buttons.some((button) => button.value === rule)) rule = "";

  const filter = () => {
    const words = folded(search.value).split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const { group, wasOpen, rows } of groups) {
      const before = shown;
      for (const [row, text] of rows) {
        row.hidden = (rule && group.dataset.rule !== rule) || !words.every((word) => text.includes(word));
        shown += !row.hidden;
      }
      group.hidden = shown === before;
      group.open = wasOpen || words.length > 0;
    }
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === rule);
    section.querySelector("output").value = `${shown} of ${total}`;
    remembered(section.id, [rule, search.value]);
  };
  search.addEventListener("input", filter);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      rule = rule === button.value ? "" : button.value;
      filter();
    });
  }
  filter();
}

function makeZoomable(figure) {
  const [canvas, svg] = [figure.querySelector(".canvas"), figure.querySelector("svg")];
  const { width, height } = svg.viewBox.baseVal;
  let scale = 1;
  const zoomTo = (wanted) => {
    const factor = Math.min(3, Math.max(0.02, wanted)) / scale;
    const [x, y] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    const [left, top] = [(canvas.scrollLeft + x) * factor - x, (canvas.scrollTop + y) * factor - y];
    svg.setAttribute("width", width * (scale *= factor));
    canvas.scrollTo(left, top);
  };
  const fitted = () => Math.min(1, canvas.clientWidth / width, canvas.clientHeight / height);
  figure.querySelector(".zoom").hidden = false;
  for (const button of all("button", figure)) {
    const fit = () => (scale === fitted() ? 1 : fitted());
    button.addEventListener("click", () => zoomTo(button.value === "fit" ? fit() : scale * button.value));
  }
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomTo(scale * (event.deltaY < 0 ? 1.1 : 0.9));
  });
}

function makeNavigable(figure) {
  const [canvas, search] = [figure.querySelector(".canvas"), figure.querySelector("input")];
  const boxes = new Map(all("svg a", figure).map((box) => [box.getAttribute("href"), box]));
  const arrows = all(".arrow", figure).map((arrow) => [arrow, ...arrow.dataset.ends.split(" ").map((end) => boxes.get(end))]);
  const middleOf = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const light = (box) => {
    for (const [arrow, ...ends] of arrows) arrow.classList.toggle("lit", ends.includes(box));
    for (const other of boxes.values()) other.classList.toggle("lit", other === box);
  };
  const reveal = (box) => {
    const [[x, y], [left, top]] = [middleOf(box), middleOf(canvas)];
    canvas.scrollBy(x - left, y - top);
    light(box);
  };
  const goTo = (box) => box && (reveal(box), box.focus({ preventScroll: true }));
  const byDistance = (candidates, [x, y]) => {
    const distance = (box) => Math.hypot(middleOf(box)[0] - x, middleOf(box)[1] - y);
    return candidates.sort((a, b) => distance(a) - distance(b));
  };

  const found = () => [...boxes.values()].filter((box) => folded(box.querySelector("title").textContent).includes(folded(search.value)));
  search.addEventListener("input", () => found().slice(0, 1).forEach(reveal));
  search.addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), goTo(found()[0])));
  for (const name of ["pointerover", "focusin"]) {
    canvas.addEventListener(name, (event) => event.target.closest("a") && light(event.target.closest("a")));
  }
  for (const [arrow, ...ends] of arrows) {
    arrow.addEventListener("click", (event) => goTo(byDistance(ends, [event.x, event.y])[1]));
  }
  canvas.addEventListener("keydown", (event) => {
    const [box, side] = [event.target.closest("a"), { ArrowLeft: 1, ArrowRight: 2 }[event.key]];
    if (!box || !side || event.altKey) return;
    event.preventDefault();
    goTo(byDistance(arrows.filter((row) => row[3 - side] === box).map((row) => row[side]), middleOf(box))[0]);
  });
  reveal(boxes.get(figure.closest("article").querySelector(".next a")?.getAttribute("href")) ?? [...boxes.values()][0]);
}

function unfoldTarget() {
  for (const details of all(".entry:target details")) details.open = true;
}

let closedBeforePrinting = [];
addEventListener("beforeprint", () => {
  closedBeforePrinting = all("details:not([open])");
  for (const details of closedBeforePrinting) details.open = true;
});
addEventListener("afterprint", () => closedBeforePrinting.forEach((details) => (details.open = false)));
addEventListener("hashchange", unfoldTarget);
addEventListener("load", unfoldTarget);
all(".findings:has(input)").forEach(makeSearchable);
all("figure").forEach(makeZoomable);
all("figure").forEach(makeNavigable);
