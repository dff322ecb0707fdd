import type { Language, Rule } from './language.ts';
import { SIGNATURE } from './signatures.ts';
import * as syntax from './syntax.ts';

/** Anchors a pattern at the start of the code. `NAME` is an identifier, and `MODIFIERS` any run of the given words. */
function anchored(source: RegExp, modifiers = ''): RegExp {
  const expanded = source.source
    .replaceAll('NAME', String.raw`[A-Za-z_$\u00c0-\u167f\u3005-\ud7ff][\w$\u00c0-\u167f\u3005-\ud7ff]*`)
    .replaceAll('MODIFIERS', String.raw`(?:(?:${modifiers.replaceAll(' ', '|')})\s+)*`);
  return new RegExp(`^(?:${expanded})`, source.flags);
}

type Options = Omit<Rule, 'pattern'>;
type Row = [pattern: RegExp | Rule['pattern'], options?: Options];

function rules(modifiers: string, ...rows: Row[]): Rule[] {
  // Every rule gets every field, so that the loop over them sees one shape.
  return rows.map(([pattern, { in: scope, opens, needsBody, nameAtEnd, role } = {}]) => ({
    pattern: pattern instanceof RegExp ? anchored(pattern, modifiers) : pattern,
    in: scope,
    opens,
    needsBody,
    nameAtEnd,
    role,
  }));
}

