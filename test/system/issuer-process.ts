/**
 * The test issuer for a script in a network of its own. `serve RESOURCE FILE` runs it, and writes alice's token into
 * FILE. `browse URL` signs her in as a browser would, and follows the redirect back to the client.
 */
import { writeFileSync } from 'node:fs';
import { signInAt, startIssuer } from '../support/issuer.ts';

const [command, url, file] = process.argv.slice(2);
if (command === 'serve') {
  const issuer = await startIssuer({ alice: ['billing-team'] }, { port: 9000 });
  writeFileSync(file, await issuer.tokenFor('alice', url));
} else await fetch(await signInAt(url, 'alice'));
