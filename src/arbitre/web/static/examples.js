// An example or an earlier brief fills the form. What had been typed there is set aside, and can be brought back.

import { on, valuesOf } from "./server.js";
import { restore } from "./typed.js";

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

form.addEventListener("input", () => sessionStorage.setItem(TOUCHED, "1"));

// The form's own typing goes to the end of the queue, so that each brief comes round in turn.
on("click", "#aside button", () => {
  const [values, ...older] = aside();
  setAside([...older, ...typed()]);
  for (const box of form.querySelectorAll("[name]")) {
    if (box.type === "checkbox") box.checked = box.name in values;
    else box.value = values[box.name] ?? "";
  }
  changed();
  restore();
  form.querySelector(".chips [aria-current]")?.removeAttribute("aria-current");
  form.facts.focus();
});

const isFilled = /[?&](example|like)=/.test(location.search);
setAside([...(isFilled ? typed() : []), ...aside()]);
if (isFilled) {
  form.reset();
  changed();
  sessionStorage.removeItem(TOUCHED);
  history.replaceState(null, "", location.pathname);
}
