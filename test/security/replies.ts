/** Calls that reach every kind of reply: searches in each mode, reads, lists, overviews and all the suggestions. */
export function everyKindOfCall({ words, paths, project }) {
  const searches = words.flatMap((query) => [
    ...['ranked', 'exact', 'regex'].map((mode) => ({ query, mode })),
    { query, path: '*.md', limit: 2 },
    { query, kind: 'code' },
  ]);
  const reads = [undefined, ':help', project, `${project}/`, ...paths].map((path) => ({ path }));
  const near = paths.flatMap((path) => [{ path: path.slice(0, -1) }, ...words.map((section) => ({ path, section }))]);
  return [...searches.map((args) => ['search_files', args]), ...[...reads, ...near].map((args) => ['read_file', args])];
}

/** The replies' texts, errors too, with the time of the build left out. */
export async function repliesTo(server, calls) {
  const texts = [];
  for (const [name, args] of calls) texts.push((await server.call(name, args)).text);
  return texts.map((text) => text.replace(/indexed \d.* UTC \(.*?\)/g, 'indexed'));
}
