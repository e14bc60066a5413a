// The browser's Back closes the dialog on top. Each open dialog has a step in the tab's history.

import { closeDialog, store } from "./store.js";

/** Steps outlive dialogs that were closed by a tap, and are used again. */
const stepNow = () => Number(history.state);
let step = stepNow();

/** Call this after each drawing. */
export function addStepsForDialogs() {
  while (step < store.dialogs.length) history.pushState(++step, "");
}

export function closeDialogsOnBack() {
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => {
    const wentBack = stepNow() < step;
    step = stepNow();
    if (wentBack && store.dialogs.length > 0) closeDialog();
    // With nothing to close, Back leaves the page, past any steps that are left over.
    else if (wentBack) history.go(-step - 1);
  });
}
