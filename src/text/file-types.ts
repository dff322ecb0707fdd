/** The one table that says what a path is. Outlines, traits, masks, markup and documents all go by it. */
import { groupBy } from '../collections.ts';
import { fileName } from './paths.ts';

export type FileKind =
  /** Source code, in which a literal has quotes. */
  | 'code'
  /** Commands, whose arguments need no quotes. */
  | 'script'
  | 'stylesheet'
  | 'prose'
  /** A page that a program fills in. */
  | 'template'
  /** Values that people write, as opposed to `data`, in which a random-looking value is an id. */
  | 'settings'
  | 'data'
  /** Its text has to be extracted. */
  | 'document'
  /** Word's or PowerPoint's binary format, which is not read. */
  | 'old-document'
  | 'binary'
  | 'other';

/**
 * A format, its kind, and the files that have it, in lower case: extensions, names after `/`, and interpreters after
 * `!`. A name outranks an extension, unless it ends with `*`.
 */
const TABLE = [
  ['javascript', 'code', 'ts tsx mts cts js jsx mjs cjs !node !deno !bun !tsx'],
  ['vue', 'code', 'vue svelte'],
  ['python', 'code', 'py pyi pyw pyx bzl /sconstruct !python !pypy'],
  ['go', 'code', 'go'],
  ['rust', 'code', 'rs'],
  ['java', 'code', 'java groovy gradle'],
  ['kotlin', 'code', 'kt kts'],
  ['scala', 'code', 'scala sc'],
  ['csharp', 'code', 'cs csx'],
  ['visual-basic', 'code', 'vb vbs vba bas frm dsr'],
  // LaTeX and Apex have `.cls` files too, and SQL*Loader has `.ctl` files.
  ['maybe-visual-basic', 'code', 'cls'],
  ['maybe-visual-basic', 'other', 'ctl'],
  ['c', 'code', 'c h'],
  ['cpp', 'code', 'cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc cu cuh ino'],
  ['swift', 'code', 'swift'],
  ['dart', 'code', 'dart'],
  ['php', 'code', 'php phtml !php'],
  ['ruby', 'code', 'rb rake gemspec /config.ru /rakefile /gemfile /vagrantfile !ruby'],
  ['lua', 'code', 'lua !lua !luajit'],
  ['perl', 'code', 'pl pm !perl'],
  ['elixir', 'code', 'ex exs !elixir'],
  ['haskell', 'code', 'hs hsc'],
  ['zig', 'code', 'zig'],
  ['powershell', 'code', 'ps1 psm1 psd1 !pwsh'],
  ['sql', 'code', 'sql ddl pgsql pls plsql pks pkb pck prc fnc trg tps tpb'],
  ['protobuf', 'code', 'proto'],
  ['graphql', 'code', 'graphql graphqls gql'],
  ['hcl', 'code', 'tf'],
  ['hcl', 'other', 'hcl'],
  ['cobol', 'code', 'cbl cob cobol cpy pco'],
  ['server-page', 'code', 'astro erb jsp cshtml'],
  ['other', 'code', 'fs m mm s asm r erl ml clj pas'],
  ['shell', 'script', 'sh bash zsh ksh bats /.bashrc /.zshrc /.profile /.bash_profile !sh !bash !zsh !ksh !dash !bats'],
  ['other', 'script', 'csh fish bat cmd dockerfile jenkinsfile /dockerfile* /containerfile* /jenkinsfile*'],
  ['other', 'stylesheet', 'css scss'],

  ['markdown', 'prose', 'md markdown mdx mdown mkd mdc qmd rmd /*.md.txt'],
  ['restructured-text', 'prose', 'rst rest /*.rst.txt'],
  ['asciidoc', 'prose', 'adoc asciidoc'],
  ['html', 'prose', 'html htm xhtml'],
  ['roff', 'prose', '1 2 3 4 5 6 7 8 9 man'],
  ['pod', 'prose', 'pod'],
  ['text', 'prose', 'txt text /readme* /changelog* /contributing* /install /changes /news /history /faq /todo'],
  ['other', 'prose', 'rdoc org tex /license* /licence*'],
  ['other', 'other', '/cmakelists.txt /requirements*.txt /constraints.txt /robots.txt'],

  ['yaml', 'settings', 'yaml yml /.clang-format'],
  ['yaml', 'data', '/*lock.yaml /*lock.yml'],
  ['toml', 'settings', 'toml /pipfile'],
  ['json', 'settings', '/settings*.json /*.settings*.json /appsettings*.json /.babelrc /.eslintrc'],
  ['json', 'data', 'json jsonc /composer.lock'],
  ['properties', 'settings', 'properties prefs /*.properties.*'],
  ['other', 'settings', 'env ini cfg cnf conf tfvars service /env /conf /.env*'],
  ['csv', 'data', 'csv'],
  ['tsv', 'data', 'tsv'],
  ['messages', 'data', 'po pot strings xlf arb'],
  ['source-map', 'data', '/*js.map /*ts.map /*.css.map /*.min.map'],
  ['xml', 'data', 'xml'],
  ['xml', 'other', 'xsd wsdl xsl xslt tld dicon jrxml bpmn xaml fxml resx config csproj vbproj vcxproj props targets'],
  ['svg', 'data', 'svg'],
  ['json-like', 'data', 'json5 jsonl ndjson'],

  ['excel', 'document', 'xlsx xlsm xltx xltm xls xlt'],
  ['word', 'document', 'docx docm dotx dotm'],
  ['powerpoint', 'document', 'pptx pptm ppsx ppsm potx potm'],
  ['pdf', 'document', 'pdf'],
  ['notebook', 'document', 'ipynb'],
  ['drawio', 'document', 'drawio dio /*.drawio.svg /*.drawio.png /*.dio.svg /*.dio.png'],
  ['word', 'old-document', 'doc'],
  ['powerpoint', 'old-document', 'ppt pps'],

  ['other', 'binary', 'png jpg jpeg gif bmp ico webp tif tiff psd heic avif ttf otf ttc woff woff2 eot'],
  ['other', 'binary', 'mp3 mp4 m4a wav ogg flac avi mov mkv webm wmv'],
  ['other', 'binary', 'zip gz tgz bz2 xz zst 7z rar lzh tar jar war ear whl nupkg apk ipa dmg iso cab msi deb rpm'],
  ['other', 'binary', 'exe dll so dylib a o lib pdb class pyc pyo wasm node syso'],
  ['other', 'binary', 'sqlite sqlite3 mdb accdb parquet npy npz pkl onnx safetensors shard'],
] as const satisfies readonly (readonly [string, FileKind, string])[];

