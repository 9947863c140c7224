// Pointing at a sentence, a figure, a finding or a fact, or focusing it, lights up whatever is tied to it.

import { markAtCaret } from "./mirror.js";

const tip = document.getElementById("tip");
const brief = document.querySelector(".brief");
let current = null;

function light(element) {
  if (element === current) return;
  current = element;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const sentence = element?.closest(".sentence");
  const ids = [element, sentence].flatMap((one) => one?.dataset.marks.split(" ") ?? []);
  for (const id of ids) {
    for (const tied of document.querySelectorAll(`[data-marks~="${id}"]`)) tied.classList.add("lit");
  }
  explain(element?.closest(".mirror") ? element : null, sentence);
  if (element && !brief.contains(element)) reveal(brief.querySelector(".lit"));
}

function explain(mark, sentence) {
  const box = mark && [...mark.getClientRects()].at(-1);
  tip.hidden = !box;
  if (!box) return;
  tip.textContent = [...new Set([mark, sentence ?? mark])].map((one) => one.getAttribute("aria-description")).join("\n");
  const left = Math.min(box.left, document.documentElement.clientWidth - tip.offsetWidth - 12);
  tip.style.left = `${scrollX + Math.max(left, 12)}px`;
  tip.style.top = `${scrollY + box.bottom + 8}px`;
}

/** Scroll the brief alone: the page must not move under the pointer. */
function reveal(fact) {
  if (!fact) return;
  const [box, frame] = [fact.getBoundingClientRect(), brief.getBoundingClientRect()];
  const bottom = Math.min(frame.bottom, innerHeight);
  if (box.top < frame.top || box.bottom > bottom) brief.scrollTop += box.top - (frame.top + bottom) / 2;
}

function focused() {
  const active = document.activeElement;
  return active.matches(".editor textarea") ? markAtCaret(active) : active.closest("[data-marks]");
}

export function dim() {
  light(null);
}

// The marks lie under the textarea, which takes the events, so they are looked for by position.
document.addEventListener("mousemove", ({ clientX, clientY }) => {
  const under = document.elementsFromPoint(clientX, clientY).find((element) => element.matches("[data-marks]"));
  light(under ?? document.activeElement.closest("[data-marks]"));
});
for (const type of ["focusin", "click"]) document.addEventListener(type, () => light(focused()));
document.addEventListener("keyup", ({ key }) => /^(Arrow|Home|End|Page)/.test(key) && light(focused()));
document.addEventListener("keydown", ({ key }) => key === "Escape" && dim());
