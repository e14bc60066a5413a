import { prefer, prefers } from "../core/storage.js";
import { openDialog } from "../core/store.js";
import { button, chip, group } from "../parts/controls.js";

export function openSettings() {
  openDialog(() => ({
    title: "Settings",
    body: [
      group(
        "This device",
        chip("Light page", prefers("light"), (on) => {
          prefer("light", on);
          applyTheme();
        }),
        document.fullscreenEnabled && button("Full screen", toggleFullScreen, { icon: "expand" }),
      ),
    ],
  }));
}

export function applyTheme() {
  document.documentElement.dataset.theme = prefers("light") ? "light" : "dark";
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}
