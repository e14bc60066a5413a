// Where the labels go in the tray's picture, so that none covers a die or another label.

/** Left, top, right and bottom. @typedef {readonly number[]} Box */

/** With more dice than this, labels would only be noise. */
const MOST_LABELS = 12;
/** The largest that the style sheet makes their type, as a share of the view's width. */
const TYPE_SIZE = 0.044;
/** These are in units of the type's size. */
const LETTER = 0.68;
const PADDING = 0.6;
const LINE = 1.3;
const GAP = 0.3;

/**
 * For each die, the side of it that has room for its label, if any has.
 * @param {{box: Box, text?: string}[]} dice @param {[number, number]} size Of the picture.
 */
export function labelSides(dice, [width, height]) {
  if (dice.length > MOST_LABELS) return [];
  // The view is 4 by 3, and a tall picture does not fill its width.
  const unit = TYPE_SIZE * Math.max(width, (height * 4) / 3);
  const taken = dice.map(({ box }) => box);
  const isFree = (/** @type {Box} */ [left, top, right, bottom]) =>
    Math.min(left, top, width - right, height - bottom) >= 0 &&
    taken.every((box) => left >= box[2] || right <= box[0] || top >= box[3] || bottom <= box[1]);
  return dice.map(({ box, text }) => {
    if (!text) return undefined;
    const places = placesBeside(box, (LETTER * text.length + PADDING) * unit, unit);
    const [side, place] = Object.entries(places).find(([, place]) => isFree(place)) ?? [];
    if (place) taken.push(place);
    return side;
  });
}

/** @param {Box} box @param {number} wide @param {number} unit */
function placesBeside([left, top, right, bottom], wide, unit) {
  const [high, gap] = [LINE * unit, GAP * unit];
  const [x, y] = [(left + right - wide) / 2, (top + bottom - high) / 2];
  const at = (/** @type {number} */ x, /** @type {number} */ y) => [x, y, x + wide, y + high];
  return {
    above: at(x, top - gap - high),
    below: at(x, bottom + gap),
    after: at(right + gap, y),
    before: at(left - gap - wide, y),
  };
}
