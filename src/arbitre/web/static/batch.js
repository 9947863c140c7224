import "./rows.js";
import { busy, complain, follow, on, parse, valuesOf } from "./server.js";

const REFRESH_MS = 1000;

async function refresh() {
  const fresh = parse(await (await fetch(location.href)).text()).getElementById("live");
  if (!fresh) return location.reload();
  const focus = document.activeElement.id;
  // A link that is replaced between the press and the release of a button is never clicked.
  if (!document.querySelector("#live:active")) document.getElementById("live").replaceWith(fresh);
  document.getElementById(focus)?.focus({ preventScroll: true });
  watch();
}

function watch() {
  if (document.querySelector("[data-running]")) setTimeout(() => refresh().catch(complain), REFRESH_MS);
}

on("submit", "#live form", (form, event) => busy(event.submitter, () => follow(form.action, valuesOf(form))));
watch();
