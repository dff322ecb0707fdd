/** The limits on a section's name and on the text that patterns examine, which every outline reader shares. */

export const MAX_NAME_LENGTH = 120;

/** How much of a line any pattern sees, which bounds the cost of backtracking. */
export const MAX_EXAMINED = 400;

/** It never ends in half a surrogate pair. */
export function clipName(name: string): string {
  return name.length <= MAX_NAME_LENGTH ? name : name.slice(0, MAX_NAME_LENGTH).replace(/[\ud800-\udbff]$/, '');
}

/** One line, with single spaces, that is short enough for a name. */
export function tidyName(raw: string): string {
  return clipName(raw.replace(/[^\S\u3000]+/g, ' ').trim()).trimEnd();
}
