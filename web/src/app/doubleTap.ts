const WITHIN_MS = 400;
const WITHIN_PX = 30;

/**
 * Lets the second half of a double tap do nothing, even if another button is under it by then.
 *
 * Buttons that are meant to be pressed in quick succession stand within a `data-repeats`.
 */
export function ignoreDoubleTaps() {
  let first: { click: MouseEvent; control: Element } | undefined;

  function isSecond(event: MouseEvent) {
    if (!first || event.timeStamp - first.click.timeStamp >= WITHIN_MS) return false;
    const distance = Math.hypot(
      event.clientX - first.click.clientX,
      event.clientY - first.click.clientY,
    );
    // A click that a key made has a `detail` of 0, and no place.
    return (
      first.control.contains(event.target as Node) || (event.detail > 0 && distance < WITHIN_PX)
    );
  }

  function onClick(click: MouseEvent) {
    if (isSecond(click)) {
      click.preventDefault();
      return click.stopPropagation();
    }
    const control = (click.target as Element).closest("button, a");
    first = control && !control.closest("[data-repeats]") ? { click, control } : undefined;
  }

  addEventListener("click", onClick, true);
  addEventListener("mousedown", (press) => isSecond(press) && press.preventDefault(), true);
  addEventListener("input", () => (first = undefined), true);
}

/** Lets a key that is held down press nothing more, wherever the focus has gone since. */
export function ignoreHeldKeys() {
  function onKey(event: KeyboardEvent) {
    const presses =
      event.key === "Enter"
        ? !(event.target instanceof HTMLTextAreaElement)
        : event.key === " " && event.target instanceof HTMLButtonElement;
    if (!event.repeat || !presses) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("keydown", onKey, true);
}
