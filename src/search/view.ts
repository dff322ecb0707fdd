import type { Project, Snapshot } from '../store/snapshot.ts';

/** The projects of a snapshot that a caller may see. Every look-up goes through one, so the others show nowhere. */
export class View {
  readonly projects: Project[];

  constructor(
    readonly snapshot: Snapshot,
    names?: readonly string[],
  ) {
    const wanted = names && new Set(names.map((name) => name.normalize('NFC')));
    this.projects = snapshot.projects.filter(({ name }) => wanted?.has(name) ?? true);
  }

  project(name: string): Project | undefined {
    return this.projects.find((project) => project.name === name);
  }

  /** Every path in sight, as replies print it. */
  paths(): string[] {
    return this.projects.flatMap(({ name, files }) => files.map((path) => `${name}/${path}`));
  }
}
