// What is typed into a form marked `data-keep` outlives a reload, a change of language and a swap, in this tab.

const UNKEPT = ["file", "hidden", "password", "submit", "button"];

const keyOf = (form) => `arbitre.typed.${form.dataset.keep}`;
const boxesOf = (form) => [...form.elements].filter((box) => box.name && !box.disabled && !UNKEPT.includes(box.type));
const isTick = (box) => box.type === "checkbox" || box.type === "radio";
const nameOf = (box) => (isTick(box) ? `${box.name}=${box.value}` : box.name);

export const typedIn = (form) => JSON.parse(sessionStorage.getItem(keyOf(form))) ?? {};

/** Boxes that are not in the form just now keep what they last held. */
export function keep(form) {
  const values = boxesOf(form).map((box) => [nameOf(box), isTick(box) ? box.checked : box.value]);
  sessionStorage.setItem(keyOf(form), JSON.stringify({ ...typedIn(form), ...Object.fromEntries(values) }));
}

export function forget(form) {
  sessionStorage.removeItem(keyOf(form));
}

export function restore() {
  for (const form of document.querySelectorAll("form[data-keep]")) {
    const typed = typedIn(form);
    for (const box of boxesOf(form).filter((one) => nameOf(one) in typed)) {
      const value = typed[nameOf(box)];
      if (isTick(box)) box.checked = value;
      else if (!box.options || [...box.options].some((option) => option.value === value)) box.value = value;
      if (value && box.closest("details")) box.closest("details").open = true;
    }
  }
}

document.addEventListener("input", ({ target }) => target.form?.dataset.keep && keep(target.form));
restore();
