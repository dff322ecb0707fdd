import { checkoutAround } from '../../../sources/git/git.ts';
import type { Launch } from '../launch.ts';

/** For every folder of this user, or for the current repository. */
export type Scope = 'user' | 'here';

export interface Registration {
  /** Absent if the client reaches the server by URL. */
  launch?: Launch;
  /** The client's file that holds it. */
  file: string;
  /** Where it is in that file, if we can edit the file. */
  jsonPath?: string[];
  /** If the client has switched it off, how to switch it on. */
  enableCure?: string;
  /** The client waits for it, however long it takes to start. */
  isAwaited?: boolean;
  /** It came with the current repository, so anybody may have written it. */
  isFromRepository?: boolean;
}

export interface Client {
  title: string;
  /** The scope's registration of this name. */
  find(name: string, scope: Scope): Promise<Registration | undefined>;
  /** Why `find` may have missed a registration, if there is such a cause. */
  whyUnseen?(name: string): Promise<string | undefined>;
  /** One that a team has committed, and that `setup` never changes. It hides no other, since a user may refuse it. */
  findShared?(name: string): Registration | undefined;
  /** The text that registers a server, and where it belongs. Undefined if the client has no such scope. */
  snippet(name: string, launch: Launch, scope: Scope): { text: string; into: string } | undefined;
  /** The client's own commands, where it has any for this scope. */
  addCommand?(name: string, launch: Launch, scope: Scope): string[] | undefined;
  removeCommand?(name: string, scope: Scope): string[] | undefined;
  /** Without such commands, writes the server into the user's own settings. */
  write?(name: string, launch: Launch): void;
  /** Its `add` refuses a name that is in use. */
  mustRemoveFirst?: boolean;
  /** Where it looks for the user's agent skills. */
  skillsFolder?(): string;
  /** A server that takes longer to list its tools is missed, and what to do about it. */
  startupLimit?: { ms: number; cure(name: string): string };
  /** What else a user must know once the server is registered. */
  note?: string;
}

/** The top of the repository that the user is in; outside any, the current folder. */
export function workingRoot(): string {
  return checkoutAround(process.cwd()) ?? process.cwd();
}
