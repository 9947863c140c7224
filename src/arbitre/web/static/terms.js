// Showing how the server reads a brief's boxes, as they are typed.

import "./typed.js";
import { parse, swap } from "./server.js";

const BOXES = ["must_include", "must_avoid", "facts", "facts_are_data"];
const PAUSE_MS = 150;
const { form } = document.querySelector("[name=must_avoid]");
let timer, latest;

// A fault is told when the form is sent, and `send` would hide that message.
async function read() {
  const body = JSON.stringify(Object.fromEntries([...new FormData(form)].filter(([name]) => BOXES.includes(name))));
  latest = body;
  const response = await fetch(new URL("../terms", import.meta.url), { method: "POST", headers: { "Content-Type": "application/json" }, body });
  const html = await response.text();
  if (response.ok && body === latest) swap(parse(html));
}

function showTerms() {
  clearTimeout(timer);
  timer = setTimeout(() => read().catch(() => {}), PAUSE_MS);
}

form.addEventListener("input", showTerms);
showTerms();
