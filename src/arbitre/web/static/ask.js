import { busy, showProblem, on, parse, send, swap } from "./server.js";
import { keep } from "./typed.js";

// Longer than a double click or a double tap.
const SETTLING_MS = 600;

const form = document.getElementById("ask");
const go = form.querySelector(".primary");
const decisions = (root) => [...root.querySelectorAll("[data-decide]")];
const offered = (root) => String(decisions(root).map((button) => button.dataset.decide));

async function show(url, body) {
  const parts = parse(await (await send(url, body)).text());
  for (const turn of parts.querySelectorAll(".exchange")) {
    const old = document.getElementById(turn.id);
    if (!old) document.getElementById("answers").append(turn);
    else if (old.dataset.state !== turn.dataset.state) old.replaceWith(turn);
    else turn.remove();
  }
  // Another call may now lie under the pointer, and nobody has read it yet.
  const moved = offered(parts) === offered(document) ? [] : decisions(parts);
  for (const button of moved) button.disabled = true;
  setTimeout(() => moved.forEach((button) => (button.disabled = false)), SETTLING_MS);
  const focus = document.activeElement.id;
  swap(parts);
  document.getElementById(focus)?.focus({ preventScroll: true });
  if (form.contains(document.activeElement)) form.scrollIntoView({ block: "nearest" });
}

/** Work that fails may still have changed things, so they are shown before the error is. */
async function act(url) {
  try {
    await show(url);
  } catch (error) {
    await show(`${location.pathname}/wait/nothing`);
    throw error;
  }
}

async function awaitAnswers() {
  for (let going; (going = document.querySelector("[data-going]")); ) {
    await act(`${location.pathname}/wait/${going.dataset.going}`);
  }
}

on("submit", "#ask", () =>
  busy(go, async () => {
    const question = form.question.value;
    form.question.focus();
    await show(location.pathname, { question });
    // The next question may have been started already.
    if (form.question.value.startsWith(question)) form.question.setRangeText("", 0, question.length);
    keep(form);
    await awaitAnswers();
  }),
);
on("click", "[data-example]", (example) => {
  form.question.value = example.textContent;
  form.question.focus();
  keep(form);
});
on("click", "[data-decide]", (button, event) => {
  if (event.detail > 1) return;
  // A key that is held down then has no button to press.
  document.getElementById("waiting").focus({ preventScroll: true });
  busy(button, () => act(button.dataset.decide)).then(awaitAnswers).catch(showProblem);
});

if (!location.hash) form.scrollIntoView({ block: "nearest" });
busy(go, awaitAnswers);
