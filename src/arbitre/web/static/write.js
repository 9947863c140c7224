import { busy, follow, on, parse, valuesOf } from "./server.js";
import { resume, watch } from "./stream.js";
import { forget } from "./typed.js";

const form = document.getElementById("brief");
const rounds = document.getElementById("rounds");
const button = form.querySelector(".primary");

/** Show the rounds that `watching` gives, then its outcome, or the text itself if there is no more to say. */
async function run(watching) {
  const sent = JSON.stringify(valuesOf(form));
  let isFirst = true;
  const wasRun = await watching((html) => {
    if (isFirst) rounds.replaceChildren();
    isFirst = false;
    rounds.append(parse(html));
  });
  if (wasRun === false) return;
  const end = rounds.querySelector("[data-end]");
  if (!end) throw new Error("the server stopped before the end of the run");
  end.querySelector("a")?.focus({ preventScroll: true });
  end.scrollIntoView({ block: "nearest" });
  const next = end.querySelector("[data-next]");
  if (!next || JSON.stringify(valuesOf(form)) !== sent) return;
  // A text's own brief is now stored with it. A new brief stays in its form, for whoever comes back to it.
  if (!form.text) forget(form);
  next.click();
}

on("submit", "#brief", () => {
  rounds.replaceChildren();
  // A job whose connection was lost is found again, and not paid for twice.
  busy(button, () => run(async (show) => (await resume(show)) || watch(location.pathname, valuesOf(form), show)));
});
busy(button, () => run(resume));

on("click", "#check", (check) => {
  if (form.reportValidity()) busy(check, () => follow(check.dataset.url, valuesOf(form)));
});

// The main button says what it will do with a pasted text.
function label() {
  const words = button.querySelector("[data-pasted]");
  if (words) words.textContent = words.dataset[form.text.value.trim() ? "pasted" : "plain"];
}
form.addEventListener("input", label);
label();
