import { prefer, prefers } from "../core/storage.js";
import { button, chip, group } from "../parts/controls.js";
import { defineDialog } from "../parts/dialog.js";

export const openSettings = defineDialog(() => ({
  title: "Settings",
  body: group(
    "This device",
    chip("Light page", prefers("light"), (on) => prefer("light", on)),
    document.fullscreenEnabled && button("Full screen", toggleFullScreen, { icon: "expand" }),
  ),
}));

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}
