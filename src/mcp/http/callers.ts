/** Decides who a request's caller is, and which projects they may see. */
import type { IncomingMessage } from 'node:http';
import type { Pacer } from '../../pacer.ts';
import { type CallRecord, IndexAccess } from '../../tools/index-access.ts';
import type { LookupRefusal } from '../../tools/reply/refusal.ts';
import { HttpError } from './http-error.ts';
import { OwnTimePacer, type Scheduler } from './scheduler.ts';
import type { SignIn } from './sign-in.ts';
import type { Tokens } from './tokens.ts';

interface Caller {
  /** Requests with one id share one turn, and one part of the server's room. */
  id: string;
  /** How the call log names the caller. */
  logged: Pick<CallRecord, 'caller' | 'subject'>;
  /** Whether the caller may see a project. Absent for one who may see all. */
  sees?: (project: string) => boolean;
}

export class Callers {
  constructor(
    readonly tokens: Tokens,
    readonly signIn?: SignIn,
  ) {}

  /** False only if neither a token nor sign-in is set up. Everybody then sees all that is served. */
  get needToken(): boolean {
    return this.tokens.grants.length > 0 || this.signIn !== undefined;
  }

  /** Throws an `HttpError` for a caller who may not ask. */
  async identify({ headers: { authorization }, socket }: IncomingMessage): Promise<Caller> {
    if (!this.needToken) return { id: `address ${socket.remoteAddress}`, logged: {} };
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    const grant = token === undefined ? undefined : this.tokens.grantFor(token);
    if (grant) {
      const projects = grant.projects?.map((name) => name.normalize('NFC'));
      return {
        id: `token ${grant.env} ${socket.remoteAddress}`,
        logged: { caller: grant.env },
        sees: projects && ((name) => projects.includes(name)),
      };
    }
    const user = token === undefined ? undefined : await this.signIn?.check(token);
    if (user && 'subject' in user) {
      return { id: `subject ${user.subject}`, logged: { subject: user.subject }, sees: user.sees };
    }
    const parameters = [...(authorization ? ['error="invalid_token"'] : []), ...(this.signIn?.challenge ?? [])];
    const advice = this.signIn ? 'Sign in, or send' : 'Send';
    throw new HttpError(
      401,
      `${user?.refusal ?? 'The token is missing or wrong'}. ${advice} "Authorization: Bearer TOKEN".`,
      { 'www-authenticate': `Bearer ${parameters.join(', ')}`.trim() },
    );
  }
}

/** One request's access: to those of the projects that are served now which its caller may see. */
export class GrantedAccess extends IndexAccess {
  constructor(
    served: IndexAccess,
    private readonly scheduler: Scheduler,
    private readonly caller: Caller,
  ) {
    const { index, settings } = served;
    super(index, caller.sees ? { ...settings, projects: served.projectNames().filter(caller.sees) } : settings);
  }

  override record(record: CallRecord): void {
    super.record({ ...this.caller.logged, ...record });
  }

  protected override whyNoProject(): LookupRefusal {
    return this.caller.logged.subject === undefined ? super.whyNoProject() : { kind: 'no project for user' };
  }

  protected override pacerFor(signal: AbortSignal | undefined): Pacer {
    return new OwnTimePacer(this.scheduler, signal);
  }
}
