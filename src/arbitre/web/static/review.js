import "./stepping.js";
import { onKeys } from "./keys.js";
import { dim } from "./lights.js";
import { copyTyping, select } from "./mirror.js";
import { fillNames } from "./reviewer.js";
import { acknowledge, act, boxes, inTurn, recall, refresh, report, seen, status, touch, unsaved, unsettled } from "./saving.js";
import { Refusal, busy, on, parse, swap, valuesOf } from "./server.js";
import { resume, watch } from "./stream.js";
import { forget, restore } from "./typed.js";

const PAUSE_MS = 300;

const copy = document.getElementById("copy");
const outcome = document.getElementById("outcome");
const focusSigning = () => document.getElementById("signing").focus({ preventScroll: true });
let timer;

function show(parts) {
  const focus = document.activeElement;
  const { form, selectionStart, selectionEnd } = focus;
  dim();
  swap(parts);
  document.body.classList.remove("unchecked");
  prepare();
  if (focus.isConnected) return;
  // Only someone who was typing is put back in a box. For anyone else, J must go on to the next row.
  const isSame = (other) => other.dataset.act === form.dataset.act && other.dataset.keep === form.dataset.keep;
  const box = focus.matches("input") && [...document.forms].find(isSame)?.elements[focus.name];
  if (!box) return focusSigning();
  box.focus({ preventScroll: true });
  box.setSelectionRange(selectionStart, selectionEnd);
}

function prepare() {
  restore();
  fillNames();
  for (const form of document.querySelectorAll("[data-act=waive]")) if (form.reason.value) unfold(form, true);
  // Only a text that is fit to publish can be copied.
  copy.disabled = !("publishable" in document.getElementById("standing").dataset);
}

function unfold(form, isOpen) {
  form.hidden = !isOpen;
  form.previousElementSibling.setAttribute("aria-expanded", isOpen);
}

function edited() {
  boxes.forEach(copyTyping);
  dim();
  document.body.classList.add("unchecked");
  status.textContent = status.dataset.busy;
  copy.disabled = true;
  outcome.replaceChildren();
  touch();
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE_MS);
}

function flush() {
  if (unsaved()) inTurn().catch(report);
}

/** Unlike setting the value, this can be undone. The focus leaves the text, so that the keys go on working. */
function type(textFor) {
  for (const [index, box] of boxes.entries()) {
    box.focus({ preventScroll: true });
    box.select();
    document.execCommand("insertText", false, textFor(box, index));
  }
  focusSigning();
}

/** Show a model's job to its end. It stays out of the queue of requests, so that the text can be edited meanwhile. */
function followJob(job) {
  return busy(document.getElementById("asking"), async () => {
    const tell = (html) => outcome.replaceChildren(parse(html));
    try {
      if ((await job(tell)) === false) return;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      // The job goes on without its reader, who finds it again once the server answers.
      await inTurn(refresh).catch(report);
      if (!(await resume(tell))) throw error;
    }
    await inTurn(refresh).catch(report);
    document.querySelector("#mending:not([hidden])")?.scrollIntoView({ block: "nearest" });
  });
}

/** The finding stays at the foot of the window while the page moves to its words. */
function visit(finding) {
  document.querySelector(".findings .pinned")?.classList.remove("pinned");
  const mark = document.querySelector(`.mirror [data-marks~="${finding.dataset.marks}"]`);
  if (!mark) return;
  finding.classList.add("pinned");
  // A phone's keyboard would hide the one or the other.
  if (!matchMedia("(hover: none)").matches) select(finding.dataset.marks);
  mark.scrollIntoView({ block: "nearest" });
}

document.addEventListener("review:parts", ({ detail }) => show(detail));
document.addEventListener("server:entered", flush);
on("input", ".editor textarea", edited);
on("focusout", ".editor textarea", flush);
on("submit", "[data-act]", (form) => {
  const values = valuesOf(form);
  focusSigning(); // A key pressed before the reply is not typed into the name.
  const done = () => {
    forget(form);
    document.dispatchEvent(new CustomEvent("review:acted", { detail: form.dataset.act }));
  };
  busy(form.querySelector("button:not([type])"), () => inTurn(() => act(form.dataset.act, values)).then(done, report));
});
on("click", ".findings [aria-controls]", (button) => {
  const form = button.nextElementSibling;
  unfold(form, form.hidden);
  form.reason.focus();
});
on("click", ".findings .what", (what) => visit(what.parentElement));
on("keydown", ".findings li, .mirror [data-marks]", (element, event) => {
  if (event.key !== "Enter" || element !== event.target) return;
  event.preventDefault();
  if (element.matches("li")) visit(element);
  else select(element.dataset.marks.split(" ")[0]);
});
on("keydown", "body", (_, { key }) => key === "Escape" && document.querySelector(".findings .pinned")?.classList.remove("pinned"));
on("click", "#restore", () => type((box) => box.dataset.original));
on("click", "[data-offer]", (button) => {
  const offer = JSON.parse(button.dataset.offer);
  inTurn(() => type((box) => (box.name ? offer[box.name] : offer))).catch(report);
});
on("click", "#conflict button", (button) => {
  const theirs = acknowledge();
  if (button.id === "theirs") type((_, index) => theirs[index]);
  edited();
});
on("click", "[data-job]", (button) => {
  const start = (tell) => watch(`${location.pathname}/${button.dataset.job}`, { seen }, tell);
  outcome.replaceChildren();
  followJob((tell) => inTurn(refresh).then(() => start(tell), (error) => (report(error), false)));
});
on("click", "#copy", async (button) => {
  await navigator.clipboard.writeText(boxes.map((box) => box.value).join("\n\n"));
  status.textContent = button.dataset.done;
});
on("click", "a[href]", (link, event) => {
  if (!unsettled()) return;
  event.preventDefault();
  inTurn().then(() => location.assign(link.href), report);
});
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());

onKeys({
  e: () => boxes[0].focus(),
  s: () => document.querySelector("#signing input")?.focus(),
});
copy.hidden = !navigator.clipboard;
prepare();
recall();
if (unsaved()) edited();
followJob(resume);
