/** Far more than the protocol needs. Validators recurse, and would overflow the stack on a megabyte of brackets. */
export const MAX_JSON_DEPTH = 64;

export function isTooDeep(value: unknown, room = MAX_JSON_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((member) => isTooDeep(member, room - 1));
}
