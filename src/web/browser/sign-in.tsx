/** Gets the token that the server wants: from the address that `browse` printed, from the person, or from the issuer. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { errorMessage } from '../../problem.ts';
import { Form, Notice, useView } from './parts.tsx';
import { isOwner, session, settings } from './server.ts';
import { words } from './words.ts';

const issuer = settings.command === 'serve' ? settings.signIn : undefined;
let failure = settings.command === 'serve' ? settings.issuerFailure : undefined;

/** Afterwards the address holds none, and so can be shared. */
export async function takeCredentials(): Promise<void> {
  const url = new URL(location.href);
  const secret = url.searchParams.get('secret');
  if (isOwner && secret) {
    session.keep(secret, 'browser');
    url.searchParams.delete('secret');
    history.replaceState(null, '', url);
  } else if (issuer && url.searchParams.has('state')) {
    try {
      session.keep(await (await import('./oauth.ts')).finishSignIn(issuer));
    } catch (error) {
      failure = errorMessage(error);
    }
  }
}

export function SignInPage(): VNode {
  const [cause, setCause] = useState(failure);
  useView(words.signIn, false);
  const start = async (): Promise<void> => {
    if (issuer) await (await import('./oauth.ts')).startSignIn(issuer);
  };
  return (
    <main class="sign-in card">
      <h1>{words.signIn}</h1>
      {cause && <Notice tone="error">{words.signInFailed(cause)}</Notice>}
      {!cause && session.lacks === 'refused' && <Notice tone="error">{words.refused}</Notice>}
      {issuer ? (
        <>
          <p>{words.needsSignIn(new URL(issuer.issuer).host)}</p>
          <button type="button" class="primary" onClick={() => start().catch((error) => setCause(errorMessage(error)))}>
            {words.signIn}
          </button>
          <details>
            <summary>{words.useToken}</summary>
            <TokenForm />
          </details>
        </>
      ) : (
        <>
          <p>{isOwner ? words.needsSecret : words.needsToken}</p>
          <TokenForm />
        </>
      )}
    </main>
  );
}

function TokenForm(): VNode {
  const send = ({ token, remembers }: Record<string, string>): void =>
    session.keep(token.trim().replace(/^.*[?&]secret=/, ''), isOwner || remembers ? 'browser' : 'tab');
  return (
    <Form class="fields" onSend={send}>
      <label>
        {isOwner ? words.secret : words.token}
        <input name="token" type="password" autocomplete="off" pattern="\s*[!-~]+\s*" required />
      </label>
      {!isOwner && (
        <label class="check">
          <input name="remembers" type="checkbox" /> {words.remember}
        </label>
      )}
      <button type="submit" class="primary">
        {words.open}
      </button>
    </Form>
  );
}
