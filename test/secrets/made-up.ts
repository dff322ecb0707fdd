import { createHash } from 'node:crypto';

/** A made-up secret in a form that real files use. Values are put together at run time, so none is committed. */
export interface Sample {
  kind: string;
  file: string;
  text: string;
  secret: string;
}

export const DIGITS = '0123456789';
export const LOWER = 'abcdefghijklmnopqrstuvwxyz';
export const UPPER = LOWER.toUpperCase();
export const HEX = `${DIGITS}abcdef`;
export const ALNUM = LOWER + UPPER + DIGITS;
export const BASE64 = `${ALNUM}+/`;
const URL_SAFE = `${ALNUM}-_`;

export type Draw = (length: number, alphabet?: string) => string;
type Form = readonly [file: string, text: string];

/** In every form, § stands for the secret. */
const PASSWORD_FORMS: Record<string, readonly Form[]> = {
  env: [
    ['.env.example', 'DB_HOST=db\nDB_PASSWORD=§\n'],
    ['prod.env', 'MAIL_PASS="§" # relay'],
    ['app.env', 'DB_PASSWORD_PROD=§'],
  ],
  shell: [
    ['deploy.sh', "export ADMIN_PASSWORD='§'"],
    ['dump.sh', 'PGPASSWORD=§ pg_dump billing'],
    ['run.sh', `echo "\${DB_PASSWORD:-§}"`],
    ['run.bat', 'set DB_PASS=§'],
  ],
  yaml: [
    ['database.yml', 'production:\n  password: §\n  pool: 5'],
    ['compose.yaml', '    environment:\n      - MYSQL_ROOT_PASSWORD=§'],
    ['values.yaml', 'password: |\n  §\nport: 1'],
    ['values.yaml', 'db: { user: app, password: § }'],
    ['application.yml', `password: \${DB_PASSWORD:§}`],
  ],
  json: [
    ['settings.json', '{\n  "password": "§"\n}'],
    ['settings.json', '{"user":"app","dbPassword":"§","port":1}'],
    ['event.json', '{"body":"{\\"password\\":\\"§\\"}"}'],
  ],
  toml: [['config.toml', '[database]\npassword = "§"']],
  ini: [['my.cnf', '[client]\npassword = §']],
  properties: [
    ['application.properties', 'spring.datasource.password=§'],
    ['db.properties', 'jdbc.password §'],
  ],
  xml: [
    ['settings.xml', '<server><password>§</password></server>'],
    ['Web.config', '<add key="Password" value="§"/>'],
    ['Web.config', '<add value="§" key="SmtpPassword"/>'],
    ['context.xml', '<Resource username="app" password="§"/>'],
    ['hibernate.cfg.xml', '<property name="connection.password">§</property>'],
    ['job.xml', '<Password><![CDATA[§]]></Password>'],
    ['Info.plist', '<key>Password</key>\n<string>§</string>'],
  ],
  kubernetes: [
    ['pod.yaml', 'env:\n  - name: DB_PASSWORD\n    value: §'],
    ['task.json', '{ "name": "DB_PASSWORD", "value": "§" }'],
  ],
  dockerfile: [
    ['Dockerfile', 'ENV DB_PASSWORD §'],
    ['Dockerfile', 'ENV DB_USER=app DB_PASSWORD=§ PORT=1'],
  ],
  terraform: [['variables.tf', 'variable "db_password" {\n  type = string\n  default = "§"\n}']],
  'command-line': [
    ['run.sh', 'migrate --password=§ --verbose'],
    ['README.md', '    migrate --password § --verbose'],
    ['run.sh', 'java -Ddb.password=§ -jar app.jar'],
    ['run.sh', 'mysql -u root -p§ billing'],
    ['run.sh', 'curl -u admin:§ https://ci.invalid/'],
    ['run.sh', "sshpass -p '§' ssh app"],
  ],
  php: [
    ['wp-config.php', "define( 'DB_PASSWORD', '§' );"],
    ['database.php', "'password' => '§',"],
    ['database.php', "'password' => env('DB_PASSWORD', '§'),"],
    ['db.php', "$config['db']['password'] = '§';"],
  ],
  go: [
    ['db.go', 'password := "§"'],
    ['db.go', 'dsn := "app:§@tcp(db:3306)/billing"'],
    ['db.go', 'var dbPassword string = `§`'],
    ['db.go', 'Config{User: "app", Password: []byte("§")}'],
  ],
  java: [
    ['Db.java', 'private static final String PASSWORD =\n    "§";'],
    ['Db.java', 'source.setPassword("§");'],
    ['Db.java', 'DriverManager.getConnection(url, "app", "§");'],
    ['Db.java', 'props.put("password", "§");'],
  ],
  csharp: [
    ['Db.cs', 'const string Password = @"§";'],
    ['Mail.cs', 'new NetworkCredential("app", "§");'],
    ['Db.cs', 'public string Password { get; set; } = "§";'],
  ],
  vb: [['Db.vb', 'Dim password As String = "§"']],
  c: [
    ['wifi.h', '#define WIFI_PASSWORD "§"'],
    ['wifi.c', 'static const char password[] = "§";'],
  ],
  python: [
    ['settings.py', 'DB_PASSWORD = "§"'],
    ['db.py', "connect(user='app', passwd='§')"],
    ['db.py', 'password: str = "§"'],
    ['db.py', 'if password == "§":'],
  ],
  javascript: [
    ['db.ts', "const password = process.env.DB_PASSWORD ?? '§';"],
    ['mail.js', "auth: { user: 'app', pass: '§' }"],
    ['db.js', '// password: §'],
  ],
  powershell: [
    ['login.ps1', '$Password = "§"'],
    ['login.ps1', "$secure = ConvertTo-SecureString '§' -AsPlainText -Force"],
    ['login.ps1', 'Connect-Db -User app -Password "§"'],
  ],
  sql: [
    ['users.sql', "CREATE USER 'app'@'%' IDENTIFIED BY '§';"],
    ['users.sql', "ALTER ROLE app WITH PASSWORD '§';"],
    ['users.sql', "CREATE LOGIN app WITH PASSWORD = N'§';"],
  ],
  url: [
    ['db.py', 'engine("postgresql://app:§@db.invalid:5432/billing")'],
    ['cache.yml', 'url: redis://:§@cache:6379'],
    ['notes.md', 'git clone https://me:§@git.invalid/a.git'],
  ],
  'connection-string': [
    ['Web.config', '<add connectionString="Server=db;User Id=sa;Password=§;Encrypt=true"/>'],
    ['Db.cs', 'Open("Driver={SQL Server};Uid=sa;Pwd=§");'],
    ['Db.java', 'connect("jdbc:mysql://db/billing?user=app&password=§&ssl=true");'],
    ['db.go', 'sql.Open("postgres", "host=db password=§ sslmode=disable")'],
  ],
  prose: [
    ['setup.md', '- **Password**: `§`'],
    ['setup.md', '**Password:** §'],
    ['setup.txt', 'The password is §.'],
  ],
  japanese: [
    ['手順.md', 'パスワード：§'],
    ['手順.md', '- **パスワード**: §（毎月変更）'],
    ['手順.md', '**パスワード：**§'],
    ['手順.txt', 'ﾊﾟｽﾜｰﾄﾞ:§'],
    ['手順.txt', 'ID: admin PW: §'],
    ['手順.txt', 'ＰＷ＝§'],
    ['手順.txt', '【パスワード】§'],
    ['手順.txt', '初期パスワードは「§」です。'],
    ['手順.txt', '管理者のパスワードは§です。'],
    ['手順.txt', 'パスワード（本番）　§'],
    ['手順.txt', 'ID/パスワード：admin / §'],
    ['手順.md', '## パスワード\n\n§\n'],
    ['Db.java', '// パスワード：§'],
  ],
  'table-row': [
    ['環境.docx', 'パスワード | §'],
    ['環境.xlsx', 'B5:F5 | ID | admin | パスワード | § | 本番'],
    ['環境.xlsx', 'B5:E5 | DBパスワード |  |  | §'],
    ['setup.md', '| Item | Value |\n| --- | --- |\n| Password | `§` |'],
    ['setup.html', '<tr><th>パスワード</th><td>§</td></tr>'],
  ],
  'table-column': [
    ['setup.md', '| User | Password | Note |\n|---|---|---|\n| a | - | |\n| admin | § | shared |'],
    ['環境.xlsx', 'B2:E2 | 環境 | ユーザー | パスワード | 備考\nC3:E3 | admin | § | 共用'],
    ['users.csv', 'name,password,role\n"Doe, J",§,admin'],
    ['users.tsv', '氏名\tパスワード\n担当\t§'],
  ],
};

