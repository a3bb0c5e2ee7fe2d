// @ts-check
// The second tap of a double tap lands on whatever the first has put there: the next batch, or the
// button that undoes it. So it is dropped before any handler sees it.

const DOUBLE_TAP_MILLIS = 500;
const SAME_SPOT_PIXELS = 24;

/** @type {{ at: number, x: number, y: number, key: string, hasActed: boolean } | undefined} */
let last;

/**
 * @param {MouseEvent | KeyboardEvent} event
 * @returns {void}
 */
function press(event) {
  const isKey = event instanceof KeyboardEvent;
  const [x, y] = isKey ? [0, 0] : [event.clientX, event.clientY];
  const key = isKey ? event.key : `button ${event.button}`;
  if (
    last?.hasActed &&
    last.key === key &&
    event.timeStamp - last.at < DOUBLE_TAP_MILLIS &&
    Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PIXELS
  ) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    last = { at: event.timeStamp, x, y, key, hasActed: false };
  }
}

// The board is worked by a clicker, and has no buttons.
if (document.querySelector("script[data-bundle=board]")) {
  addEventListener("mousedown", press, true);
  addEventListener("keydown", press, true);
} else {
  addEventListener("click", press, true);
}
addEventListener("figurines:acted", () => {
  if (last) last.hasActed = true;
});
// Whoever has typed something in between means it.
addEventListener("input", ({ target }) => {
  if (!(target instanceof Element && target.matches("[type=checkbox], [type=radio]"))) {
    last = undefined;
  }
});
