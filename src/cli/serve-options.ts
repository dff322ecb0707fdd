import type { IndexOptions, RuleOptions } from './options.ts';

export interface ServeOptions extends IndexOptions, RuleOptions {
  watch?: boolean;
  http?: string;
  log?: string;
}
