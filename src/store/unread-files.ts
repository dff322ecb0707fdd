/** Tells the skipped files that the rules admit, and that could only not be read, from those that the rules hold back. */

/** Reasons of format and size. A source gives one only after every rule that holds a file back has let it pass. */
const UNREAD_REASONS = [
  'too large',
  'binary',
  'encoding',
  'LFS pointer',
  'encrypted',
  'corrupt',
  'scanned',
  'old-format',
  'too-costly',
];

/** A reply may name such a file, and no other that was skipped. */
export function isUnread({ reason }: { reason: string }): boolean {
  return UNREAD_REASONS.includes(reason);
}
