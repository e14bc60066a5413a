import { h } from "../core/dom.js";

/** Strokes on a 24-unit grid. */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7z",
  chart: "M4 20h16M7 16v-5M12 16V5M17 16V9",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  crown: "M4 18L3 7l5.5 4L12 4l3.5 7L21 7l-1 11zM5 21h14",
  cup: "M6 20L8 4h8l2 16zM3.5 20h17M7.6 8h8.8",
  die: "M7 4h10a3 3 0 013 3v10a3 3 0 01-3 3H7a3 3 0 01-3-3V7a3 3 0 013-3zM8.5 8.5h.01M12 12h.01M15.5 15.5h.01",
  down: "M7 10l5 5 5-5",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  drop: "M12 3c3.5 4.5 6.5 8 6.5 11.5a6.5 6.5 0 01-13 0C5.5 11 8.5 7.5 12 3z",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  expand: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  folder: "M3 6h6l2 2.5h10V19H3z",
  group:
    "M9 5a3.5 3.5 0 100 7 3.5 3.5 0 000-7zM2.5 20a6.5 6 0 0113 0M16 5.3a3.5 3.5 0 010 6.4M18 14.6a6.5 6 0 013.5 5.4",
  info: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v5M12 8h.01",
  keys: "M3 6h18v12H3zM7 10h.01M11 10h.01M15 10h.01M17.5 10h.01M8 14h8",
  leaf: "M5 19C4 10 9 5 20 4c0 10-4 16-12 14M4 21c2-5 6-9 11-12",
  list: "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01",
  menu: "M4 7h16M4 12h16M4 17h16",
  minus: "M5 12h14",
  plus: "M12 5v14M5 12h14",
  power: "M12 3v9M7 6.5a7.5 7.5 0 1010 0",
  qr: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM18 18h2v2h-2zM20 14h.01M14 20h.01",
  repeat: "M19 12a7 7 0 11-2.5-5.4L19 9M19 4v5h-5",
  screen: "M3 5h18v11H3zM12 16v4M8 20h8",
  sheet: "M6 3h9l4 4v14H6zM9.5 12h6M9.5 16h6M9.5 8h2",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
  sound: "M4 10v4h4l5 4V6l-5 4zM16.5 9a4.5 4.5 0 010 6M19 6.5a8 8 0 010 11",
  star: "M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9z",
  sun: "M12 8a4 4 0 100 8 4 4 0 000-8zM12 3v1.5M12 19.5V21M3 12h1.5M19.5 12H21M5.6 5.6l1.1 1.1M17.3 17.3l1.1 1.1M5.6 18.4l1.1-1.1M17.3 6.7l1.1-1.1",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  up: "M7 14l5-5 5 5",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3h.01",
  wifi: "M3 9.5a13 13 0 0118 0M6 13a8.5 8.5 0 0112 0M9 16.3a4.2 4.2 0 016 0M12 19.5h.01",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return h(
    "svg.icon",
    { class: `icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );
}
