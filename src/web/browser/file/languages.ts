/** The languages that code is coloured in: the extensions and names that each has, and how to load it. */
import type { LanguageFn } from 'highlight.js';

type Entry = [files: string, load: () => Promise<{ default: LanguageFn }>, embedded?: string[]];

export const LANGUAGES: Record<string, Entry> = {
  bash: ['sh zsh ksh bats shell console', () => import('highlight.js/lib/languages/bash')],
  c: ['h', () => import('highlight.js/lib/languages/c')],
  cpp: ['cc cxx hh hpp hxx cu ino', () => import('highlight.js/lib/languages/cpp')],
  csharp: ['cs csx', () => import('highlight.js/lib/languages/csharp')],
  css: ['', () => import('highlight.js/lib/languages/css')],
  dart: ['', () => import('highlight.js/lib/languages/dart')],
  diff: ['patch', () => import('highlight.js/lib/languages/diff')],
  dockerfile: ['containerfile', () => import('highlight.js/lib/languages/dockerfile')],
  dos: ['bat cmd', () => import('highlight.js/lib/languages/dos')],
  elixir: ['ex exs', () => import('highlight.js/lib/languages/elixir')],
  go: ['golang', () => import('highlight.js/lib/languages/go')],
  graphql: ['graphqls gql', () => import('highlight.js/lib/languages/graphql')],
  groovy: ['gradle jenkinsfile', () => import('highlight.js/lib/languages/groovy')],
  haskell: ['hs', () => import('highlight.js/lib/languages/haskell')],
  ini: ['toml cfg cnf env editorconfig', () => import('highlight.js/lib/languages/ini')],
  java: ['', () => import('highlight.js/lib/languages/java')],
  javascript: ['js jsx mjs cjs', () => import('highlight.js/lib/languages/javascript'), ['xml']],
  json: ['jsonc json5 jsonl', () => import('highlight.js/lib/languages/json')],
  kotlin: ['kt kts', () => import('highlight.js/lib/languages/kotlin')],
  less: ['', () => import('highlight.js/lib/languages/less')],
  lua: ['', () => import('highlight.js/lib/languages/lua')],
  makefile: ['mk', () => import('highlight.js/lib/languages/makefile')],
  markdown: ['md mdx', () => import('highlight.js/lib/languages/markdown'), ['xml']],
  nginx: ['', () => import('highlight.js/lib/languages/nginx')],
  perl: ['pl pm', () => import('highlight.js/lib/languages/perl')],
  php: ['phtml', () => import('highlight.js/lib/languages/php')],
  powershell: ['ps1 psm1 psd1', () => import('highlight.js/lib/languages/powershell')],
  properties: ['prefs', () => import('highlight.js/lib/languages/properties')],
  protobuf: ['proto', () => import('highlight.js/lib/languages/protobuf')],
  python: ['py pyi pyw bzl', () => import('highlight.js/lib/languages/python')],
  r: ['', () => import('highlight.js/lib/languages/r')],
  ruby: ['rb rake gemspec gemfile rakefile', () => import('highlight.js/lib/languages/ruby')],
  rust: ['rs', () => import('highlight.js/lib/languages/rust')],
  scala: ['sc', () => import('highlight.js/lib/languages/scala')],
  scss: ['', () => import('highlight.js/lib/languages/scss')],
  sql: ['ddl pgsql pls plsql pks pkb', () => import('highlight.js/lib/languages/sql')],
  swift: ['', () => import('highlight.js/lib/languages/swift')],
  typescript: ['ts tsx mts cts', () => import('highlight.js/lib/languages/typescript'), ['xml']],
  vbnet: ['vb vbs vba bas frm', () => import('highlight.js/lib/languages/vbnet')],
  xml: [
    'html htm xhtml vue svelte jsp twig erb cshtml svg xsd wsdl xsl xslt tld xaml csproj vbproj config resx',
    () => import('highlight.js/lib/languages/xml'),
    ['css', 'javascript'],
  ],
  yaml: ['yml', () => import('highlight.js/lib/languages/yaml')],
};

/** By a path's extension or whole name, or by the word that opens a fence in Markdown. */
export function languageOf(path: string): string | undefined {
  const ending = /[^./]*$/.exec(path.toLowerCase().replace(/\.(example|sample|dist)$/, ''))?.[0];
  if (!ending) return undefined;
  return Object.keys(LANGUAGES).find((name) => name === ending || LANGUAGES[name][0].split(' ').includes(ending));
}
