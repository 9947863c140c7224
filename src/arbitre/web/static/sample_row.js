// The Review screen while a sample is read: a signature goes on to the next row.

import { onKeys, press } from "./keys.js";
import { on } from "./server.js";

let signing = false;

// A sign-off also comes back when an edit is undone, and the reader must then stay where they are.
on("submit", "[data-act]", (form) => (signing = form.dataset.act === "sign-off"));
on("input", ".editor textarea", () => (signing = false));
new MutationObserver(() => {
  if (!signing || !document.querySelector("#standing [data-status=signed_off]")) return;
  signing = false;
  press("[rel=next]")();
}).observe(document.getElementById("standing").parentElement, { childList: true, subtree: true });

on("click", "#wrong", (button, event) => {
  const name = document.querySelector("#signing [name=reviewer]");
  if (name?.reportValidity()) button.form.reviewer.value = name.value;
  else event.preventDefault();
});

// A fault is never taken back, so the key only goes to the button.
onKeys({ x: () => document.getElementById("wrong")?.focus() });
