import { address } from "../core/client.js";
import { h } from "../core/dom.js";

const PATH = address("liveJpeg");
/** About eight pictures a second: lively, and light on a Pi. */
const LIVELY_MS = 120;
const IDLE_MS = 1000;

/**
 * What the camera sees now, fetched one picture at a time while it is on the page. Motion JPEG
 * would freeze on iOS.
 * @param {{lively?: boolean}} [options]
 */
export function livePicture({ lively = true } = {}) {
  /** @param {HTMLImageElement} image */
  function poll(image) {
    const next = () => {
      if (!image.isConnected) return;
      if (document.hidden) setTimeout(next, IDLE_MS);
      else image.src = `${PATH}?${Date.now()}`;
    };
    image.addEventListener("load", () => {
      image.dataset.loaded = "";
      setTimeout(next, "lively" in image.dataset ? LIVELY_MS : IDLE_MS);
    });
    image.addEventListener("error", () => {
      delete image.dataset.loaded;
      setTimeout(next, IDLE_MS);
    });
    next();
  }
  return h("img.live", { key: PATH, alt: "The tray, live", "data-lively": lively, mounted: poll });
}
