// An example, a template or an earlier brief fills the form. What had been typed there is set aside, and can be brought back.

import { busy, on, send, valuesOf } from "./server.js";
import { forget, restore } from "./typed.js";

const form = document.getElementById("brief");
const notice = document.getElementById("aside");
const [ASIDE, TOUCHED] = ["arbitre.aside", "arbitre.touched"];
const aside = () => JSON.parse(sessionStorage.getItem(ASIDE)) ?? [];
const changed = () => form.facts.dispatchEvent(new Event("input", { bubbles: true }));

/** Return the form's values as a list of one, or of none if nobody typed them. */
function typed() {
  const values = valuesOf(form);
  return sessionStorage.getItem(TOUCHED) && Object.values(values).some(Boolean) ? [values] : [];
}

function setAside(briefs) {
  sessionStorage.setItem(ASIDE, JSON.stringify(briefs));
  notice.hidden = !briefs.length;
}

form.addEventListener("input", ({ target }) => target.form === form && sessionStorage.setItem(TOUCHED, "1"));

on("submit", "#template", (saving, event) => busy(event.submitter, async () => {
  const { facts, facts_are_data, text, ...asked } = valuesOf(form);
  const response = await send(saving.dataset.url, { ...asked, ...valuesOf(saving) });
  document.getElementById("saved").textContent = (await response.json()).said;
  saving.reset();
  forget(saving);
}));

// The form's own typing goes to the end of the queue, so that each brief comes round in turn.
on("click", "#aside button", () => {
  const [values, ...older] = aside();
  setAside([...older, ...typed()]);
  for (const box of form.querySelectorAll("[name]:not([form])")) {
    if (box.type === "checkbox") box.checked = box.name in values;
    else box.value = values[box.name] ?? "";
  }
  changed();
  restore();
  form.querySelector(".chips [aria-current]")?.removeAttribute("aria-current");
  form.facts.focus();
});

const source = /[?&](example|like|template)=/.exec(location.search)?.[1];
const own = source ? typed() : [];
setAside([...own, ...aside()]);
if (source) {
  form.reset();
  // A template says what is asked of a text, and the person's facts and text stay.
  const stays = source === "template" && own[0];
  if (stays) {
    form.facts.value = stays.facts.includes(form.facts.value) ? stays.facts : `${stays.facts}\n${form.facts.value}`.trim();
    [form.text.value, form.facts_are_data.checked] = [stays.text, "facts_are_data" in stays];
  }
  changed();
  if (!stays) sessionStorage.removeItem(TOUCHED);
  history.replaceState(null, "", location.pathname);
}
