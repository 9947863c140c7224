// Renaming and deleting a text, from the list or from its Review screen.

import { busy, get, on, parse, send, valuesOf } from "./server.js";

on("click", "[data-dialog]", (button) => busy(button, async () => {
  const response = await get(button.dataset.dialog);
  const dialog = parse(await response.text()).querySelector("dialog");
  // The screen's own shortcuts must not act behind it.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.addEventListener("close", () => (dialog.remove(), button.focus()));
  document.body.appendChild(dialog).showModal();
}));

on("click", "dialog [type=button]", (button) => button.closest("dialog").close());

on("submit", "dialog form[data-url]", (form, event) => busy(event.submitter, async () => {
  await send(form.dataset.url, valuesOf(form)).finally(() => form.closest("dialog").close());
  if (form.dataset.list && form.dataset.list !== location.pathname) location.replace(form.dataset.list);
  else location.reload();
}));
