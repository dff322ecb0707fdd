/** What replies, remarks and refusals say about dependencies, as data. The words are in `render/dependency-words.ts`. */
import type { PackageUse, ProjectUse } from '../../dependencies/dependency-graph.ts';
import type { BrokenManifest } from '../../dependencies/manifest-files.ts';
import type { PinnedRef } from '../../dependencies/pinned-version.ts';
import type { Advice } from '../render/advice.ts';

/** A use of an indexed project, with the ref that its version is. */
export interface LinkedUse extends ProjectUse {
  ref: PinnedRef;
  /** The path that reads the package at that version, if that is served. */
  path?: string;
}

export interface DependencyList {
  kind: 'dependencies';
  uses: { use: PackageUse; links: LinkedUse[] }[];
  dependents: LinkedUse[];
}

/** The names of the indexed projects that a project uses, and of those that use it. */
export interface RelatedProjects {
  used: string[];
  users: string[];
}

export type DependencyRemark =
  | { kind: 'depends'; query: string; uses: PackageUse[] }
  | { kind: 'pinned'; link: LinkedUse }
  | { kind: 'broken manifests'; manifests: BrokenManifest[] }
  | { kind: 'poms missing'; poms: string[] }
  | { kind: 'samples left out'; manifests: string[] }
  | { kind: 'users at the end'; users: string[] }
  | { kind: 'tags unread'; projects: string[] }
  | { kind: 'no dependencies' }
  | { kind: 'manifests unread' };

export type DependencyRefusal =
  | { kind: 'not a dependency'; user: string; project: string; broken: BrokenManifest[] }
  | { kind: 'several pins'; links: LinkedUse[] }
  | { kind: 'pin not served'; link: LinkedUse; advice: Advice }
  | { kind: 'pin timed out' };
