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
  canvas.scrollTop = svg.querySelector("g").transform.baseVal[0].matrix.f - canvas.clientHeight / 3;
  const arrows = all(".arrow", svg);
  for (const name of ["pointerover", "focusin"]) {
    canvas.addEventListener(name, (event) => {
      const box = event.target.closest("a")?.getAttribute("href");
      for (const arrow of arrows) arrow.classList.toggle("lit", arrow.dataset.ends.split(" ").includes(box));
    });
  }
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