const KEY_FORMS: Record<string, readonly Form[]> = {
  'api-key': [
    ['client.py', 'API_KEY = "§"'],
    ['request.http', 'X-Api-Key: §'],
    ['手順.md', 'APIキー：§'],
  ],
  token: [
    ['ci.yml', 'auth_token: §'],
    ['client.js', "fetch('https://api.invalid/v1?access_token=§&page=2')"],
  ],
  'client-secret': [['oauth.json', '{"client_secret":"§"}']],
  'aws-secret': [['aws.ini', 'aws_secret_access_key = §']],
  'azure-storage': [['local.json', '"Storage": "AccountName=a;AccountKey=§;EndpointSuffix=invalid"']],
  'signing-key': [['app.env', 'HMAC_KEY=§']],
  authorization: [
    ['call.sh', 'curl -H "Authorization: Bearer §" https://api.invalid/'],
    ['client.js', "headers: { Authorization: 'Basic §' }"],
  ],
};

/** Vendors' tokens are placed under no telling name, so that only their shape gives them away. */
const TOKEN_FORMS: readonly Form[] = [
  ['notes.md', 'Use § for staging.'],
  ['client.ts', "connect('§');"],
  ['手順.txt', '値は§です'],
];

const vendorTokens = (draw: Draw): Record<string, string> => ({
  'aws-id': `AKIA${draw(16, UPPER + DIGITS)}`,
  github: `ghp_${draw(36)}`,
  'github-fine-grained': `github_pat_${draw(22)}_${draw(59)}`,
  gitlab: `glpat-${draw(20)}`,
  'gitlab-runner': `glrt-${draw(20)}`,
  npm: `npm_${draw(36)}`,
  slack: `xoxb-${draw(12, DIGITS)}-${draw(12, DIGITS)}-${draw(24)}`,
  openai: `sk-proj-${draw(74, URL_SAFE)}T3Blbk${'FJ'}${draw(74)}`,
  anthropic: `sk-ant-api03-${draw(93, URL_SAFE)}AA`,
  groq: `gsk_${draw(52)}`,
  huggingface: `hf_${draw(34, LOWER + UPPER)}`,
  linear: `lin_api_${draw(40)}`,
  notion: `ntn_${draw(11, DIGITS)}${draw(35)}`,
  sendgrid: `SG.${draw(22, URL_SAFE)}.${draw(43, URL_SAFE)}`,
  shopify: `shpat_${draw(32, HEX)}`,
  grafana: `glsa_${draw(32)}_${draw(8, HEX)}`,
  '1password': `ops_${btoa(JSON.stringify({ a: draw(122) }))}`,
  vault: `hvs.${draw(95, URL_SAFE)}`,
  vercel: `vcp_${draw(40)}`,
  databricks: `dapi${draw(32, HEX)}`,
  docker: `dckr_pat_${draw(27)}`,
  figma: `figd_${draw(40)}`,
  jwt: `${btoa('{"alg":"HS256"}')}.eyJ${draw(60, URL_SAFE)}.${draw(43, URL_SAFE)}`,
  google: `AIza${draw(35, URL_SAFE)}`,
  'google-oauth': `GOCSPX-${draw(28, URL_SAFE)}`,
  stripe: `sk_live_${draw(24)}`,
  'stripe-webhook': `whsec_${draw(32)}`,
  pypi: `pypi-AgE${draw(90, URL_SAFE)}`,
  rubygems: `rubygems_${draw(48, HEX)}`,
  nuget: `oy2${draw(43, LOWER + DIGITS)}`,
  digitalocean: `dop_v1_${draw(64, HEX)}`,
  twilio: `SK${draw(32, HEX)}`,
  mailgun: `key-${draw(32, HEX)}`,
  square: `sq0atp-${draw(22)}`,
  atlassian: `ATATT3${draw(180, URL_SAFE)}`,
  postman: `PMAK-${draw(24, HEX)}-${draw(34, HEX)}`,
  'new-relic': `NRAK-${draw(27, UPPER + DIGITS)}`,
  sentry: `sntryu_${draw(64, HEX)}`,
  doppler: `dp.pt.${draw(43)}`,
  pulumi: `pul-${draw(40, HEX)}`,
  tailscale: `tskey-auth-${draw(12)}-${draw(32)}`,
  supabase: `sbp_${draw(40, HEX)}`,
  age: `AGE-SECRET-KEY-1${draw(58, UPPER + DIGITS)}`,
  'encoded-private-key': btoa(`${armour('BEGIN', 'RSA ')}\n${draw(128, BASE64)}`),
});

