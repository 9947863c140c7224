import "./rows.js";
import { busy, showProblem, follow, get, on, parse, hideProblem, send, swap, valuesOf, waiting } from "./server.js";
import { forget, restore } from "./typed.js";

const REFRESH_MS = 1000;

let timer;
let newer;
let isCutOff = false;

async function refresh() {
  const fresh = parse(await (await fetch(location.href)).text());
  const [olds, news] = [document, fresh].map((page) => [...page.querySelectorAll("#state, #live")]);
  if (olds.length !== news.length) return location.reload();
  const focus = document.activeElement.id;
  // A link that is replaced between the press and the release of a button is never clicked.
  if (document.querySelector("main:active")) return watch(true);
  olds.forEach((old, at) => old.replaceWith(news[at]));
  restore();
  document.getElementById(focus)?.focus({ preventScroll: true });
  watch();
}

function watch(anyway) {
  clearTimeout(timer);
  if (anyway || document.querySelector("[data-running]")) timer = setTimeout(poll, REFRESH_MS);
}

/** A server that was restarted is found again. */
async function poll() {
  try {
    await refresh();
    if (isCutOff) hideProblem();
    isCutOff = false;
  } catch (error) {
    showProblem(error);
    isCutOff = true;
    watch();
  }
}

async function act(form) {
  await send(form.action, valuesOf(form));
  forget(form);
  await refresh();
}

async function takeNewer(body) {
  body.set("sheet", newer);
  const { next, html } = await (await send(document.getElementById("newer").dataset.url, body)).json();
  if (next) return location.assign(next);
  swap(parse(html));
  document.querySelector("#columns input").focus();
}

function chooseNewer(box) {
  if (!box?.files.length) return;
  [newer, box.value] = [box.files[0], ""];
  waiting(() => takeNewer(new FormData())).catch(showProblem);
}

/** The reply says what the file holds, which a plain link would not show. */
async function download(link) {
  const response = await get(link.href);
  const [, encoded, plain] = /filename(?:\*=utf-8''(.*)|="(.*)")/.exec(response.headers.get("Content-Disposition"));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: plain ?? decodeURIComponent(encoded) }).click();
  const textContent = decodeURIComponent(response.headers.get("Arbitre-Notes"));
  Object.assign(document.getElementById("shipped"), { textContent, hidden: false });
}

on("submit", "#state form", (form, event) => busy(event.submitter, () => act(form)));
on("submit", "#invitation", (form, event) => busy(event.submitter, () => follow(form.action)));
on("change", "#newer", chooseNewer);
on("submit", "#columns", (form, event) => busy(event.submitter, () => waiting(() => takeNewer(new FormData(form)))));
on("click", "#import", (link, event) => {
  event.preventDefault();
  if (document.getElementById("working").hidden) waiting(() => download(link)).catch(showProblem);
});
watch();
// A file may have been chosen before this script arrived.
chooseNewer(document.getElementById("newer"));
