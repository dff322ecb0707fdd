import type { PastTree, Snapshot, Tree } from '../store/snapshot.ts';

/** The projects of a snapshot that a caller may see. Every look-up goes through one, so the others show nowhere. */
export class View {
  projects: readonly Tree[];
  /** Their versions and histories, which a call covers only if its path names them. */
  readonly hidden: readonly PastTree[];

  constructor(
    readonly snapshot: Snapshot,
    names?: readonly string[],
  ) {
    const wanted = names && new Set(names.map((name) => name.normalize('NFC')));
    this.projects = snapshot.projects.filter(({ name }) => wanted?.has(name) ?? true);
    this.hidden = snapshot.pastTrees.filter(({ parent }) => wanted?.has(parent) ?? true);
  }

  /** A view in which these versions are the only projects. */
  static of(snapshot: Snapshot, versions: readonly PastTree[]): View {
    const view = new View(snapshot, []);
    view.projects = versions;
    return view;
  }

  project(name: string): Tree | undefined {
    return this.projects.find((project) => project.name === name);
  }

  /** Every path in sight, as replies print it. */
  paths(): string[] {
    return this.projects.flatMap(({ name, files }) => files.map((path) => `${name}/${path}`));
  }
}
