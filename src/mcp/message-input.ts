/** Takes a client's messages within limits: the length of a line, and the depth of its JSON. */
const NEWLINE = 0x0a;

/** Stands for a line that is too long. It comes as soon as that is known, and the rest of the line is dropped unread. */
export const OVERSIZE = Symbol('oversize');

/** The lines of a stream, without a BOM, the last one even if nothing ends it. */
export async function* readMessageLines(
  input: AsyncIterable<Buffer>,
  maxBytes: number,
): AsyncGenerator<string | typeof OVERSIZE> {
  const decoder = new TextDecoder();
  let pieces: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      const wasWithin = bytes <= maxBytes;
      bytes += end - start;
      if (bytes <= maxBytes) pieces.push(chunk.subarray(start, end));
      else if (wasWithin) yield OVERSIZE;
      if (newline >= 0) {
        if (bytes <= maxBytes) yield decoder.decode(Buffer.concat(pieces));
        pieces = [];
        bytes = 0;
      }
      start = end + 1;
    }
  }
  if (bytes > 0 && bytes <= maxBytes) yield decoder.decode(Buffer.concat(pieces));
}

/** Far more than the protocol needs. Validators recurse, and would overflow the stack on a megabyte of brackets. */
const MAX_JSON_DEPTH = 64;

export const TOO_DEEP = `The message is nested past the limit of ${MAX_JSON_DEPTH} levels. Send a flatter one.`;

export function isTooDeep(value: unknown, room = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((member) => isTooDeep(member, room - 1));
}
