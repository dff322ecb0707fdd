/** Android's view bindings, which a build generates: each has a field for every view of its layout that has an id. */
import type { FileFacts } from '../facts/facts.ts';
import { type FileFinder, nearest } from '../file-finder.ts';
import { withoutStyle } from '../naming.ts';

const VIEW_WITH_ID = /<([\w.]+)\s[^<>]*?\bandroid:id="@\+?id\/(\w+)"/g;

export const isBinding = (type: string): boolean => /^[A-Z]\w*Binding$/.test(type);

/** The class of a binding's field, as the layout writes it. Undefined unless all variants of the layout agree. */
export function viewClass(finder: FileFinder, from: FileFacts, binding: string, field: string): string | undefined {
  const name = binding.replace(/Binding$/, '').replace(/\B(?=[A-Z])/g, '_');
  const layouts = finder
    .named(`${name.toLowerCase()}.xml`)
    .filter(({ path }) => /\/layout(-[^/]+)?\/[^/]+$/.test(path));
  const tags = new Set<string>();
  for (const { id } of nearest(from, layouts)) {
    const text = finder.index.text(id).replace(/<!--[\s\S]*?(?:-->|$)/g, '');
    for (const [, tag, view] of text.matchAll(VIEW_WITH_ID))
      if (withoutStyle(view) === withoutStyle(field)) tags.add(tag);
  }
  const [tag] = tags;
  // A tag in lower case, such as `include`, names no class.
  return tags.size === 1 && /(^|\.)[A-Z]\w*$/.test(tag) ? tag : undefined;
}