const TOP: Options = { in: 'top' };
const MEMBER: Options = { in: 'member' };
const CLASS: Options = { opens: 'member' };
const MODULE: Options = { opens: 'top' };
const WRAPPER: Options = { role: 'wrapper' };
const AT_SIGN = /^@(?!interface\b)[\w.:]+\(?/;

/** Names a block such as `impl<T> Trait<T> for &a::Type<T>` without paths, references or type arguments. */
const BLOCK_HEADER: Rule['pattern'] = {
  exec(code) {
    const header = /^(?:unsafe )?(impl\b.*?|instance .*?)(?: where\b|\{|$)/.exec(code)?.[1];
    if (header === undefined) return null;
    let name = header.replaceAll('->', '').replace(/ .*=>/, '');
    for (let depth = 0; depth < 4; depth++) name = name.replace(/<[^<>]*>/g, '');
    name = name
      .replace(/<.*|\b\w+::|&(?:'\w+ )?(?:mut )?|\bdyn /g, '')
      .replaceAll('.', ' ')
      .trim();
    return [code, name.includes(' ') ? name : 'impl block'];
  },
};

const SCRIPT: Omit<Language, 'files' | 'syntax'> = {
  attribute: AT_SIGN,
  continues: /^[>|&?:.=]/,
  rules: rules(
    'export default declare abstract async public private protected static override readonly get set',
    [/MODIFIERS(?:function\b[\s*]*|interface |(?:const )?enum |type (?=NAME\s*[<=]))(NAME)/, TOP],
    [
      /MODIFIERS(?:(?:const |let |var )?[\w$.]+ = )?class\b(?: (?!extends\b)(NAME)|(?<!(?:const|let|var) .*))/,
      { ...TOP, ...CLASS },
    ],
    [/MODIFIERS(?:namespace|module) (NAME[\w.]*)/, MODULE],
    [
      /declare (?:module|global)\b|<script|(?:[;!]?\(|!)(?:function\b|(?:async )?\([^()]*\) =>)|define\(|\}.*\bfunction\b.*\{$/,
      { ...TOP, ...WRAPPER },
    ],
    [/(?:const|let|var) NAME = (?:await import|require)\(/],
    [/(?:export default|module\.exports =) (?:[\w.]+\()?\{$/, CLASS],
    [/MODIFIERS(?:const|let|var) (NAME)[^=]*= (?:class\b|(?:defineComponent\()?\{$)/, { ...TOP, ...CLASS }],
    [/(?:MODIFIERSconst|export (?:declare )?(?:let|var)|(?:let|var)(?= [A-Z][A-Z\d_]+ =)) (NAME)/, TOP],
    [/(?:let|var) (NAME)[^=]*= (?:[\w$.]+ = )*(?:async )?(?:function\b|(?:\(.*\)|NAME) =>)/, TOP],
    [/module\.exports = (?:async )?function[\s*]+(NAME)/, TOP],
    [/(?:module\.)?exports\.(NAME) = (?!require\(|void 0|exports\.|[\w$.]+;?$)/, TOP],
    [/(?:NAME\.)*?(NAME)(?:\.prototype)?\.(NAME) = (?:[\w$.]+ = )*(?:async )?(?:function\b|(?:\(.*\)|NAME) =>)/, TOP],
    [/(NAME)\.prototype = \{$/, { ...TOP, ...CLASS }],
    [/(?:methods|computed|watch|actions|getters|mutations): \{$/, { ...MEMBER, ...WRAPPER }],
    [/MODIFIERS(?:\* ?)?#?(?!(?:if|for|while|switch|function)\b)(NAME)\??\s*(?:<.*>)?(?:\(|<$)/, MEMBER],
    [/MODIFIERS#?(NAME)(?::[^=]* =| =|:) (?:async )?(?:function\b|(?:(?:<.*>)?\(.*\)(?::.*)?|NAME) =>|\($)/, MEMBER],
  ),
};

export const LANGUAGES: Language[] = [
  { ...SCRIPT, files: 'ts tsx mts cts js jsx mjs cjs !node !deno !bun !tsx', syntax: syntax.SCRIPT_SYNTAX },
  { ...SCRIPT, files: 'vue svelte', syntax: syntax.VUE_SYNTAX },
  {
    files: 'py pyi pyw pyx bzl /sconstruct !python !pypy',
    syntax: syntax.PYTHON_SYNTAX,
    blocks: 'indentation',
    attribute: AT_SIGN,
    rules: rules(
      'async cdef',
      [/MODIFIERSdef\s+(NAME)/],
      [/MODIFIERSclass\s+(NAME)/, CLASS],
      [/if __name__\b/],
      [/(?:if|elif|else|try|except)\b/, WRAPPER],
      [/(?:type )?(_*[A-Z]\w*)(?:\[.*\])?\s*(?::[^=]+)?=(?!=)/, TOP],
    ),
  },
  {
    files: 'go',
    syntax: syntax.GO_SYNTAX,
    rules: rules(
      '',
      [/func (?:\((?:\w+ +)?\*?(NAME)[^)]*\) ?)?(NAME)|(?:type|const|var) (?!_\b)(NAME)/, TOP],
      [/(?:type|const|var) \($/, CLASS],
      [/(?!_\b)(NAME)/, MEMBER],
    ),
  },
  {
    files: 'rs',
    syntax: syntax.RUST_SYNTAX,
    attribute: /^#\[/,
    continues: /^(?:where\b|>|->)/,
    rules: rules(
      String.raw`pub(?:\([^)]*\))? default const async unsafe auto extern(?:\s"[^"]*")?`,
      [/MODIFIERS(?:fn|struct|enum|union|macro_rules!)\s+(?:r#)?(NAME)/],
      [/MODIFIERS(?:const|static(?: mut| ref)?) (?!_\b)(NAME)\s*:/],
      [/MODIFIERStype (NAME)/, TOP],
      [/MODIFIERStrait (NAME)/, CLASS],
      [/MODIFIERSmod (NAME)/, { ...MODULE, needsBody: true }],
      [BLOCK_HEADER, CLASS],
      [/(?:[\w:]+! ?[{(]|(?:unsafe )?extern (?:"[^"]*" )?\{)$/, WRAPPER],
    ),
  },
  {
    files: 'java groovy',
    syntax: syntax.JVM_SYNTAX,
    attribute: AT_SIGN,
    continues: /^(?:throws|extends|implements)\b/,
    rules: rules(
      'public protected private static final abstract sealed non-sealed strictfp',
      [/MODIFIERS(?:class|@?interface|enum|record)\s+(NAME)/, CLASS],
      [/MODIFIERS(?<=static final |final static )[^=(]*\s([A-Z][A-Z\d_]*)\s*=/, MEMBER],
      [/[A-Z][A-Z\d_]+\s*[({,;]/, MEMBER],
      [SIGNATURE, MEMBER],
    ),
  },
  {
    files: 'kt kts',
    syntax: syntax.JVM_SYNTAX,
    attribute: AT_SIGN,
    rules: rules(
      'public protected private internal open final abstract sealed data enum annotation inner value inline override suspend operator infix tailrec external expect actual',
      [/MODIFIERScompanion object\b/, CLASS],
      [/MODIFIERS(?:class|(?:fun )?interface|object)\s+(NAME)/, CLASS],
      [/MODIFIERSfun\s+(?:<[^(]*?>\s+)?(?:(?:\w+\.)*?(NAME)(?:<[^(]*>)?\??\.)?(?:(NAME)|`([^`]+)`)\s*\(/],
      [/MODIFIERS(?:typealias|const val)\s+(NAME)/],
      [/MODIFIERSva[lr]\s+(?:<[^=]*?>\s+)?(?:(NAME)(?:<[^=]*>)?\??\.)?(NAME)/, TOP],
    ),
  },
  {
    files: 'scala sc',
    syntax: syntax.JVM_SYNTAX,
    blocks: 'indentation',
    attribute: AT_SIGN,
    continues: /^\{/,
    closes: /^end\b/,
    rules: rules(
      String.raw`(?:private|protected)(?:\[\w+\])? final abstract sealed case implicit lazy override inline opaque transparent open package`,
      [/MODIFIERS(?:class|trait|object|enum)\s+(NAME)/, CLASS],
      [/MODIFIERS(?:def|type|given(?= NAME\s*[:[(])|val(?= [A-Z]\w*\s*[:=]))\s+(NAME|[^\s\w([`]+)/],
      [/MODIFIERSval\s+(NAME)/, TOP],
      [/(?:package|extension|extends|with)\b/, WRAPPER],
    ),
  },
  {
    files: 'cs csx',
    syntax: syntax.CSHARP_SYNTAX,
    attribute: /^\[/,
    continues: /^(?:where\b|:|=>)/,
    rules: rules(
      'public protected private internal static abstract sealed partial readonly unsafe ref file new',
      [/namespace\b/, WRAPPER],
      [/MODIFIERS(?:class|interface|struct|record(?: class| struct)?)\s+(NAME)/, CLASS],
      [/MODIFIERS(?:enum|const \S+|delegate [^(]*?(?= NAME(?:<[^(]*>)?\s*\())\s+(NAME)/],
      [SIGNATURE, MEMBER],
      [/[\w<][^=({]*[\s.](NAME)\s*(?:\{|=>|$)/, MEMBER],
    ),
  },
  {
    files: 'vb vbs bas frm',
    syntax: syntax.VB_SYNTAX,
    blocks: 'indentation',
    attribute: /^(?:<|_$)/,
    closes: /^End (?:Sub|Function|Property|Class|Module|Structure|Interface|Enum|Type|Operator)\b/i,
    continues:
      /^(?!(?:Public|Private|Protected|Friend|Shared|Partial|Overrides|Overloads|MustOverride|Sub|Function|Property|Class|Module|Structure|Interface|Enum|Event|Const|Dim|End Namespace)\b|<)/i,
    rules: rules(
      'Public Protected Private Friend Shared Static Partial Overrides Overridable NotOverridable Overloads MustOverride MustInherit NotInheritable ReadOnly WriteOnly Shadows Default Async Iterator Delegate Declare PtrSafe',
      [/MODIFIERS(?:Class|Module|Structure|Interface)\s+(NAME)/i, CLASS],
      [/MODIFIERS(?:Sub|Function|Property(?: [GLS]et\b)?|Enum|Type|Event|Const)\s+\[?(NAME)/i],
      [/./, WRAPPER],
    ),
  },
  {
    files: 'c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc cu cuh ino',
    syntax: syntax.C_SYNTAX,
    attribute: /^(?:template\s*<|\[(?=\[))/,
    continues: /^(?::|,|->|__(?:acquires|releases|must_hold)\b|(?:noexcept|const|try)$)/,
    rules: rules(
      'typedef static const export inline [A-Z][A-Z_]+',
      [
        /(?:inline )?namespace\b|extern "C(?:\+\+)?"\s*\{?$|(?:public|protected|private|signals|Q_SIGNALS)[\w ]*:$/,
        WRAPPER,
      ],
      [
        /typedef\s+(?:const )?(?:struct|union|enum)\b\s*(NAME)?\s*\{?$/,
        { needsBody: true, nameAtEnd: /^\}[\s*]*(?:__\w+(?:\(.*\))? )*(\w+)/ },
      ],
      [
        /typedef\b(?:[^(]*\([\w\s]*\*\s*(NAME)\)|[^(]*[\s*&}](NAME)\s*(?:\(|(?:\[.*\])?;))|using (NAME) =|concept (NAME) =/,
        TOP,
      ],
      [/MODIFIERSenum\s+(?:class |struct )?(NAME)\s*(?:[:{]|$)/, { needsBody: true }],
      [
        /MODIFIERS(?:class|struct|union)\s+(?:(?:[A-Z][A-Z\d_]+|alignas|__\w+)(?:\([^{]*?\))?\s+(?!final\b))*(?:(NAME)::)*(NAME)\s*(?:<[^{]*)?(?:final\s*)?(?:\{|:(?!:)|$)/,
        { ...CLASS, needsBody: true },
      ],
      [/(?:COMPAT_)?SYSCALL_DEFINE\d\((\w+)/],
      [/(?:TEST|TEST_[FP]|TEST_CASE|TYPED_TEST)\(/],
      [SIGNATURE, { needsBody: true }],
      [/(?=(?:\w+ ){0,3}?(?:const|constexpr) )(?!extern)[^=(]*[\s*&](NAME)\s*(?:\[[^=]*\]\s*)?=/, TOP],
      [/\w[^=(]*?[\s*](?!__)(NAME)(?:\[[^=]*\])?\s+(?:__\w+\s+)*=\s*\{$/, TOP],
      [/\w[\w\s:<>,*&]*$/, { role: 'prefix' }],
    ),
  },
  {
    files: 'swift',
    syntax: syntax.SWIFT_SYNTAX,
    attribute: AT_SIGN,
    rules: rules(
      String.raw`(?:public|private|fileprivate|internal|package)(?:\(set\))? open final static class override mutating nonmutating required convenience indirect nonisolated dynamic lazy`,
      [/MODIFIERS(?:(?:func|typealias)\s+`?(NAME|[^\s\w(]+)|(init|deinit|subscript)\b)/],
      [/MODIFIERS(?:let|var)\s+(NAME)/, TOP],
      [/MODIFIERS(?:var\s+(NAME)[^=]*\{|(?<=static )let\s+(NAME))/],
      [/MODIFIERS(?:class|struct|enum|protocol|actor)\s+(?!var\b|let\b)(NAME)/, CLASS],
      [/MODIFIERS(extension NAME[\w.]*)/, CLASS],
    ),
  },
  {
    files: 'dart',
    syntax: syntax.DART_SYNTAX,
    attribute: AT_SIGN,
    rules: rules(
      'abstract base final sealed interface mixin static external',
      [/MODIFIERS(?:class|mixin|enum|extension(?: type)?)\s+(?!on\b)(NAME)/, CLASS],
      [/(extension on NAME)/, CLASS],
      [/typedef\s+(NAME)[^=(]*=|(?:[^=(]*\s)?get\s+(NAME)/],
      [/(?:const|final)\s(?:[^=(]*\s)?(NAME)\s*=/, TOP],
      [/static const\s(?:[^=(]*\s)?(NAME)\s*=/],
      [SIGNATURE],
    ),
  },
  {
    files: 'php phtml !php',
    syntax: syntax.PHP_SYNTAX,
    attribute: /^#\[/,
    rules: rules(
      'public protected private static final abstract readonly',
      [/MODIFIERSfunction\s+&?(NAME)/],
      [/MODIFIERS(?:class|interface|trait|enum)\s+(NAME)/, CLASS],
      [/MODIFIERSconst\s+(?:\S+ )?(NAME)\s*=|define\(\s*['"](NAME)/],
      [/<\?|namespace\b|if\s*\(\s*!\s*\\?(?:\w+_exists|defined)\b/, WRAPPER],
    ),
  },
  {
    files: 'rb rake gemspec ru /rakefile /gemfile /vagrantfile !ruby',
    syntax: syntax.RUBY_SYNTAX,
    blocks: 'indentation',
    closes: /^end\b/,
    continues: /^(?:rescue|ensure|else|elsif|when|private$|protected$)\b/,
    rules: rules(
      'private protected public module_function private_class_method',
      [/MODIFIERSdef\s+(?:self\.|(NAME)\.)?(NAME(?:[?!]|=(?=[(\s]\w))?|[^\s\w(]+)/],
      [/(?:class|module)\s+(?:::)?(?:(NAME)::)*(NAME)/, CLASS],
      [/([A-Z]\w*)\s*= (?:Struct|Class|Module|Data)\.\w+.* do$/, CLASS],
      [/([A-Z]\w*)\s*=(?![=~])/],
      [/sig\b/, { role: 'annotation' }],
      [
        /class\s*<<|(?:private|protected|public|module_function|begin)$|(?:if|unless|else|elsif|rescue)\b|(?:included|class_methods|refine .*|[\w:.]*class_eval) do$/,
        WRAPPER,
      ],
    ),
  },
  {
    files: 'lua !lua !luajit',
    syntax: syntax.LUA_SYNTAX,
    blocks: 'indentation',
    closes: /^end\b/,
    continues: /^\{/,
    rules: rules(
      'local',
      [/MODIFIERSfunction\s+(?:(NAME)[.:])*(NAME)/],
      [/MODIFIERS(?:(NAME)\.)*(NAME)\s*=\s*function\b/],
      [/MODIFIERS(?:(NAME)\.)*([A-Z][A-Z\d_]+)\s*=(?!\s*require)/, TOP],
      [/(?:return|MODIFIERS[\w.]+\s*=)\s*\{$/, { ...TOP, ...CLASS }],
      [/(?:do|else)$|(?:if|elseif)\b/, WRAPPER],
    ),
  },
  {
    files: 'ex exs !elixir',
    syntax: syntax.PYTHON_SYNTAX,
    blocks: 'indentation',
    closes: /^end\b/,
    continues: /^(?:rescue|catch|after|else)$/,
    rules: rules(
      '',
      [/def(?:module|protocol)\s+([\w.]+)/, MODULE],
      [/(defimpl [\w.]+(?:, for: [\w.]+)?)/, MODULE],
      [/(?:def(?:p|macrop?|guardp?|delegate)?|@(?:typep?|opaque|callback))[\s(]+(?!unquote\b)(NAME[?!]?)/],
      [/@(?:doc|typedoc|spec|impl|deprecated)\b/, { role: 'annotation' }],
      [/(?:if|unless|else)\b/, WRAPPER],
    ),
  },
  {
    files: 'hs hsc',
    syntax: syntax.HASKELL_SYNTAX,
    blocks: 'indentation',
    rules: rules(
      '',
      [/(?:data|newtype|type|pattern)\s+(?:family\s+)?(?:.*?=>\s*(?=[^=]*=))?([A-Z][\w']*)/],
      [/class\s+(?:.*=>\s*)?([A-Z][\w']*)/, CLASS],
      [BLOCK_HEADER],
      [/(?:module|import|infix[lr]?|deriving|foreign|default|type|data|where)\b/],
      [
        /\(([^\s\w()]+)\)|[^=`]*`([a-z][\w']*)`|(?:\w+|\([^()]*\)) (?![=|] |:: )([-+*/<>=&|.!$^]+) [^=]*=|([a-z_][\w']*)/,
      ],
    ),
  },
  {
    files: 'zig',
    syntax: syntax.ZIG_SYNTAX,
    rules: rules(
      'pub export inline noinline threadlocal extern(?:\\s"[^"]*")? packed',
      [/MODIFIERSfn (NAME)\(.*\) type \{$/, CLASS],
      [/return MODIFIERS(?:struct|union|enum)\b/, WRAPPER],
      [/MODIFIERSfn (NAME)|(test "[^"]*")/],
      [/MODIFIERSconst (NAME) = MODIFIERS(?:struct|enum|union|opaque)\b/, MODULE],
      [/const NAME = (?:@import|@This|std\.[\w.]+;)/],
      [/MODIFIERS(?:const|var) (NAME)/, TOP],
    ),
  },
  {
    files: 'sh bash zsh ksh bats /.bashrc /.zshrc /.profile /.bash_profile !sh !bash !zsh !ksh !dash !bats',
    syntax: syntax.SHELL_SYNTAX,
    rules: rules(
      '',
      [/function\s+([\w:.+-]+)|([\w:.+-]+)\s*\(\s*\)|@(test .*\S)\s+\{$/],
      [/(?:readonly|declare -\w*r\w*)\s+(?:-\w+ )?(NAME)=/],
      [/(?:if|then|else|elif)\b/, WRAPPER],
    ),
  },
  {
    files: 'ps1 psm1 !pwsh',
    syntax: syntax.POWERSHELL_SYNTAX,
    rules: rules(
      'static hidden',
      [/(?:function|filter|workflow|configuration|enum)\s+(?:\w+:)?(NAME(?:-NAME)*)/i],
      [/class\s+(NAME)/i, CLASS],
      [/MODIFIERS(?:\[[^(]*\]\s*)?(NAME)\s*\(/i, { ...MEMBER, needsBody: true }],
    ),
  },
  {
    files: 'sql ddl pgsql pls pks pkb',
    syntax: syntax.SQL_SYNTAX,
    blocks: 'sql',
    rules: rules(
      String.raw`or replace alter global local temp temporary unlogged unique clustered nonclustered materialized recursive virtual foreign external constraint editionable force definer\s?=\s?\S+ algorithm\s?=\s?\w+`,
      [
        /create\s+MODIFIERS(?:table|view|index|function|proc|procedure|trigger|type|sequence|domain|schema|aggregate|policy|package(?: body)?)\s+(?:concurrently\s+)?(?:if not exists\s+)?(?!on\b)(?:["`[]?(NAME)["`\]]?\.)*["`[]?(NAME)/i,
      ],
    ),
  },
  {
    files: 'proto',
    syntax: syntax.PROTOBUF_SYNTAX,
    rules: rules('', [/(?:message|service)\s+(NAME)/, CLASS], [/(?:enum|rpc)\s+(NAME)/]),
  },
];
