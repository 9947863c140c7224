// The Review screen while a sample is read: a signature goes on to the next row.

import { onKeys, press } from "./keys.js";
import { on } from "./server.js";

document.addEventListener("review:acted", ({ detail }) => detail === "sign-off" && press("[rel=next]")());

on("click", "#wrong", (button, event) => {
  const name = document.querySelector("#signing [name=reviewer]");
  if (name?.reportValidity()) button.form.reviewer.value = name.value;
  else event.preventDefault();
});

// A fault is never taken back, so the key only goes to the button.
onKeys({ x: () => document.getElementById("wrong")?.focus() });
