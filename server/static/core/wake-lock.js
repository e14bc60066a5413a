/** @type {WakeLockSentinel | null} */
let held = null;

export const isKeptAwake = () => held !== null && !held.released;

export async function askToStayAwake() {
  if (isKeptAwake() || document.hidden) return;
  held = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? held;
}

/** Keeps the screen on while the page is in front. Browsers allow that only over https. */
export function keepAwake() {
  document.addEventListener("visibilitychange", askToStayAwake);
  // Safari may grant it only within a tap.
  addEventListener("click", askToStayAwake);
  askToStayAwake();
}
