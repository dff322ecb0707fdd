/** Model-written look-ups. The facts were read off the packages' files, and the benchmark checks them against the command. */
export interface Lookup {
  question: string;
  /** What a reply must contain to answer it. */
  facts: string[];
  /** With a `query` it goes to search_files, and otherwise to read_file. It has no `limit`, as the command has no `head`. */
  call: Record<string, string | number | boolean>;
  /** What an expert would type, in the folder of the packages. Of the greps, only git's names the calling function. */
  command: string;
}

const lookup = (question: string, facts: string[], call: Lookup['call'], command: string): Lookup => ({
  question,
  facts,
  call,
  command,
});
const usages = (query: string, rest = {}): Lookup['call'] => ({ query, mode: 'usages', ...rest });
const exact = (query: string, rest = {}): Lookup['call'] => ({ query, mode: 'exact', ...rest });
const regex = (query: string, rest = {}): Lookup['call'] => ({ query, mode: 'regex', ...rest });

export const LOOKUPS: Lookup[] = [
  lookup(
    'Where is compileETag defined, and which function calls it?',
    ['exports.compileETag =', 'compileETag(val)', 'app.set'],
    usages('compileETag'),
    'git grep --no-index -pnw compileETag',
  ),
  lookup(
    'Who calls onFinished.isFinished?',
    ['body-parser/lib/read.js', 'finalhandler/index.js', 'function isFinished', 'dump', 'send'],
    usages('onFinished.isFinished', { kind: 'code' }),
    "git grep --no-index -pnw isFinished -- '*.js'",
  ),
  lookup(
    'What raises FST_ERR_CTP_BODY_TOO_LARGE?',
    ['lib/contentTypeParser.js', 'new FST_ERR_CTP_BODY_TOO_LARGE()'],
    usages('FST_ERR_CTP_BODY_TOO_LARGE'),
    'rg -nw FST_ERR_CTP_BODY_TOO_LARGE',
  ),
  lookup(
    'Who calls safeDecodeURI?',
    ['function safeDecodeURI (', 'sanitizedUrl = safeDecodeURI(', 'find'],
    usages('safeDecodeURI'),
    'git grep --no-index -pnw safeDecodeURI',
  ),
  lookup(
    'Which packages read the skip-override flag?',
    ['fastify/lib/pluginUtils.js', 'fastify-plugin/plugin.js'],
    usages('skip-override', { kind: 'code' }),
    "rg -n skip-override -g '!test' -g '!*.md'",
  ),
  lookup(
    'How does body-parser pass parameterLimit on to qs?',
    ['parameterLimit: parameterLimit', 'parameterLimit: 1000'],
    usages('parameterLimit', { path: '*/lib' }),
    'rg -nw parameterLimit */lib',
  ),
  lookup(
    'Where is decorateReply defined?',
    ['function decorateReply ('],
    usages('decorateReply'),
    "rg -nw decorateReply -g '!test' -g '!*.md'",
  ),
  lookup(
    'What reads the trust proxy function?',
    ['lib/request.js', 'compileTrust(val)'],
    exact('trust proxy fn'),
    "rg -nF 'trust proxy fn'",
  ),
  lookup(
    'Which packages use createError?',
    ['body-parser', 'raw-body', 'send', 'fastify'],
    usages('createError'),
    'rg -lw createError | cut -d/ -f1 | sort | uniq -c',
  ),
  lookup(
    'Which packages depend on http-errors?',
    ['body-parser/', 'express/', 'raw-body/', 'send/'],
    exact('"http-errors":', { path: 'package.json', files_only: true }),
    `rg -l '"http-errors":' -g package.json`,
  ),
  lookup(
    'Which versions of on-finished are asked for?',
    ['finalhandler/', 'send/', '2.4.1'],
    exact('"on-finished":', { path: 'package.json' }),
    `rg -n '"on-finished":' -g package.json`,
  ),
  lookup(
    'Which files require raw-body?',
    ['body-parser/lib/read.js'],
    exact("require('raw-body')", { kind: 'code', files_only: true }),
    `rg -lF "require('raw-body')" -t js`,
  ),
  lookup(
    'Which tests cover bodyLimit, and how much?',
    ['test/bodyLimit.test.js'],
    usages('bodyLimit', { path: 'fastify/test', files_only: true }),
    'rg -cw bodyLimit fastify/test',
  ),
  lookup(
    'Where does "request entity too large" come from?',
    ['raw-body/index.js', '413'],
    exact('request entity too large'),
    "rg -nF 'request entity too large'",
  ),
  lookup(
    'When is "option sameSite is invalid" thrown?',
    ["case 'none'", 'default:'],
    exact('option sameSite is invalid', { context: 5 }),
    "rg -nF -C5 'option sameSite is invalid'",
  ),
  lookup(
    'What sets X-Powered-By?',
    ['middleware/init.js', "app.enabled('x-powered-by')"],
    regex('(?i)x-powered-by', { kind: 'code' }),
    'rg -ni x-powered-by -t js',
  ),
  lookup(
    'Which statuses does raw-body fail with?',
    ['400', '413', '415', '500'],
    regex('createError\\(\\d+', { path: 'raw-body' }),
    "rg -n 'createError\\(\\d+' raw-body",
  ),
  lookup(
    'What does express deprecate in its responses?',
    ['res.sendfile', 'res.redirect(url, status)'],
    regex('deprecate[.(]', { path: 'express/lib/response.js' }),
    "rg -n 'deprecate[.(]' express/lib/response.js",
  ),
  lookup(
    'What is the longest max-age that send allows?',
    ['60 * 60 * 24 * 365'],
    usages('MAX_MAXAGE'),
    'rg -nw MAX_MAXAGE',
  ),
  lookup(
    'What does res.redirect do?',
    ['var status = 302', 'this.end(body)'],
    { path: 'express/lib/response.js', section: 'res.redirect' },
    "sed -n '/^res.redirect = /,/^};/p' express/lib/response.js",
  ),
  lookup(
    'How does on-finished tell that a message is finished?',
    ['msg.finished', 'msg.upgrade'],
    { path: 'on-finished/index.js', section: 'isFinished' },
    "sed -n '/^function isFinished/,/^}/p' on-finished/index.js",
  ),
  lookup(
    'What does safeDecodeURI do?',
    ['shouldDecodeParam', 'decodeURI(path)'],
    { path: 'url-sanitizer.js', section: 'safeDecodeURI' },
    "sed -n '/^function safeDecodeURI /,/^}/p' find-my-way/lib/url-sanitizer.js",
  ),
  lookup(
    "What does fastify's manual say of pluginTimeout?",
    ['10000', 'ERR_AVVIO_PLUGIN_TIMEOUT'],
    { path: 'Reference/Server.md', section: 'pluginTimeout' },
    "rg -A12 '^### `pluginTimeout`' fastify/docs",
  ),
  lookup(
    'What does send depend on?',
    ['"http-errors"', '"range-parser"'],
    { path: 'send/package.json', section: 'dependencies' },
    `sed -n '/"dependencies"/,/}/p' send/package.json`,
  ),
  lookup(
    'Show the head of the JSON parser.',
    ["require('http-errors')"],
    { path: 'body-parser/lib/types/json.js:1-25' },
    'sed -n 1,25p body-parser/lib/types/json.js',
  ),
  lookup(
    'Which functions does finalhandler have?',
    ['getErrorStatusCode', 'createHtmlDocument', 'setHeaders'],
    { path: 'finalhandler/index.js', section: ':outline' },
    "rg -n '^(function|var [A-Z_]+ =)' finalhandler/index.js",
  ),
  lookup(
    "What are the sections of cookie's README?",
    ['cookie.parse', 'sameSite'],
    { path: 'cookie/README.md', section: ':outline' },
    "rg -n '^#' cookie/README.md",
  ),
  lookup(
    'Which guides does fastify have?',
    ['Testing.md', 'Serverless.md'],
    { path: 'fastify/docs/Guides' },
    'rg --files fastify/docs/Guides',
  ),
  lookup(
    'Which packages ship type declarations at their top?',
    ['raw-body/index.d.ts', 'fastify/fastify.d.ts'],
    { path: '*/*.d.ts' },
    "rg --files -g '*/*.d.ts'",
  ),
  lookup(
    'Where is the file of content type parsers?',
    ['fastify/lib/contentTypeParser.js'],
    { path: '*ontentTypeParser*' },
    "rg --files -g '*ontentTypeParser*'",
  ),
  lookup(
    'What is the default limit of a JSON body in body-parser?',
    ['100kb'],
    { query: 'json maximum request body size limit default', path: 'body-parser' },
    "rg -ni 'limit.*default|default.*(limit|kb)' body-parser",
  ),
  lookup(
    'How do I serve dotfiles with serve-static?',
    ['dotfiles', 'allow'],
    { query: 'dotfiles allow deny ignore', path: 'serve-static' },
    'rg -ni -A6 dotfiles serve-static/README.md',
  ),
  lookup(
    'How deep does qs parse nested objects?',
    ['5 children deep'],
    { query: 'nested objects depth default', path: 'qs' },
    "rg -ni 'depth|deep' qs/README.md",
  ),
  lookup(
    'How do I test a fastify route with no server?',
    ['inject'],
    { query: 'test route without running server fake http request', path: 'fastify' },
    "rg -ni 'fake http|without .*server' fastify/docs",
  ),
  lookup('Does any of them use Kafka?', [], usages('KafkaConsumer'), 'rg -nw KafkaConsumer'),
];