export type Format = (typeof TABLE)[number][0];

export interface FileType {
  format: Format;
  kind: FileKind;
}

const UNKNOWN: FileType = { format: 'other', kind: 'other' };
const HTML_TEMPLATE: FileType = { format: 'html', kind: 'template' };
const TEMPLATE_FOLDER = /(^|\/)(templates?|views)\//i;
/** `config.yml.example` is what `config.yml` is. */
const COPY_EXTENSIONS = new Set(['example', 'sample', 'template', 'dist', 'default', 'defaults', 'bak', 'orig']);
const INTERPRETER = /^#! ?\S{0,200}\/(?:env +(?:-\S+ +)*)?([a-z]+)/;

const ENTRIES = TABLE.flatMap(([format, kind, files]) =>
  files.split(' ').map((file): [string, FileType] => [file, { format, kind }]),
);
const EXACT = new Map(ENTRIES.filter(([file]) => !file.includes('*')));
const GLOBS = ENTRIES.filter(([file]) => file.includes('*')).map(([file, type]) => ({
  pattern: new RegExp(`^${file.slice(1).replaceAll('.', '\\.').replaceAll('*', '.*')}$`),
  extension: file.endsWith('*') ? undefined : extensionOf(file),
  type,
}));
const GLOBS_BY_EXTENSION = groupBy(GLOBS, ({ extension }) => extension);

/** Each step of a build asks about the same file in turn. */
let latest = { path: '', type: UNKNOWN };

/** With the file's `text`, a name that has no extension goes by its `#!` line. */
export function fileTypeOf(path: string, text = ''): FileType {
  if (text.startsWith('#!') && !fileName(path).includes('.'))
    return EXACT.get(`!${INTERPRETER.exec(text)?.[1]}`) ?? UNKNOWN;
  if (latest.path !== path) latest = { path, type: typeOfPath(path) };
  return latest.type;
}

function typeOfPath(path: string): FileType {
  const name = fileName(path).toLowerCase();
  const dot = name.lastIndexOf('.');
  const original = dot > 0 && COPY_EXTENSIONS.has(name.slice(dot + 1)) ? name.slice(0, dot) : name;
  const type = typeOfName(original);
  // A backup of a workbook is not opened as one.
  if (original !== name && ['document', 'old-document', 'binary'].includes(type.kind)) return UNKNOWN;
  return type.format === 'html' && TEMPLATE_FOLDER.test(path) ? HTML_TEMPLATE : type;
}

function typeOfName(name: string): FileType {
  const extension = extensionOf(name);
  return EXACT.get(`/${name}`) ?? typeByGlob(name, extension) ?? EXACT.get(extension) ?? typeByGlob(name) ?? UNKNOWN;
}

function typeByGlob(name: string, extension?: string): FileType | undefined {
  return GLOBS_BY_EXTENSION.get(extension)?.find(({ pattern }) => pattern.test(name))?.type;
}

function extensionOf(name: string): string {
  const dot = name.lastIndexOf('.');
  return dot < 0 ? '' : name.slice(dot + 1);
}
