/** Fastify, with plugins that are registered under a prefix or loaded from a folder. */
import { posix } from 'node:path';
import { folderOf } from '../../../text/paths.ts';
import { type Framework, handlerFor, type RuleCall } from '../framework.ts';
import { ANY_METHOD, httpMethod, joinRoute, UNKNOWN_PART } from '../route-pattern.ts';
import { itemNamed, newRouter, originOf, type Router, textIn, UNKNOWN, type Value } from '../values.ts';

const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'all', 'route', 'register'];

async function runPlugin(call: RuleCall, plugin: Value, group: Router): Promise<void> {
  const { program } = call;
  const target = plugin.kind === 'module' ? await program.forceMember(plugin, 'default') : plugin;
  await call.runWith(target, group, [group, (await call.value(1)) ?? UNKNOWN]);
}

/** Each file of the folder is a plugin whose prefix is its subfolder, and an index file stands for its whole folder. */
async function autoload(router: Router, call: RuleCall): Promise<void> {
  const { code } = call.program;
  const written = (await call.text('dir')) ?? '';
  const folder = written.startsWith('/')
    ? written.slice(1)
    : posix.join(folderOf(call.scope.file.path), written.replace(UNKNOWN_PART, '.'));
  const prefix = itemNamed(await call.value('options'), 'prefix');
  const files = code.files.paths.filter(
    (path) => path.startsWith(`${folder}/`) && /(?<!\.(test|spec|d)|autohooks)\.[cm]?[jt]s$/.test(path),
  );
  const isIndex = (path: string): boolean => /\/index\.\w+$/.test(path);
  for (const file of files) {
    if (!isIndex(file) && files.some((other) => isIndex(other) && folderOf(other) === folderOf(file))) continue;
    const below = folderOf(file).slice(folder.length).replaceAll('/_', '/:');
    const group = call.group(router, joinRoute(prefix ? textIn(prefix) : '', below));
    await runPlugin(call, await call.program.force({ kind: 'module', grammar: 'typescript', file }), group);
  }
}

export const fastify: Framework = {
  name: 'Fastify',
  grammars: ['typescript', 'tsx'],
  library: ["'fastify'", '"fastify"'],
  signs: [
    'astify(',
    "fastify')(",
    'FastifyInstance',
    'FastifyPlugin',
    ...['fastify', 'app', 'server', 'instance'].flatMap((name) => VERBS.map((verb) => `${name}.${verb}`)),
  ],
  types: { group: /^fastify\.FastifyInstance$/ },
  variables: { group: /^(fastify|instance|server|app)$/ },
  async onLibraryCall(call) {
    if (/^fastify-plugin(\.\w+)?$/.test(call.name)) return call.value(0);
    return /^fastify(\.[Ff]astify)?$/.test(call.name) ? newRouter(fastify.name, true) : undefined;
  },
  async onRouterCall(router, call) {
    const method = call.name === 'all' ? ANY_METHOD : httpMethod(call.name);
    if (call.name === 'register') {
      const plugin = await call.value(0);
      if (/fastify.autoload/.test(originOf(plugin))) await autoload(router, call);
      else if (plugin) await runPlugin(call, plugin, call.group(router, await call.text('prefix')));
    } else if (call.name === 'route') {
      const handler = handlerFor(itemNamed(await call.value(0), 'handler'));
      call.addRoute(router, (await call.methods('method')) ?? [], await call.text('url', 'path'), handler);
    } else if (method && call.positional.length > 1) {
      const inOptions = call.positional.length === 2 && call.positional[1].value.kind === 'list';
      const handler = inOptions ? handlerFor(itemNamed(await call.value(1), 'handler')) : await call.handler(-1);
      const path = (await call.text(0)) ?? '';
      if (/^[/*{]|^$/.test(path)) call.addRoute(router, [method], path, handler);
    }
    return router;
  },
};
