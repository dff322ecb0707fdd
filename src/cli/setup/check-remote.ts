/** Checks a shared server as a client would reach it: its health, who is let in, its tools and an answer. */

import { isSafeForSecrets } from '../../config/user-input.ts';
import { MAIN_TOKEN_VARIABLE } from '../../mcp/http/tokens.ts';
import { Problem } from '../../problem.ts';
import { clipEnd } from '../../text/clip.ts';
import { counted, someOf } from '../../text/phrases.ts';
import { ownCommand } from '../shell.ts';
import { askQuestion, checkStartup } from './check-server.ts';
import type { Client } from './clients/client.ts';
import { type Finding, failure, ok, warning } from './findings.ts';
import type { Remote } from './remote.ts';
import { HttpRefusal, RemoteProbe, Unreachable } from './remote-probe.ts';

interface RemoteCheck {
  findings: Finding[];
  /** Absent if we were not let in. */
  projects?: string[];
}

interface CheckedFor {
  client: Client;
  name: string;
  /** The arguments of `setup` that choose this registration. */
  setup: string[];
}

const TELL_ADMINISTRATOR = "Tell the server's administrator.";

export async function checkRemote(remote: Remote, checkedFor: CheckedFor): Promise<RemoteCheck> {
  const { url, tokenEnv, headers = {} } = remote;
  if (!URL.canParse(url) || [url, ...Object.values(headers)].some((text) => /\$\{|\{\w+:/.test(text))) {
    const text = 'It was not checked: its entry has values that only the client can fill in.';
    return { findings: [warning(text, `Ask in ${checkedFor.client.title}.`)] };
  }
  const token = tokenEnv && process.env[tokenEnv]?.trim();
  if (tokenEnv && !token) {
    return { findings: [failure(`${tokenEnv} is empty or not set.`, howToSetToken(tokenEnv, checkedFor))] };
  }
  const probe = new RemoteProbe(url, { ...headers, ...(token && { authorization: `Bearer ${token}` }) });
  const findings = isSafeForSecrets(url)
    ? []
    : [warning('Tokens and replies cross the network unencrypted.', 'Ask for an https:// address.')];
  try {
    findings.push(await checkHealth(probe));
    findings.push(await checkStartup(probe, checkedFor.client, checkedFor.name));
    const listed = await probe.projectNames();
    // Versions and histories are listed too.
    const projects = listed.filter((name) => !listed.some((parent) => name.startsWith(`${parent}@`)));
    if (projects.length === 0) throw new Problem('It shows you no project.');
    findings.push(ok(`${counted(projects.length, 'project')}: ${someOf(projects, 10)}`));
    findings.push(await askQuestion(probe, projects[0]));
    return { findings, projects };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { findings: [...findings, explain(error, remote, checkedFor)] };
  }
}

async function checkHealth(probe: RemoteProbe): Promise<Finding> {
  const { status, indexLoaded } = await probe.health();
  if (indexLoaded === true) return ok('reachable, and /healthz says that its index is loaded');
  if (indexLoaded === false) return failure('/healthz says that the server has no index.', TELL_ADMINISTRATOR);
  // A proxy may pass on the endpoint alone.
  return ok(`reachable, with no report at /healthz (status ${status})`);
}

function explain(error: Problem, remote: Remote, checkedFor: CheckedFor): Finding {
  if (error instanceof Unreachable) {
    const forCertificate = "Name your organisation's root certificate in NODE_EXTRA_CA_CERTS, and tell the client too.";
    const nextStep = /CERT|SIGNATURE|ISSUER/.test(error.message)
      ? forCertificate
      : 'Check the address and your network.';
    return failure(error.message, nextStep);
  }
  const { status, headers } = error instanceof HttpRefusal ? error.reply : { status: 200, headers: new Headers() };
  if (status === 401) return explainChallenge(headers.get('www-authenticate') ?? '', remote, checkedFor);
  const location = headers.get('location');
  if (location) {
    const text = `It redirects to ${clipEnd(location.replace(/[?#].*/s, ''), 200)}, which was not followed.`;
    return failure(text, 'If that is the server, give that address to --url.');
  }
  const isWrongPath = !remote.url.endsWith('/mcp') || status === 404;
  return failure(error.message, isWrongPath ? 'Check the address: it usually ends in /mcp.' : TELL_ADMINISTRATOR);
}

function explainChallenge(challenge: string, { url, tokenEnv, headers = {} }: Remote, checkedFor: CheckedFor): Finding {
  const { client, name, setup } = checkedFor;
  const hasSignIn = /\bresource_metadata=/i.test(challenge);
  const setupAgain = (...flags: string[]): string => ownCommand([...setup, '--url', url, ...flags]);
  if (tokenEnv || Object.keys(headers).some((header) => /^authorization$/i.test(header))) {
    const instead = hasSignIn ? ` To sign in instead: ${setupAgain('--replace')}` : '';
    return failure(`It refuses the token in ${tokenEnv ?? 'the entry'}.`, `Ask its administrator for one.${instead}`);
  }
  if (!hasSignIn) {
    const command = setupAgain('--token-env', MAIN_TOKEN_VARIABLE);
    return failure('It needs a token.', `${howToSetToken(MAIN_TOKEN_VARIABLE, checkedFor)} Then run: ${command}`);
  }
  const howToSignIn = client.howToSignIn?.(name) ?? `sign in from the list of MCP servers in ${client.title}`;
  return warning(
    `It needs you to sign in. Only ${client.title} holds that sign-in, so the tools were not listed.`,
    `Unless you have done so, ${howToSignIn}.`,
  );
}

function howToSetToken(variable: string, { client }: CheckedFor): string {
  return `Set ${variable} to your token, here and wherever ${client.title} starts.`;
}
