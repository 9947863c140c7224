import { busy, on, send, valuesOf } from "./server.js";
import { forget } from "./typed.js";

async function submit(form) {
  const { next } = await (await send(form.action, valuesOf(form))).json();
  forget(form);
  location.assign(next);
}

on("submit", "main form", (form, event) => busy(event.submitter, () => submit(form)));
