/** What replies, remarks and refusals say about installed packages, as data. The words are in `render/installed-words.ts`. */
import type { PackageUse } from '../../dependencies/dependency-graph.ts';
import type { InstalledCopy, PackageAnswer, PackageState } from '../../past/mount-package.ts';

export interface ListedPackage {
  path: string;
  use: PackageUse;
  state: PackageState;
}

export interface InstalledList {
  kind: 'installed';
  packages: ListedPackage[];
}

export type InstalledRemark =
  /** `otherPaths` read its other versions. `isStale`: the file that states its version has changed since it was indexed. */
  | { kind: 'installed'; use: PackageUse; copy: InstalledCopy; otherPaths: string[]; isStale: boolean }
  | { kind: 'installed list'; shown: ListedPackage[]; leftOut: number };

export type InstalledRefusal =
  | { kind: 'not set'; nextStep: string }
  | { kind: 'no checkout' | 'out of reach' | 'too costly' | 'no history' }
  | { kind: 'no package named'; example: string }
  /** `broken` counts the manifests that could not be read. */
  | { kind: 'no such package'; near: string[]; broken: number }
  | { kind: 'no such version'; use: PackageUse }
  | { kind: 'unavailable'; use: PackageUse; answer: Exclude<PackageAnswer, { kind: 'mounted' }> };
