for (const section of document.querySelectorAll(".findings")) {
  const search = section.querySelector("input");
  if (!search) continue;
  const buttons = [...section.querySelectorAll("button")];
  const rows = [...section.querySelectorAll("li")].map((row) => [row, row.textContent.toLowerCase()]);
  let rule = "";

  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const [row, text] of rows) {
      row.hidden = (rule && row.dataset.rule !== rule) || !words.every((word) => text.includes(word));
      shown += !row.hidden;
    }
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === rule);
    section.querySelector("output").value = `${shown} of ${rows.length}`;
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
