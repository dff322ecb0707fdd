/** Reads JSON whose shape is not known. */

/** Undefined if the text is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined where a key is missing, or what stands before it is no object. */
export function valueAt(json: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) =>
      value && typeof value === 'object' && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    json,
  );
}
