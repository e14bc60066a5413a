// A tap counts only for a control that its maker had time to see.

/** Longer than a double tap, and shorter than it takes to notice a new button and reach it. */
const SETTLING_MS = 400;
/** Half of the smallest control: moved this far, it is no longer what the finger was aimed at. */
const MOVED_PX = 22;
const CONTROLS = "button, a, label, input, select, summary";

let touching = matchMedia("(pointer: coarse)").matches;
/** The last tap that counted. @type {{at: number, control: Element | null, changed: boolean}} */
let previous = { at: 0, control: null, changed: false };
/** When each control last came under the finger. @type {WeakMap<Element, {at: number, timer: number}>} */
const arrivals = new WeakMap();

/**
 * On a touch screen, a control that `change` brings, uncovers or moves takes no tap for a moment,
 * whether this device, another one or the camera was the cause.
 * @param {() => void} change
 */
export function shieldNewControls(change) {
  const before = touching ? places() : null;
  change();
  if (!before) return;
  for (const [control, { x, y }] of places()) {
    const was = before.get(control);
    if (was && Math.hypot(x - was.x, y - was.y) < MOVED_PX) continue;
    control.setAttribute("data-settling", "");
    clearTimeout(arrivals.get(control)?.timer);
    const settle = () => control.removeAttribute("data-settling");
    arrivals.set(control, { at: performance.now(), timer: setTimeout(settle, SETTLING_MS) });
  }
}

/** Where each control that can be reached lies. */
function places() {
  const top = [...document.querySelectorAll("dialog")].pop() ?? document;
  const controls = [...top.querySelectorAll(CONTROLS)];
  return new Map(controls.map((control) => [control, control.getBoundingClientRect()]));
}

/** Call this when a tap asks the server for a change. */
export function noteChange() {
  previous.changed = true;
}

/**
 * The second half of a double tap or click counts only if it repeats a step within a form, such as
 * typing two sixes. The server may answer between the halves, so a button cannot tell by itself.
 */
export function ignoreDoubleTaps() {
  addEventListener("pointerdown", (event) => {
    touching = event.pointerType !== "mouse";
  });
  /** @param {MouseEvent} event */
  function guard(event) {
    // After a stall, taps are handed over long after they were made.
    const at = event.timeStamp;
    const control = /** @type {Element} */ (event.target).closest(CONTROLS);
    const arrival = control && arrivals.get(control);
    // A key makes a click too, with no count.
    const unseen = touching && event.detail > 0 && arrival && at < arrival.at + SETTLING_MS;
    // A label hands its click on to the input within it.
    const elsewhere = !previous.control?.contains(control);
    const again = touching ? !elsewhere && at - previous.at < SETTLING_MS : event.detail > 1;
    if (unseen || (again && (elsewhere || previous.changed))) {
      event.stopPropagation();
      event.preventDefault();
    } else {
      previous = { at, control, changed: false };
    }
  }
  addEventListener("click", guard, { capture: true });
}
