/** How each language writes comments and strings. */

/** A comment or string that may run over several lines. */
export interface MultilineToken {
  /** The literal text that it starts with. */
  mark: string;
  /** Sticky, tried at the mark, where the mark alone does not settle it. Its first group replaces `$1` in `close`. */
  open?: RegExp;
  close: string;
  isComment?: boolean;
  /** A backslash escapes the closing text. */
  escapes?: boolean;
  /** The closing text stands for itself when it is written twice. */
  doubles?: boolean;
  /** `close` counts only at the start of a line. */
  isHeredoc?: boolean;
}

/** Just enough of a language's lexical rules to tell code from comments and strings. */
export interface LexicalSyntax {
  lineComments: string[];
  /** The quotes of one-line strings. */
  quotes: string;
  multiline: MultilineToken[];
  /** Lines that start with `#` are for a preprocessor. */
  directives?: boolean;
  regexLiterals?: boolean;
}

const blockComment = (mark: string, close: string): MultilineToken => ({ mark, close, isComment: true });
const heredoc = (mark: string, open: RegExp): MultilineToken => ({ mark, open, close: '$1', isHeredoc: true });
const slashes = (quotes: string, ...multiline: MultilineToken[]): LexicalSyntax => ({
  lineComments: ['//'],
  quotes,
  multiline: [blockComment('/*', '*/'), ...multiline],
});
const hashes = (...multiline: MultilineToken[]): LexicalSyntax => ({ lineComments: ['#'], quotes: `"'`, multiline });

const TRIPLE_QUOTES: MultilineToken[] = ['"""', "'''"].map((mark) => ({ mark, close: mark, escapes: true }));
const RAW_TRIPLE_QUOTE: MultilineToken = { mark: '"""', close: '"""' };

// Looking for raw strings stops at every capital R, which is too slow for C headers full of macros.
export const C_SYNTAX: LexicalSyntax = { ...slashes('"'), directives: true };
export const CPP_SYNTAX: LexicalSyntax = {
  ...slashes('"', { mark: 'R"', open: /R"(\w{0,16})\(/y, close: ')$1"' }),
  directives: true,
};
export const CSHARP_SYNTAX: LexicalSyntax = {
  ...slashes(
    '"',
    RAW_TRIPLE_QUOTE,
    { mark: '@"', close: '"', doubles: true },
    { mark: '@$"', close: '"', doubles: true },
  ),
  directives: true,
};
export const DART_SYNTAX = slashes(`"'`, ...TRIPLE_QUOTES);
export const GO_SYNTAX = slashes('"', { mark: '`', close: '`' });
export const JVM_SYNTAX = slashes('"', RAW_TRIPLE_QUOTE);
export const SWIFT_SYNTAX: LexicalSyntax = { ...JVM_SYNTAX, directives: true };
export const PROTOBUF_SYNTAX = slashes(`"'`);
export const ZIG_SYNTAX: LexicalSyntax = { lineComments: ['//', '\\\\'], quotes: '"', multiline: [] };
export const RUST_SYNTAX = slashes(
  '',
  { mark: 'r#', open: /r(#{1,8})"/y, close: '"$1' },
  { mark: 'r"', open: /(?<=\Wb?)r"/y, close: '"' },
  { mark: '"', close: '"', escapes: true },
);
export const SCRIPT_SYNTAX: LexicalSyntax = {
  ...slashes(`"'`, { mark: '`', close: '`', escapes: true }),
  regexLiterals: true,
};
export const VUE_SYNTAX: LexicalSyntax = {
  ...SCRIPT_SYNTAX,
  multiline: [
    ...SCRIPT_SYNTAX.multiline,
    blockComment('<!--', '-->'),
    { mark: '<', open: /(?<![^\n])<(template|style)(?![^\n]{0,400}<\/\1>\n)/y, close: '\n</$1>' },
  ],
};
export const PHP_SYNTAX = slashes(
  '',
  heredoc('<<<', /<<< ?["']?(\w{1,60})["']?/y),
  ...['"', "'"].map((mark) => ({ mark, close: mark, escapes: true })),
  // `#[` starts an attribute.
  { ...blockComment('#', '\n'), open: /#(?!\[)/y },
  // The page around the code, after a closing tag or at the top of the file.
  { mark: '?>', close: '<?' },
  { mark: '<', open: /^<(?!\?)/y, close: '<?' },
);
export const PYTHON_SYNTAX = hashes(...TRIPLE_QUOTES);
export const TOML_SYNTAX = hashes(TRIPLE_QUOTES[0], { mark: "'''", close: "'''" });
export const RUBY_SYNTAX: LexicalSyntax = {
  ...hashes(heredoc('<<', /<<(?:[-~]|(?=["']?[A-Z]))["']?(\w{1,60})["']?/y), {
    ...blockComment('=begin', '\n=end'),
    open: /(?<![^\n])=begin/y,
  }),
  regexLiterals: true,
};
export const SHELL_SYNTAX = hashes(heredoc('<<', /(?<!<)<<-? ?["'\\]?([A-Za-z_]\w{0,60})["']?/y));
export const POWERSHELL_SYNTAX = hashes(blockComment('<#', '#>'), {
  mark: '@',
  open: /@(["'])(?=\n)/y,
  close: '\n$1@',
});
export const LUA_SYNTAX: LexicalSyntax = {
  lineComments: ['--'],
  quotes: `"'`,
  multiline: [
    { ...blockComment('--[', ']$1]'), open: /--\[(={0,8})\[/y },
    { mark: '[', open: /\[(={0,8})\[/y, close: ']$1]' },
  ],
};
export const HASKELL_SYNTAX: LexicalSyntax = {
  lineComments: ['--'],
  quotes: '"',
  multiline: [blockComment('{-', '-}')],
  directives: true,
};
export const VB_SYNTAX: LexicalSyntax = { lineComments: ["'"], quotes: '"', multiline: [], directives: true };
export const GRAPHQL_SYNTAX: LexicalSyntax = {
  lineComments: ['#'],
  quotes: '"',
  multiline: [blockComment('"""', '"""')],
};
export const HCL_SYNTAX: LexicalSyntax = {
  ...slashes('"', heredoc('<<', /<<-?([A-Za-z_]\w{0,60})(?=\n)/y)),
  lineComments: ['//', '#'],
};
export const SQL_SYNTAX: LexicalSyntax = {
  lineComments: ['--'],
  quotes: `"'`,
  multiline: [
    blockComment('/*', '*/'),
    { mark: '$', open: /\$([A-Za-z_]{0,30})\$(?<!DELIMITER ..|END ?..)/iy, close: '$$1$' },
  ],
};
