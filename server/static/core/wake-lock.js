/** @type {WakeLockSentinel | null} */
let held = null;

export const isKeptAwake = () => held !== null && !held.released;

/** Keeps the screen on while the page is in front. Browsers allow that only over https. */
export function keepAwake() {
  async function ask() {
    if (isKeptAwake() || document.hidden) return;
    held = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? held;
  }
  document.addEventListener("visibilitychange", ask);
  // Safari may grant it only within a tap.
  addEventListener("click", ask);
  ask();
}
