/** The limits on a section's name and on the text that patterns examine, which every outline reader shares. */

export const MAX_NAME_LENGTH = 120;

/** How much of a line any pattern sees, which bounds the cost of backtracking. */
export const MAX_EXAMINED = 400;

/** One line of at most MAX_NAME_LENGTH characters, never ending in half a surrogate pair. */
export function tidyName(raw: string): string {
  const name = raw.replace(/[^\S\u3000]+/g, ' ').trim();
  if (name.length <= MAX_NAME_LENGTH) return name;
  return name
    .slice(0, MAX_NAME_LENGTH)
    .replace(/[\ud800-\udbff]$/, '')
    .trimEnd();
}
