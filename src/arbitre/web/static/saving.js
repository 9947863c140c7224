// Keeping the text on the screen and the server's in step, through lost replies, reloads and other people's edits.

import { Refusal, showProblem, parse, send, swap } from "./server.js";
import { forget, keep, typedIn } from "./typed.js";

const RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5000;
const PATIENCE_MS = 15_000;

export const boxes = [...document.querySelectorAll(".editor textarea")];
export const status = document.getElementById("saving");
const memory = document.getElementById("unsaved");

// A text is held as the JSON of its fields' values, so that two can be compared.
const typed = () => JSON.stringify(boxes.map((box) => box.value));
const textIn = (parts) => JSON.stringify([...parts.querySelectorAll(".mirror")].map((mirror) => mirror.textContent));
const draft = () => (boxes[0].name ? Object.fromEntries(boxes.map((box) => [box.name, box.value])) : boxes[0].value);
const digestIn = (parts) => parts.getElementById("standing").dataset.digest;
const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export let seen = digestIn(document);
let saved = textIn(document);
let sent = saved;
let touched = false;
let theirs = null;
let queue = Promise.resolve();
let turns = 0;

/** The page shows a conflict itself, so there is nothing more to say. */
class Conflict extends Error {}

export const report = (error) => error instanceof Conflict || showProblem(error);
export const unsaved = () => touched || typed() !== saved;
export const unsettled = () => turns > 0 || unsaved();

/** One request at a time, since each names the text that the one before left. What was typed is saved first. */
export function inTurn(work) {
  turns++;
  const turn = queue.then(save).then(work).finally(() => turns--);
  queue = turn.catch(() => {});
  return turn;
}

/** Even a change that was undone has moved the marks. */
export function touch() {
  touched = true;
  remember();
}

function remember() {
  if (!unsaved()) return forget(memory);
  for (const [name, value] of Object.entries({ typed: typed(), saved, sent })) memory.elements[name].value = value;
  keep(memory);
}

/** Put back what a reload found unsaved. If the server's text is another person's by now, saving shows both. */
export function recall() {
  const kept = typedIn(memory);
  if (!kept.typed) return;
  if (![kept.typed, kept.saved, kept.sent].includes(saved)) [saved, sent, seen] = [kept.saved, kept.sent, ""];
  JSON.parse(kept.typed).forEach((value, index) => (boxes[index].value = value));
  touched = true;
}

/** Ask until the server answers. An act that reaches it twice counts once. */
async function ask(name, body) {
  for (let attempt = 1; ; attempt++) {
    try {
      const reply = send(`${location.pathname}/${name}`, body).then((response) => response.text());
      return parse(await Promise.race([reply, after(attempt * PATIENCE_MS).then(() => Promise.reject(new Error()))]));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      showProblem(new Refusal(status.dataset.retrying));
      status.textContent = status.dataset.failed;
      await after(Math.min(attempt * RETRY_MS, LONGEST_RETRY_MS));
    }
  }
}

function adopt(parts, text) {
  [seen, saved, sent] = [digestIn(parts), text, text];
  remember();
  if (unsaved()) return; // These marks are for a text that has been typed over since.
  status.textContent = status.dataset.saved;
  document.dispatchEvent(new CustomEvent("review:parts", { detail: parts }));
}

/** Catch up with the server. This throws if it holds a text that never was on this screen. */
export async function refresh() {
  const parts = await ask("compare", { text: draft() });
  const text = textIn(parts);
  if ([saved, sent, typed()].includes(text)) return adopt(parts, text);
  theirs = { seen: digestIn(parts), text };
  const isNew = document.getElementById("conflict").hidden;
  swap({ children: [parts.getElementById("conflict")] });
  if (isNew) document.getElementById("conflict").scrollIntoView({ block: "nearest" });
  throw new Conflict();
}

/** End a conflict, and return the other person's text: whatever is saved next takes its place. */
export function acknowledge() {
  [seen, saved, sent] = [theirs.seen, theirs.text, theirs.text];
  document.getElementById("conflict").hidden = true;
  return JSON.parse(theirs.text);
}

export async function act(name, values) {
  const [before, text] = [seen, name === "edit" ? sent : null];
  let parts;
  try {
    parts = await ask(name, { ...values, seen });
  } catch (error) {
    if (text) touched = true;
    await refresh();
    // Somebody's waiver is no reason to refuse an edit.
    if (text && seen !== before) return;
    throw error;
  }
  if (text || textIn(parts) === saved) adopt(parts, text ?? saved);
  else await refresh();
}

async function save() {
  try {
    while (unsaved()) {
      [sent, touched] = [typed(), false];
      remember();
      await act("edit", { text: draft() });
    }
  } catch (error) {
    status.textContent = status.dataset.failed;
    throw error;
  }
}