const WEBHOOK_FORMS: readonly Form[] = [
  ['notify.py', `post("https://hooks.${'slack'}.com/services/T0AAAAAAA/B0BBBBBBB/§")`],
  ['notify.sh', 'curl https://discord.com/api/webhooks/1234567890/§'],
  ['files.md', 'https://a.blob.invalid/c/d.zip?sv=2022-11-02&sp=r&sig=§'],
];

export const armour = (edge: 'BEGIN' | 'END', type = '') => `-----${edge} ${type}PRIVATE KEY-----`;

function privateKeyForms(draw: Draw): Form[] {
  const body = [draw(64, BASE64), draw(64, BASE64), '§'];
  const block = (type?: string) => [armour('BEGIN', type), ...body, armour('END', type)];
  const encrypted = block('RSA ').toSpliced(
    1,
    0,
    'Proc-Type: 4,ENCRYPTED',
    `DEK-Info: AES-128-CBC,${draw(32, HEX)}`,
    '',
  );
  return [
    ['notes.md', block('OPENSSH ').join('\n')],
    ['notes.txt', encrypted.join('\n')],
    ['values.yaml', `tls:\n  key: |\n    ${block('EC ').join('\n    ')}`],
    ['account.json', JSON.stringify({ private_key: `${block().join('\n')}\n` })],
    ['Keys.java', `String pem = "${block().join('\\n" +\n    "')}";`],
    ['Keys.cs', `pem.Append("${block().join('");\npem.Append("')}");`],
    ['app.env', `PEM=${block().join(' ')}`],
    ['cut-off.txt', block('RSA ').slice(0, -1).join('\n')],
  ];
}

