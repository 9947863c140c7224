import { busy, follow, on, parse, valuesOf } from "./server.js";
import { resume, watch } from "./stream.js";

const rounds = document.getElementById("rounds");
const show = (html) => rounds.append(parse(html));

on("submit", "#brief", (form) => busy(form.querySelector(".primary"), async () => {
  rounds.replaceChildren();
  await watch(location.pathname, valuesOf(form), show);
}));
busy(document.querySelector("#brief .primary"), () => resume(show));
on("click", "#check", (button) => {
  if (button.form.reportValidity()) busy(button, () => follow(button.dataset.url, valuesOf(button.form)));
});
