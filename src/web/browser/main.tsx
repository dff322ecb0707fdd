/** Starts the page: takes a secret or a sign-in out of the address, and draws the view that the rest names. */
import { render } from 'preact';
import { followAddresses } from './address.ts';
import { App } from './app.tsx';
import { followKeys } from './keys.ts';
import { session } from './server.ts';
import { takeCredentials } from './sign-in.tsx';

const root = document.body.appendChild(document.createElement('div'));
/** Never at once, since it may be asked for while a view is being drawn. */
const draw = (): void => queueMicrotask(() => render(<App redraw={draw} />, root));

await takeCredentials();
session.onChange = draw;
followAddresses(draw);
followKeys();
draw();
