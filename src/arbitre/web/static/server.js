// Talking to the server. It sends HTML that its templates have escaped; no text is turned into HTML here.

const toast = document.getElementById("problem");
toast.querySelector("button").addEventListener("click", hideProblem);

// The token is asked for in place, so that what is on the screen stays there, a chosen file included.
const tokenForm = toast.querySelector("form");
on("submit", "#problem form", (_, event) =>
  busy(event.submitter, async () => {
    const response = await fetch(tokenForm.action, { method: "POST", body: new FormData(tokenForm), redirect: "manual" });
    tokenForm.reset();
    if (response.type !== "opaqueredirect") throw new Refusal(tokenForm.dataset.wrong);
    toast.hidden = tokenForm.hidden = true;
    document.dispatchEvent(new CustomEvent("server:entered"));
  }),
);

export function showProblem(error) {
  toast.querySelector("span").textContent = error instanceof Refusal ? error.message : document.body.dataset.offline;
  toast.hidden = false;
}

export function hideProblem() {
  toast.hidden = true;
}

export class Refusal extends Error {}

export async function send(url, body = {}) {
  // An act names its text, since a newer version of a sheet may put another item in the same row.
  const shown = document.querySelector("[data-shown]")?.dataset.shown ?? "";
  const json = { headers: { "Content-Type": "application/json", "Arbitre-Shown": shown }, body: JSON.stringify(body) };
  const response = await fetch(url, { method: "POST", ...(body instanceof FormData ? { body } : json) });
  if (tokenForm) tokenForm.hidden = response.status !== 401;
  // A server that has asked for a token only since this page was drawn gives its form after a reload.
  if (response.status === 401) throw new Refusal(tokenForm?.dataset.gone ?? document.body.dataset.signedOut);
  if (!response.ok) throw new Refusal((await response.json()).detail);
  hideProblem();
  return response;
}

export async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Refusal((await response.json()).detail);
  return response;
}

/** Send, then go where the server says. */
export async function follow(url, body) {
  location.assign((await (await send(url, body)).json()).next);
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Put each element in the place of the one that has its id. One that is unchanged stays, and keeps a click under way. */
export function swap(elements) {
  for (const element of [...elements.children]) {
    const old = document.getElementById(element.id);
    if (old && !old.isEqualNode(element)) old.replaceWith(element);
  }
}

export function valuesOf(form) {
  return Object.fromEntries(new FormData(form));
}

/** Run `work` with the button off, so that a double click is not paid for twice, and show what goes wrong. */
export async function busy(button, work) {
  button.disabled = true;
  try {
    await work();
  } catch (error) {
    showProblem(error);
  } finally {
    button.disabled = false;
  }
}

/** Listen on the document, so that swapped elements need no listeners of their own. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (!element) return;
    if (type === "submit") event.preventDefault();
    handle(element, event);
  });
}

/** Show the page's `#working` line for as long as `work` takes. */
export async function waiting(work) {
  const working = document.getElementById("working");
  working.hidden = false;
  try {
    return await work();
  } finally {
    working.hidden = true;
  }
}
