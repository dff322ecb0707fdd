/** The bearer tokens that a server accepts, and the projects that each one opens. */
import { createHash, timingSafeEqual } from 'node:crypto';
import { Problem } from '../../problem.ts';

export const MAIN_TOKEN_VARIABLE = 'PROJECT_INDEX_TOKEN';

interface Grant {
  /** The environment variable that holds the token. It stands for the token in messages and logs. */
  env: string;
  /** Default: all. */
  projects?: readonly string[];
}

/** Digests are equal in length, so the time that a comparison takes does not reveal a token's length. */
function hashToken(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

export class Tokens {
  readonly grants: readonly Grant[];
  private readonly digests: Buffer[] = [];

  constructor(limited: readonly Grant[], environment: NodeJS.ProcessEnv) {
    this.grants = [
      ...(environment[MAIN_TOKEN_VARIABLE] === undefined ? [] : [{ env: MAIN_TOKEN_VARIABLE }]),
      ...limited,
    ];
    for (const { env } of this.grants) {
      // A secret that was read from a file often ends with its newline.
      const token = environment[env]?.trim();
      if (!token) throw new Problem(`${env} is empty or not set. Set it to a token, as from "openssl rand -hex 32".`);
      if (!/^[!-~]+$/.test(token)) throw new Problem(`${env} cannot be sent in a header. Use ASCII, with no spaces.`);
      const twin = this.digests.findIndex((digest) => digest.equals(hashToken(token)));
      if (twin >= 0) throw new Problem(`${env} holds the same token as ${this.grants[twin].env}. Give each its own.`);
      this.digests.push(hashToken(token));
    }
  }

  grantFor(token: string): Grant | undefined {
    const digest = hashToken(token);
    return this.grants.filter((_, at) => timingSafeEqual(digest, this.digests[at]))[0];
  }
}
