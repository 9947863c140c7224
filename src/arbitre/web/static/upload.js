import "./rows.js";
import { busy, showProblem, follow, on, parse, send, swap, waiting } from "./server.js";
import { forget, restore, typedIn } from "./typed.js";

// The choices that change what becomes of the sheet's columns.
const COLUMN_CHOICES = ["tab", "check", "column", "saved", "more"];

const form = document.getElementById("upload");
const options = document.getElementById("options");
const reminder = document.getElementById("choices-kept");
const columnChoices = () => JSON.stringify(COLUMN_CHOICES.map((name) => form.elements[name]?.value ?? ""));

let reading = Promise.resolve();

async function showColumns() {
  if (!form.sheet.files.length) return;
  const response = await send(`${form.dataset.url}/columns`, new FormData(form));
  const { name, value } = document.activeElement;
  swap(parse(await response.text()));
  const shown = columnChoices();
  restore();
  options.hidden = false;
  reminder.hidden = true;
  const boxes = [...form.elements].filter((box) => box.name && box.name === name);
  (boxes.find((box) => box.value === value) ?? boxes[0])?.focus({ preventScroll: true });
  // What was chosen before may ask for another view than the one that came.
  if (columnChoices() !== shown) await showColumns();
}

/** One at a time, so that an earlier reply never replaces a later one. */
function readColumns() {
  reading = reading.then(() => waiting(showColumns)).catch(showProblem);
}

async function start() {
  await reading;
  const { next, html } = await (await send(`${form.dataset.url}/start`, new FormData(form))).json();
  if (next) return location.assign(next);
  swap(parse(html));
  restore();
  document.querySelector("#estimate").scrollIntoView({ block: "nearest" });
}

async function save(saving) {
  const body = new FormData(form);
  body.set("name", saving.elements.name.value);
  document.getElementById("kept").textContent = (await (await send(`${form.dataset.url}/template`, body)).json()).said;
  forget(saving);
  readColumns();
}

async function remove(button) {
  if (!confirm(button.dataset.ask)) return;
  await send(button.dataset.url, { name: button.value });
  button.closest("li").remove();
  readColumns();
}

on("change", "#upload [name]", (box) => {
  if (box.name === "sheet") options.hidden = true;
  if (box.type === "file" || COLUMN_CHOICES.includes(box.name) || box.value.includes("{")) readColumns();
});
// A file may have been chosen before this script arrived.
if (form.sheet.files.length) readColumns();
// No page may choose a file for its visitor, so that alone does not outlive a reload.
else reminder.hidden = !Object.values(typedIn(form)).some(Boolean);
on("submit", "#upload", (_, event) => busy(event.submitter, () => waiting(start)));
on("submit", "#saving", (saving, event) => busy(event.submitter, () => save(saving)));
on("click", "#newer", (button) => {
  const body = new FormData(form);
  body.set("seen", "yes"); // Its columns are on this screen, with their ticks.
  busy(button, () => waiting(() => follow(button.dataset.url, body)));
});
on("click", "#saved button", (button) => busy(button, () => remove(button)));

// A price holds only for the choices that it was worked out from.
on("input", "#upload [name]:not([name=max_cost], [name=max_tokens], [name=name])", () => {
  const estimate = document.getElementById("estimate");
  estimate.replaceChildren();
  estimate.hidden = true;
});
