import "./rows.js";
import { busy, complain, on, parse, send, swap, waiting } from "./server.js";

const form = document.getElementById("upload");
const options = document.getElementById("options");

async function readColumns() {
  options.hidden = true;
  if (!form.sheet.files.length) return;
  const body = new FormData();
  body.set("sheet", form.sheet.files[0]);
  const response = await send(`${form.dataset.url}/columns`, body);
  swap(parse(await response.text()));
  options.hidden = false;
}

async function start() {
  const { next, html } = await (await send(`${form.dataset.url}/start`, new FormData(form))).json();
  if (next) return location.assign(next);
  swap(parse(html));
  document.querySelector("#estimate").scrollIntoView({ block: "nearest" });
}

on("change", "[name=sheet]", () => waiting(readColumns).catch(complain));
// A file may have been chosen before this script arrived.
if (form.sheet.files.length) waiting(readColumns).catch(complain);
on("submit", "#upload", (_, event) => busy(event.submitter, () => waiting(start)));

// A price holds only for the choices that it was worked out from.
on("input", "#upload [name]:not([name=max_cost])", () => {
  const estimate = document.getElementById("estimate");
  estimate.replaceChildren();
  estimate.hidden = true;
});
