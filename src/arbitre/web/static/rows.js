// Stepping through a list by keyboard, across its pages. Enter opens a row, since each is a link.

import { onKeys } from "./keys.js";

const rows = () => [...document.querySelectorAll(".rows a")];

function step(by) {
  const all = rows();
  const at = all.indexOf(document.activeElement);
  const row = all[at < 0 ? 0 : at + by];
  const page = document.querySelector(`.pager [rel=${by > 0 ? "next" : "prev"}]`);
  if (row) row.focus();
  else if (page) location.assign(`${page.href}#${by > 0 ? "first" : "last"}`);
}

const [down, up] = [() => step(1), () => step(-1)];
onKeys({ j: down, ArrowDown: down, k: up, ArrowUp: up });

const arrivals = { "#first": rows().at(0), "#last": rows().at(-1) };
(arrivals[location.hash] ?? document.getElementById(location.hash.slice(1)))?.focus();
