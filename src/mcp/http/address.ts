/** The address that `--http` names: parsing it, and writing it in a URL. */
import { isIPv4, isIPv6 } from 'node:net';
import { UsageProblem } from '../../problem.ts';

export interface ListenAddress {
  /** Without brackets. */
  host: string;
  port: number;
}

/** `[HOST:]PORT`. Port 0 is any free one. */
export function parseAddress(given: string): ListenAddress {
  const [, bracketed, plain, port] = /^(?:(?:\[([^\]]+)\]|([\w.-]+)):)?(\d{1,5})$/.exec(given) ?? [];
  if (port === undefined || Number(port) > 65535 || (bracketed !== undefined && !isIPv6(bracketed))) {
    throw new UsageProblem(`--http takes PORT or HOST:PORT, as in 8080, 0.0.0.0:8080 or [::1]:8080, not "${given}".`);
  }
  const host = (bracketed ?? plain ?? 'localhost').toLowerCase();
  return { host: host === 'localhost' ? '127.0.0.1' : host, port: Number(port) };
}

export function isLoopback(host: string): boolean {
  return host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** As a URL or a `Host` header spells it. */
export function inUrl(host: string): string {
  const unmapped = host.replace(/^::ffff:(?=\d+\.)/, '');
  return isIPv6(unmapped) ? `[${unmapped}]` : unmapped;
}
