/** Naming styles, and how the names of a property and of its accessors follow from each other. */

const ACCESSOR = /^(?:[gs]et|is)(?:_(?=[a-z])|(?=[A-Z]))(.+)$|^(?:[GS]et|Is)(?=[A-Z])(.+)$/;

export function withoutStyle(name: string): string {
  return name.replace(/[-_#$]/g, '').toLowerCase();
}

/** `OrderItem` for `order_item`. */
export function pascalCase(name: string, separator = '_'): string {
  return name.replace(new RegExp(`(?:^|${separator})(.)`, 'g'), (_, letter: string) => letter.toUpperCase());
}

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
  return [...verbs.map((verb) => verb + pascalCase(bare)), ...snakes];
}
