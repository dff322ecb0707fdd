/**
 * Words what a person can do about the index, which depends on how it is kept. The words never spell out a root, nor
 * name a project that the caller may not see.
 */
import { dirname, isAbsolute, relative, sep } from 'node:path';
import type { Tree } from '../../store/snapshot.ts';
import { bytesOf } from '../../text/clip.ts';

/** The room for a command and its folder. A cut command would fail, so a longer one gets placeholders for its paths. */
const MAX_BYTES = 220;

/** Where the rules of the index are, and so what changes them. Paths are absolute. */
export type Upkeep =
  | { kind: 'index'; index: string }
  | { kind: 'config'; config: string; index?: string; isWatched: boolean }
  | { kind: 'setup'; name: string }
  | { kind: 'server arguments' }
  | { kind: 'remote' };

export interface AdviceSettings {
  upkeep: Upkeep;
  /** Quotes words for the user's shell. */
  commandLine(words: readonly string[]): string;
  /** The config's projects, which are all that is known before the first build. */
  projects?: readonly Root[];
}

type Root = { name: string; root: string; realRoot?: string };

export class Advice {
  constructor(
    private readonly settings: AdviceSettings,
    private readonly indexed: readonly Root[] = [],
    private readonly visibleNames?: readonly string[],
  ) {}

  private get projects(): readonly Root[] {
    return [...this.indexed, ...(this.settings.projects ?? [])];
  }

  toBuildFirst(): string {
    const { kind } = this.settings.upkeep;
    if (kind === 'index') {
      return `To build one${this.build(['DIR...'])} (in a clone: npm run build-index -- DIR...), then ask again.`;
    }
    return kind === 'remote' ? 'Tell whoever runs this server.' : `To build one${this.build()}`;
  }

  toRefresh(): string {
    return `To refresh${this.build()}`;
  }

  toMend(): string {
    return this.settings.upkeep.kind === 'remote' ? 'Tell whoever runs this server.' : `To mend it${this.build()}`;
  }

  toAddVersion({ name, rules }: Tree, version: string): string {
    // The setting replaces the recorded one, so it must repeat the versions that are to stay.
    const versions = [...new Set([...(rules.versions ?? []), version])];
    const flags = versions.flatMap((glob) => ['--versions', glob]);
    return this.toAdd(name, 'it', flags, `"versions": ${JSON.stringify(versions)}`);
  }

  /** For a project, or for the one that a past tree is of. */
  toAddWholeHistory({ name, parent = name }: Tree): string {
    return this.toAdd(parent, 'every commit, with its files and patch', ['--history', 'all'], '"history": "all"');
  }

  toAddInstalled({ name }: Tree): string {
    return this.toAdd(name, 'them', ['--installed'], '"installed": true');
  }

  private toAdd(name: string, what: string, flags: string[], setting: string): string {
    const { upkeep, commandLine } = this.settings;
    switch (upkeep.kind) {
      case 'index':
      case 'setup':
        return `The user can add ${what}${this.build(['--project', name, ...flags])}`;
      case 'config':
        return `The user can set ${setting} for ${name} in this server's config${upkeep.isWatched ? '.' : `, and then build${this.build()}`}`;
      case 'server arguments':
        return `The user can add ${commandLine(flags.slice(-2))} to this server's arguments, and start it again.`;
      case 'remote':
        return `Whoever runs this server can set ${setting} for ${name}.`;
    }
  }

  /** The end of a sentence: where to run `build`, if that matters, and the command. */
  private build(args: readonly string[] = []): string {
    const { upkeep, commandLine } = this.settings;
    const command = (flags: string[]): string => commandLine(['project-index', 'build', ...flags, ...args]);
    if (upkeep.kind === 'setup') return `: ${command(['--name', upkeep.name])}`;
    const files = Object.entries({
      config: upkeep.kind === 'config' ? upkeep.config : undefined,
      index: upkeep.kind === 'index' || upkeep.kind === 'config' ? upkeep.index : undefined,
    }).flatMap(([flag, file]) => (file === undefined ? [] : [{ flag, file }]));
    const isVisible = ({ name }: Root): boolean => this.visibleNames?.includes(name) ?? true;
    const roots = this.projects.flatMap(foldersOf).map((folder) => folder.toLowerCase());
    const spellsRoot = (path: string): boolean => roots.some((root) => path.toLowerCase().includes(root));
    const unseen = this.projects.filter((project) => !isVisible(project)).flatMap(foldersOf);
    const starts: { where: string; folder?: string }[] = [
      { where: '' },
      ...this.projects
        .filter(isVisible)
        .flatMap((project) =>
          foldersOf(project).map((folder) => ({ where: `, in the folder of ${project.name}`, folder })),
        ),
      ...files.map(({ flag, file }) => ({ where: `, in the folder of this server's ${flag}`, folder: dirname(file) })),
    ];
    const wordings = starts.flatMap(({ where, folder }) => {
      const paths = files.map(({ file }) => (folder && isInside(folder, file) ? relative(folder, file) : file));
      // A path from one project's folder may lead through the folder of a project that the caller may not see.
      const passes = (root: string): boolean =>
        files.some(({ file }) => isInside(root, file)) && !(folder && isInside(root, folder));
      if (paths.some(spellsRoot) || unseen.some(passes)) return [];
      return [`${where}: ${command(files.flatMap(({ flag }, at) => [`--${flag}`, paths[at]]))}`];
    });
    const placeholders = command(files.flatMap(({ flag }) => [`--${flag}`, 'FILE']));
    return wordings.find((words) => bytesOf(words) <= MAX_BYTES) ?? `, with this server's files: ${placeholders}`;
  }
}

function foldersOf({ root, realRoot = root }: Root): string[] {
  return [root, realRoot];
}

function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return !isAbsolute(path) && !`${path}${sep}`.startsWith(`..${sep}`);
}
