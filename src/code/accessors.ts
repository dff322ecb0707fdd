/** How the names of a property and of its accessors follow from each other. */

const ACCESSOR = /^(?:[gs]et|is)(?:_(?=[a-z])|(?=[A-Z]))(.+)$|^(?:[GS]et|Is)(?=[A-Z])(.+)$/;

/** The names that an accessor's field may have: `locked` and `isLocked` for `setLocked`. Undefined for any other name. */
export function propertyOf(accessor: string): string[] | undefined {
  const [, lower, upper] = ACCESSOR.exec(accessor) ?? [];
  const name = lower ?? upper;
  return name ? [...new Set([name[0].toLowerCase() + name.slice(1), name, `is${name}`])] : undefined;
}

/** The getters and the setter of a property, as Java spells them, or also as Go and Python do. */
export function accessorsOf(property: string, inEveryStyle = false): string[] {
  const bare = property.replace(/^[_#]+(?=.)/, '');
  const verbs = inEveryStyle ? ['get', 'is', 'set', 'Get', 'Is', 'Set'] : ['get', 'is', 'set'];
  const snakes = inEveryStyle ? [`get_${bare}`, `is_${bare}`, `set_${bare}`] : [];
  const camel = bare.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
  return [...verbs.map((verb) => verb + camel), ...snakes];
}
