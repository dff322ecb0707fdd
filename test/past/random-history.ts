/** Makes a seeded history in which all that must stay private, in a name, a text or a message, has the word `hush`. */
import fc from 'fast-check';
import { importHistory } from '../versions/support.ts';

export const HIDDEN = /hush/i;
export const RULES = { history: 'all', exclude: ['private/**'], mask: ['hushcode-\\w+'] };

/** Commits that only these refs lead to are out of reach. The last ref is deleted. */
const OUT_OF_REACH = ['refs/heads/wip', 'refs/remotes/fork/wip', 'refs/stash', 'refs/notes/wip', 'refs/heads/gone'];

/**
 * Makes the repository `p`. `hiddenTexts` and `hiddenPaths` are what was planted, `commits` the ids in reach, and
 * `outOfReach` the others.
 */
export function makeRandomHistory(box, seed, steps) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 100 * steps });
  const below = (count) => numbers.pop() % count;
  const pick = (items) => items[below(items.length)];
  const [commits, hiddenTexts, hiddenPaths] = [[], [], []];
  const remember = (list, item) => list[list.push(item) - 1];
  const serial = () => `${numbers.pop().toString(36)}Zq7${numbers.pop().toString(36)}`;
  const hiddenWord = () => remember(hiddenTexts, `hush${serial()}`);
  const secretLine = () =>
    pick([
      () => `password = "${hiddenWord()}"`,
      () => `url = "postgres://app:${hiddenWord()}@db/app"`,
      () => `code = ${remember(hiddenTexts, `hushcode-${serial()}`)}`,
    ])();
  const openLine = () => `def open_${serial()}(): pass`;
  const lines = (count, make) => Array.from({ length: count }, make);
  const openPath = () => `${pick(['src', 'lib/deep', '文書'])}/open${serial()}.py`;
  const privatePath = () =>
    remember(hiddenPaths, pick(['private/hush#.py', 'src/hush#/.env', 'lib/hush#/id_rsa']).replace('#', serial()));

  /** The files of `main`. An `open` one is served, and a `doomed` one is moved to a private name in the end. */
  const files = [];
  const content = (file) => `${file.lines.join('\n')}\n`;
  const add = (kind, path, made) => ({ [path]: content(remember(files, { kind, path, lines: made })) });
  const some = (kind) => pick(files.filter((file) => file.kind === kind));
  const edit = (file, line) => {
    file.lines.splice(below(file.lines.length), below(2), line);
    return { [file.path]: content(file) };
  };
  const move = (file, kind, path) => {
    const from = file.path;
    Object.assign(file, { kind, path });
    return { [from]: null, [path]: content(file) };
  };
  const addOpen = () => add('open', openPath(), [...lines(8, openLine), secretLine()]);
  const addPrivate = () => add('private', privatePath(), lines(8, hiddenWord));
  const addDoomed = () => add('doomed', remember(hiddenPaths, `src/hush${serial()}.py`), lines(8, hiddenWord));
  const openChanges = [
    addOpen,
    () => edit(some('open'), openLine()),
    () => edit(some('open'), secretLine()),
    () => move(some('open'), 'open', openPath()),
    () => move(some('released') ?? some('open'), 'open', openPath()),
    // A private file is cleaned as it is given a public name, and git still takes that for a rename.
    () => {
      const file = some('draft');
      if (!file) return addOpen();
      file.lines = file.lines.filter((line) => !HIDDEN.test(line));
      return move(file, 'released', openPath());
    },
  ];
  const hiddenChanges = [
    addPrivate,
    addDoomed,
    () => add('draft', privatePath(), [hiddenWord(), ...lines(8, openLine)]),
    () => edit(some('private'), hiddenWord()),
    () => (some('doomed') ? edit(some('doomed'), hiddenWord()) : addDoomed()),
    () => (some('doomed') ? move(some('doomed'), 'private', privatePath()) : addDoomed()),
  ];

  let tip;
  const commit = (facts) => commits.push({ from: tip, ...facts }) - 1;
  const openMessage = () => `Change ${serial()}\n\n${secretLine()}\nSigned-off-by: Aki <${hiddenWord()}@corp.example>`;
  const ignored = remember(hiddenPaths, 'local/hush.py');
  const draft = add('draft', privatePath(), [hiddenWord(), ...lines(8, openLine)]);
  tip = commit({ files: { ...addOpen(), ...addPrivate(), ...addDoomed(), ...draft, [ignored]: `${hiddenWord()}\n` } });
  for (let step = 0; step < steps; step++) {
    const isOpen = below(4) > 0;
    const changed = { ...(isOpen && pick(openChanges)()), ...((!isOpen || below(2)) && pick(hiddenChanges)()) };
    const message = isOpen ? openMessage() : hiddenWord();
    const shape = below(5);
    if (shape === 0) {
      const merge = commit({ branch: `topic${step}`, files: changed, message });
      tip = commit({ merge, files: changed, message: isOpen ? 'Merge' : hiddenWord() });
    } else tip = commit({ files: changed, message, tag: shape === 1 ? `v1.${step}` : undefined });
  }
  const aside = () => ({ [openPath()]: `${openLine()}\n${secretLine()}\n`, [privatePath()]: `${hiddenWord()}\n` });
  commit({ branch: 'release', files: aside(), message: openMessage(), tag: 'v1.0-patch' });
  const doomed = files.filter(({ kind }) => kind === 'doomed').map((file) => move(file, 'private', privatePath()));
  tip = commit({ files: Object.assign({ '.gitignore': 'local/\n', [ignored]: null }, ...doomed), message: 'Tidy' });
  for (const at of OUT_OF_REACH.keys()) {
    const changed = { [some('open').path]: `${hiddenWord()}\n`, [`src/hush${at}.py`]: 'open\n' };
    commit({ branch: `hush${at}`, files: changed, message: hiddenWord() });
  }

  importHistory(box, 'p', commits);
  const git = (...args) => box.git('p', ...args).trim();
  const outOfReach = OUT_OF_REACH.map((ref, at) => {
    const id = git('rev-parse', `hush${at}`);
    git('update-ref', ref, id);
    git('branch', '-D', `hush${at}`);
    return id;
  });
  git('branch', '-D', 'gone');
  for (const remote of ['origin', 'fork']) git('remote', 'add', remote, box.path('nowhere'));
  git('update-ref', 'refs/remotes/origin/release', 'release');
  return {
    hiddenTexts,
    hiddenPaths,
    openPaths: files.filter(({ kind }) => ['open', 'released'].includes(kind)).map(({ path }) => path),
    commits: git('rev-list', 'main', '--tags').split('\n'),
    outOfReach,
  };
}
