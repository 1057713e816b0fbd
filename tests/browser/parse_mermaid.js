// Reads a JSON list of diagrams, and prints the boxes and arrows that Mermaid finds in each.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

// Mermaid carries `#35;` through its parser as `ﬂ°°35¶ß`.
const shown = (label) => label.replace(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(code));

const parsed = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  await mermaid.parse(text);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
  parsed.push({
    boxes: [...db.getVertices().values()].map((box) => [box.id, shown(box.text)]),
    arrows: db.getEdges().map((edge) => [edge.start, edge.end]),
  });
}
console.log(JSON.stringify(parsed));
