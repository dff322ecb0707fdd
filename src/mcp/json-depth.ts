/** Far more than the protocol needs. Validators recurse, and would overflow the stack on a megabyte of brackets. */
const MAX_JSON_DEPTH = 64;

export const TOO_DEEP = `The message is nested past the limit of ${MAX_JSON_DEPTH} levels. Send a flatter one.`;

export function isTooDeep(value: unknown, room = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((member) => isTooDeep(member, room - 1));
}
