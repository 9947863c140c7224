import "./stepping.js";
import { onKeys } from "./keys.js";
import { dim } from "./lights.js";
import { follow, select } from "./mirror.js";
import { busy, complain, on, parse, send, swap, valuesOf } from "./server.js";

const PAUSE_MS = 300;
const NAME = "arbitre.reviewer";

const boxes = [...document.querySelectorAll(".editor textarea")];
const saving = document.getElementById("saving");
const copy = document.getElementById("copy");
const typed = () => (boxes[0].name ? Object.fromEntries(boxes.map((box) => [box.name, box.value])) : boxes[0].value);
const unsaved = () => JSON.stringify(typed()) !== saved;

let saved = JSON.stringify(typed());
let seen = document.getElementById("standing").dataset.digest;
let queue = Promise.resolve();
let timer;

/** One request at a time, since each names the text that the one before left. */
function inTurn(work) {
  const turn = queue.then(work);
  queue = turn.catch(() => {});
  return turn;
}

async function act(name, values) {
  const response = await send(`${location.pathname}/${name}`, { ...values, seen });
  const parts = parse(await response.text());
  seen = parts.getElementById("standing").dataset.digest;
  if (name === "edit") saved = JSON.stringify(values.text);
  if (unsaved()) return; // These marks are for a text that has been typed over since.
  const focus = document.activeElement;
  dim();
  swap(parts);
  document.body.classList.remove("unchecked");
  fillNames();
  offerCopy();
  if (focus.isConnected) return;
  const signing = document.getElementById("signing");
  // After a sign-off there is no box left, and J goes on to the next row.
  ((name === "edit" && signing.querySelector("input")) || signing).focus({ preventScroll: true });
}

async function save() {
  try {
    while (unsaved()) {
      await act("edit", { text: typed() });
      if (!unsaved()) saving.textContent = saving.dataset.saved;
    }
  } catch (error) {
    saving.textContent = saving.dataset.failed;
    throw error;
  }
}

function edited(box) {
  follow(box);
  dim();
  document.body.classList.add("unchecked");
  saving.textContent = saving.dataset.busy;
  copy.disabled = true;
  saved = null; // Even a change that was undone has moved the marks.
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE_MS);
}

function flush() {
  if (unsaved()) inTurn(save).catch(complain);
}

/** A text that is not accepted is not handed on. */
function offerCopy() {
  copy.disabled = !("publishable" in document.getElementById("standing").dataset);
}

/** Unlike setting the value, this can be undone. */
function type(textFor) {
  for (const box of boxes) {
    box.focus();
    box.select();
    document.execCommand("insertText", false, textFor(box));
  }
}

function fillNames() {
  for (const box of document.querySelectorAll("[name=reviewer]")) box.value = localStorage.getItem(NAME) ?? "";
}

on("input", ".editor textarea", edited);
on("focusout", ".editor textarea", flush);
on("input", "[name=reviewer]", (box) => localStorage.setItem(NAME, box.value));
on("submit", "[data-act]", (form) => {
  const values = valuesOf(form);
  busy(form.querySelector("button"), () => inTurn(() => save().then(() => act(form.dataset.act, values))));
});
on("click", "[aria-controls]", (button) => {
  const form = document.getElementById(button.getAttribute("aria-controls"));
  form.hidden = !form.hidden;
  button.setAttribute("aria-expanded", !form.hidden);
  form.reason.focus();
});
on("click", ".findings .what", (what) => select(what.parentElement.dataset.marks));
on("keydown", ".mirror mark", (mark, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  select(mark.dataset.marks.split(" ")[0]);
});
on("click", "#restore", () => type((box) => box.dataset.original));
on("click", "#take", (button) => {
  const offer = JSON.parse(button.dataset.offer);
  type((box) => (box.name ? offer[box.name] : offer));
});
on("click", "#copy", async (button) => {
  await navigator.clipboard.writeText(boxes.map((box) => box.value).join("\n\n"));
  saving.textContent = button.dataset.done;
});
on("click", "a[href]", (link, event) => {
  if (!unsaved()) return;
  event.preventDefault();
  inTurn(save).then(() => location.assign(link.href), complain);
});
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());

onKeys({
  e: () => boxes[0].focus(),
  s: () => document.querySelector("#signing input")?.focus(),
});
copy.hidden = !navigator.clipboard;
offerCopy();
fillNames();
