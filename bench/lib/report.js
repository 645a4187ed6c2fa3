// Prints results as Markdown tables, a row at a time.

/** @param {number} value */
function threeDigits(value) {
  return Number(value.toPrecision(3)).toLocaleString('en');
}

/** @param {number} microseconds */
export function duration(microseconds) {
  return microseconds < 1000
    ? `${threeDigits(microseconds)} µs`
    : `${threeDigits(microseconds / 1000)} ms`;
}

/** @param {number} bytes */
export function megabytes(bytes) {
  return `${threeDigits(bytes / 1e6)} MB`;
}

/**
 * @param {number} value
 * @param {{ least?: number, most?: number }} [target]
 */
export function ratio(value, { least, most } = {}) {
  const text = `${threeDigits(value)}×`;
  if (least === undefined && most === undefined) return text;
  const met = value >= (least ?? 0) && value <= (most ?? Infinity);
  const goal = least === undefined ? `at most ${most}×` : `${least}×`;
  return `**${text}** (target ${goal}${met ? '' : ', MISSED'})`;
}

/**
 * @param {number} share
 * @param {number} [most] The target.
 */
export function percent(share, most) {
  const text = `${(100 * share).toFixed(2)}%`;
  if (most === undefined) return text;
  return `**${text}** (target at most ${100 * most}%${share <= most ? '' : ', MISSED'})`;
}

/** @param {...string} cells */
export function row(...cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

/**
 * @param {string} title
 * @param {string[]} columns
 */
export function table(title, columns) {
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

/**
 * @param {number} value
 * @param {number} [most]
 */
export function bounded(value, most) {
  if (most === undefined) return threeDigits(value);
  return `**${threeDigits(value)}** (target at most ${most}${value <= most ? '' : ', MISSED'})`;
}
