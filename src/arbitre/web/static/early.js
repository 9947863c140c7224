// The page shows before its modules have come. Keys pressed meanwhile are played again once they have.

{
  const pressed = [];
  const note = (event) => event.defaultPrevented || event.target.matches("input, textarea, select") || pressed.push(event);
  addEventListener("keydown", note);
  addEventListener("DOMContentLoaded", () => {
    removeEventListener("keydown", note);
    for (const event of pressed) document.body.dispatchEvent(new KeyboardEvent("keydown", event));
  });
}
