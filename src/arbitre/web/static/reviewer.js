// The browser remembers the reviewer's name, from one screen and one visit to the next.
import { on } from "./server.js";

const KEY = "arbitre.reviewer";

export function fillNames() {
  for (const box of document.querySelectorAll("[name=reviewer]")) box.value = localStorage.getItem(KEY) ?? box.value;
}

on("input", "[name=reviewer]", (box) => localStorage.setItem(KEY, box.value));
