/** Reads replies by the grammar of docs/tools.md, as a client's script would. */

export function parseSearch(text) {
  const hits = [];
  const remarks = [];
  for (const line of text.split('\n')) {
    const excerpt = /^(\d+)([:-]) (.*)$/.exec(line);
    const header = /^(.+?):(\d+)-(\d+)(?: {2}(.*))?$/.exec(line);
    if (excerpt)
      hits
        .at(-1)
        .lines.push({ number: Number(excerpt[1]), text: excerpt[3], ...(excerpt[2] === '-' && { context: true }) });
    else if (/^\[.*\]$/.test(line)) remarks.push(line);
    else
      hits.push({
        path: header[1],
        first: Number(header[2]),
        last: Number(header[3]),
        title: header[4] ?? '',
        lines: [],
      });
  }
  return { hits, remarks, more: moreOf(remarks) };
}

export function parseRead(text) {
  const [header, ...rest] = text.split('\n');
  const [, path, first, last, total, title = ''] = /^(.+?):(\d+)-(\d+) of (\d+)(?: {2}(.*))?$/.exec(header);
  const lines = rest.splice(0, last - first + 1);
  return {
    path,
    first: Number(first),
    last: Number(last),
    total: Number(total),
    title,
    lines,
    remarks: rest,
    more: moreOf(rest),
  };
}

function moreOf(remarks) {
  const more = remarks.find((remark) => remark.startsWith('[more: '));
  return more && Object.fromEntries([...more.matchAll(/(\w+)=(\d+)/g)].map(([, name, value]) => [name, Number(value)]));
}

export function pathsOf(text) {
  return parseSearch(text).hits.map(({ path }) => path);
}

/** Each line of a search's reply, as `path:number`. */
export function placesIn(text) {
  return parseSearch(text.trim()).hits.flatMap(({ path, lines }) => lines.map(({ number }) => `${path}:${number}`));
}

/** Follows `[more: …]` to the end of a search. */
export async function searchPages(server, query, args = {}) {
  const pages = [];
  for (let more = {}; more; more = pages.at(-1).more) {
    const text = await server.search(query, { ...args, ...more });
    pages.push({ ...parseSearch(text), text });
  }
  return pages;
}

/** Follows `[more: …]` to the end of a read, and joins the pages. */
export async function readWhole(server, path, args = {}) {
  const replies = [];
  let text = '';
  for (let more = args; more; ) {
    replies.push(await server.read(path, more));
    const page = parseRead(replies.at(-1));
    more = page.more;
    text += page.lines.join('\n') + (more?.start_column ? '' : '\n');
  }
  return { text, replies };
}

/** Follows `[more: …]` to the end of a search with `files_only`. */
export async function listedFiles(server, query, args = {}) {
  const files = [];
  for (let more = {}; more; ) {
    const lines = (await server.search(query, { ...args, ...more, files_only: true })).split('\n');
    files.push(...lines.filter((line) => !line.startsWith('[')));
    more = moreOf(lines);
  }
  return files;
}

/** What `files_only` should print for these lines. */
export function countsByFile(lines) {
  const counts = new Map();
  for (const { path } of lines) counts.set(path, (counts.get(path) ?? 0) + 1);
  return [...counts].map(([path, count]) => `${path}  ${count}`);
}
