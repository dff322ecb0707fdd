import type { Pacer } from '../../pacer.ts';
import { type CallRecord, Library } from '../../tools/library.ts';
import { OwnTimePacer } from './own-time-pacer.ts';
import type { Scheduler } from './scheduler.ts';
import type { Grant } from './tokens.ts';

/** The part of a library that one token opens. With no token, it is all of it. */
export class GrantedLibrary extends Library {
  constructor(
    { index, settings }: Library,
    private readonly scheduler: Scheduler,
    private readonly grant?: Grant,
  ) {
    const served = settings.projects?.map((name) => name.normalize('NFC'));
    const granted = grant?.projects?.filter((name) => served?.includes(name.normalize('NFC')) ?? true);
    super(index, { ...settings, projects: granted ?? served });
  }

  override record(record: CallRecord): void {
    super.record({ caller: this.grant?.env, ...record });
  }

  protected override pacerFor(signal: AbortSignal | undefined): Pacer {
    return new OwnTimePacer(this.scheduler, signal);
  }
}
