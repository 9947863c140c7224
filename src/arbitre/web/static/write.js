import { busy, follow, on, parse, send, valuesOf, waiting } from "./server.js";

const rounds = document.getElementById("rounds");

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole;
  }
}

async function write(form) {
  const response = await send(location.pathname, valuesOf(form));
  rounds.replaceChildren();
  await waiting(async () => {
    document.getElementById("working").scrollIntoView({ block: "center" });
    for await (const line of lines(response)) rounds.append(parse(JSON.parse(line)));
  });
  const end = rounds.querySelector("[data-end]");
  if (!end) throw new Error("the server stopped before the end of the run");
  end.querySelector("a")?.focus({ preventScroll: true });
  end.scrollIntoView({ block: "nearest" });
}

on("submit", "#brief", (form) => busy(form.querySelector(".primary"), () => write(form)));
on("click", "#check", (button) => {
  if (button.form.reportValidity()) busy(button, () => follow(button.dataset.url, valuesOf(button.form)));
});