/** Draws the same random texts for the same seed. */
export function drawer(seed: number | string): Draw {
  let drawn = 0;
  return (length, alphabet = ALNUM) => {
    const bytes = createHash('shake256', { outputLength: length }).update(`${seed} ${drawn++}`).digest();
    return Array.from(bytes, (byte) => alphabet.charAt(byte % alphabet.length)).join('');
  };
}

export function pick(draw: Draw, choices: readonly string[]): string {
  return choices[Number.parseInt(draw(2, HEX), 16) % choices.length] ?? '';
}

const WORDS = `sakura momiji kanri yokohama hanabi fujisan tanaka suzuki hokkaido kaihatsu honban eigyo keiri tsubasa
  winter welcome falcon orange dragon sunshine monkey coffee michael jessica`.split(/\s+/);
const SECOND_WORDS = ['pass', 'pw', 'db', 'admin', 'dev', 'prod', 'sys', 'app', 'mail', 'taro', 'blue', 'secret'];
const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** How people put a password together, from two words, two digits, a year, four digits and a sign. */
const CHOSEN_SHAPES: ((part: Record<'word' | 'second' | 'two' | 'year' | 'four' | 'sign', string>) => string)[] = [
  ({ word, four }) => word + four,
  ({ word, second, two }) => `${word}_${second}${two}`,
  ({ word, year, sign }) => capital(word) + year + sign,
  ({ word, sign, year }) => capital(word) + sign + year,
  ({ word, year }) => capital(word) + year,
  ({ word, second, two }) => word + second + two,
  ({ word, second, year }) => `${word}-${second}-${year}`,
  ({ word, year }) => `${word}_${year}`,
  ({ word, second, two, sign }) => capital(word) + capital(second) + two + sign,
  ({ word, second, two }) => `${capital(word)}_${capital(second)}${two.charAt(1)}`,
  ({ word, sign, two }) => word + sign + two,
  ({ word, sign }) => `${capital(word).replace('a', '@').replace('o', '0').replace('e', '3')}1${sign}`,
  ({ word }) => `${word}123`,
  ({ word, second, year }) => word + year + second,
];
export const CHOSEN_SHAPE_COUNT = CHOSEN_SHAPES.length;

/** A password as people choose them. Consecutive seeds go through all the shapes. */
export function chosenPassword(draw: Draw, seed: number): string {
  return CHOSEN_SHAPES[seed % CHOSEN_SHAPE_COUNT]({
    word: pick(draw, WORDS),
    second: pick(draw, SECOND_WORDS),
    two: draw(1, '0012345789') + draw(1, DIGITS),
    year: `20${draw(1, '12')}${draw(1, DIGITS)}`,
    four: draw(4, DIGITS),
    sign: draw(1, '!!#@'),
  });
}

/** The same samples for the same seed, each with a secret of its own. */
export function madeUpSecrets(seed = 1): Sample[] {
  const draw = drawer(seed);
  const password = () => `${draw(1, UPPER)}${draw(6, LOWER)}${draw(1, '!@_-')}${draw(4)}${draw(2, DIGITS)}`;
  const fill = (kind: string, forms: readonly Form[], make: () => string) =>
    forms.map(([file, form]): Sample => {
      const secret = make();
      return { kind, file, text: form.replace('§', () => secret), secret };
    });
  return [
    ...Object.entries(PASSWORD_FORMS).flatMap(([kind, forms]) => fill(`password-${kind}`, forms, password)),
    ...Object.entries(KEY_FORMS).flatMap(([kind, forms]) => fill(kind, forms, () => draw(40))),
    ...TOKEN_FORMS.flatMap((form) =>
      Object.entries(vendorTokens(draw)).flatMap(([kind, token]) => fill(kind, [form], () => token)),
    ),
    ...fill('secret-url', WEBHOOK_FORMS, () => draw(44)),
    ...fill('pin', [['手順.txt', '暗証番号：§']], () => draw(6, DIGITS)),
    ...fill('pin', [['手順.txt', '暗証番号は§です']], () => draw(6, '０１２３４５６７８９')),
    ...fill('private-key', privateKeyForms(draw), () => draw(64, BASE64)),
    ...fill('private-key', privateKeyForms(draw), () => draw(12)),
  ];
}
