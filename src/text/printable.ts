/** Replaces control characters, so that text from a file can neither forge a line of a reply nor drive a terminal. */

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS_IN_TEXT = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\x00-\x1f\x7f-\x9f\u2028\u2029]/g;

const CONTROL_PICTURES = 0x2400;

function picture(control: string): string {
  const code = control.charCodeAt(0);
  return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : '\uFFFD';
}

export function hasControls(name: string): boolean {
  return name.search(CONTROLS) >= 0;
}

/** One line that can neither break in two nor drive a terminal. */
export function printableLine(line: string): string {
  return line.replace(CONTROLS, picture);
}

/** Text as it is stored and served: every line ends with LF, and no control character but the tab is left. */
export function printableText(text: string): string {
  // A lone CR ends a line only in a file with no LF, so that line numbers agree with git's and ripgrep's.
  const lines = text.includes('\n') ? text.replaceAll('\r\n', '\n') : text.replaceAll('\r', '\n');
  const printable = lines.replace(CONTROLS_IN_TEXT, picture);
  return printable === '' || printable.endsWith('\n') ? printable : `${printable}\n`;
}
