import { busy, on, parse, send, swap, valuesOf, waiting } from "./server.js";

const form = document.getElementById("ask");

async function show(url, body) {
  const parts = parse(await waiting(async () => (await send(url, body)).text()));
  document.getElementById("answers").prepend(parts.querySelector(".exchange"));
  swap(parts);
}

on("submit", "#ask", () =>
  busy(form.querySelector(".primary"), async () => {
    await show(location.pathname, valuesOf(form));
    form.reset();
  }),
);
on("click", "[data-example]", (example) => {
  form.question.value = example.textContent;
  form.question.focus();
});
on("click", "[data-decide]", (button) =>
  busy(button, async () => {
    await show(button.dataset.decide);
    // The new card tells the whole exchange again.
    document.querySelector(`[data-waits="${CSS.escape(button.dataset.call)}"]`)?.remove();
  }),
);
