import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createMasker } from '../../src/gate/secrets/mask.ts';
import { armour, madeUpSecrets } from './made-up.ts';

const mask = createMasker([]);
const samples = madeUpSecrets();
const secretOf = (kind) => samples.find((sample) => sample.kind === kind).secret;
const lineCount = (text) => text.split('\n').length;

describe('made-up secrets', () => {
  test.each(samples)('$kind in $file (%#)', async ({ file, text, secret }) => {
    const result = await mask(file, text);
    expect(result.text).not.toContain(secret.slice(0, 8));
    expect(result.text).not.toContain(secret.slice(-6));
    expect(lineCount(result.text)).toBe(lineCount(text));
    expect(result.masked.map(({ line }) => line)).toContain(lineCount(text.slice(0, text.indexOf(secret))));
    expect(await mask(file, result.text)).toEqual({ text: result.text, masked: [] });
  });
});

// What stands between « and » must become the mask, and nothing else may change.
test.each([
  ['a.py', 'DB_PASSWORD = "«hunter»"  # rotate'],
  ['a.py', 'password = "«correct horse battery staple»"'],
  ['a.py', 'password = "«a\\"b c1»"; user = "app"'],
  ['a.py', 'DSN = """\nDB_PASSWORD=«hunter22»\n"""'],
  ['a.sql', "CREATE USER app IDENTIFIED BY '«it''s-42»';"],
  ['a.sql', 'CREATE USER app IDENTIFIED BY «tiger»;'],
  ['a.vb', 'Const DbPassword As String = "«tiger»"'],
  ['a.cs', 'var password = @"«tiger\\»";'],
  ['a.yml', 'password: «hunter» # old'],
  ['a.yml', 'password: «two words»'],
  ['a.yml', 'password: «123456»'],
  ['a.yml', 'password: «qwerty»'],
  ['a.yml', 'password: «asdf12»'],
  ['a.yml', 'password: «0000»'],
  ['a.yml', 'password: &db «hunter22»'],
  ['a.yml', 'password:\n  «hunter22»\nport: 1'],
  ['a.yml', '- password: >-\n    «first»\n    «second»\n  port: 1'],
  ['a.env', 'DB_PASSWORD=«correct.horse.battery»'],
  ['a.env', 'DB_PASSWORD=«a#b;c&d(e»'],
  ['a.env', 'DB_PASSWORD=«Password1»'],
  ['a.env', 'DB_PASSWORD=«$ecr3t-42»'],
  ['a.env', '# DB_PASSWORD=«hunter»'],
  ['a.ini', 'dsn=Server=db;Password=«two words»;Pooling=true'],
  ['a.config', '<add connectionString="Password=«tiger»;User ID=sa"/>'],
  ['a.txt', 'amqp://app:«p@ss:w0rd»@queue/jobs'],
  ['a.md', 'Password: «hunter»'],
  ['a.md', 'Login password: «hunter»'],
  ['a.php', "$pass = '«tiger»';"],
  ['a.env', 'DB_PASSWORD=«*Abcdef»'],
  ['a.env', 'DB_PASSWORD=«Zx[k-91ab»'],
  ['a.json', '"password": "«+aB1.cd+»"'],
  ['a.json', '"password": "«Summer 2024!»"'],
  ['a.md', 'パスワード：«P@ss(w0rd)»'],
  ['a.md', "パスワード：«ab'12cd»"],
  ['a.md', 'パスワード: «abc123» / ID: admin'],
  ['a.md', 'ID：admin　PASS：«sakura»'],
  ['a.md', '| ID | PASS |\n|-|-|\n| a | «abc123» |'],
  ['a.xlsx', 'A1:C1 | No | システム | パスワード\nA2:D2 | 1 | 会計 | «abc123» | 初期パスワード\nC3 | «def456»'],
  ['a.xlsx', 'A1:B1 | パスワード | «Sakura»'],
  ['a.xlsx', 'A1:B1 | Oracle19c パスワード | «abc123»（仮）'],
  ['a.xlsx', 'A1 | パスワード\nA2 | «abc123»'],
  ['a.md', 'パスワード：«sakura»'],
  ['a.html', '<p>password: «kumo2931x»</p><h2>Retries</h2><p>パスワード：«sora4471»<br>Then sign in</p>'],
  ['a.md', 'パスワード：«Password1»（初期値）'],
  ['a.md', 'パスワード：«ａｂｃ１２３»'],
  ['a.md', 'パスワード：«abc123»、ID：admin'],
  ['a.md', 'パスワード：\n«abc123»'],
  ['a.docx', 'パスワード | «sakura»'],
  ['a.docx', 'パスワード | «password1»'],
  ['a.docx', 'パスワード | «user1234» | ログイン用'],
  ['a.xlsx', 'A1:D1 | ユーザー | admin | パスワード | «sakura»'],
  ['a.xlsx', 'A1:C1 | ID | パスワード | 備考\nA2:C2 | admin | «sakura» | v2-only\nA3:B3 | guest | «1234»'],
  ['a.md', '| User | Password |\n|--|--|\n| admin | «hunter» |\n\n| Host | Name |\n|--|--|\n| a | web01 |'],
  ['a.csv', 'id,password\n1,"«a,b-123»"\n2,«hunter»'],
  ['a.env', 'DB_PASSWORD_READONLY=«Xk9mQ2vLp7Zr»\nAPI_KEY_STRIPE=«q8Zt3NwB1xLc»'],
  ['a.properties', 'db.password.admin=«Xk9(mQ2;vLp7Zr»'],
  ['a.yml', 'passwords:\n  app: «Xk9mQ2vLp7Zr»\n  batch: «Winter2024!»\nbuild: q8Zt3NwB1xLc'],
  ['a.xlsx', 'A1:D1 | 項目 | 開発 | 検証 | 本番\nA2:D2 | パスワード | «devpass» | «abc123» | «Xk9mQ2vLp7Zr»'],
  ['a.md', '| 項目 | 開発 | 検証 | 本番 |\n|-|-|-|-|\n| パスワード | «abc123» | - | «def456» |'],
  ['a.xlsx', 'A2:C2 | パスワード | DBに接続するときに使う | «Xk9mQ2vLp7Zr»'],
  ['a.xlsx', 'A1:B1 | ユーザー | 初期パスワード ※変更必須\nA2:B2 | admin | «Xk9mQ2vLp7Zr»'],
  ['a.csv', 'user;password;role\nadmin;«hunter»;owner'],
  ['a.config', '<setting name="DbPassword" serializeAs="String">\n  <value>«hunter»</value>\n</setting>'],
  ['a.yml', 'DbPassword:\n  Type: String\n  NoEcho: true\n  Default: «hunter»\nSize:\n  Default: large'],
  ['a.yml', '- name: DB_PASSWORD\n  value: «hunter»\n- name: BUILD\n  value: q8Zt3NwB1xLc'],
  [
    'a.yml',
    'kind: Secret\ndata:\n  user: «YWRtaW4=»\n  db: "«aHVudGVy»"\n---\nkind: ConfigMap\ndata:\n  mode: ZmFzdA==',
  ],
  ['a.yml', 'data:\n  db: «aHVudGVy»\nkind: Secret\nmetadata:\n  name: db'],
  ['a.yml', 'kind: Secret\nstringData:\n  app.ini: |\n    «[db]x»\n\n    «user: app»\n  b: «lion»\ntype: Opaque'],
  ['a.js', "new Sequelize('shop', 'shop_user01', '«tiger»')"],
  ['a.php', "'password' => Hash::make('«tiger»'),"],
  ['a.java', 'user.setPassword(passwordEncoder.encode("«tiger»"));'],
  ['a.sql', "INSERT INTO users (name, password) VALUES ('a', crypt('«tiger»', gen_salt('bf')));"],
  ['a.md', 'admin / «yokohama_db09» でログイン'],
  ['a.md', 'パスワードは «james2024» です'],
  ['a.env', 'SCREEN_PASSWORD=«some!Password»\nDB_PASSWORD=«E10023»\nREQUIRE_PASS=«tiger»'],
  ['a.sql', 'CONNECT scott/«Xk9mQ2vLp7Zr»@ORCL\nconn scott/«tiger»\n'],
  [
    'a.sql',
    "INSERT INTO users (name, password, role) VALUES ('a,b', '«tiger»', 'owner'), (f(1, 2), '«lion»', 'guest');",
  ],
  ['a.bat', 'net use Z: \\\\nas\\share «Xk9mQ2vLp7Zr» /user:svc'],
  ['a.ps1', '$secure = "«Xk9mQ2vLp7Zr»" | ConvertTo-SecureString -AsPlainText -Force'],
  ['a.py', 'requests.get(url, auth=("svc", "«hunter»"))'],
  ['a.py', 'Client("db01", "svc", "«Xk9mQ2vLp7Zr»")'],
])('masks only the value in %s: %j', async (file, marked) => {
  const { text } = await mask(file, marked.replace(/[«»]/g, ''));
  expect(text).toBe(marked.replace(/«.*?»/g, '[MASKED]'));
});

test.each([
  ['a.js', 'password = request.body.password'],
  ['a.md', 'password = request.body.password'],
  ['a.conf', 'password = request.body.password'],
  ['a.ts', 'password: string'],
  ['a.md', '  password: string;'],
  ['a.yml', 'password: string'],
  ['a.ts', 'const apiKey = "<your-key>";'],
  ['a.ts', 'login({ user, password: hashed2 })'],
  ['a.ts', 'const password = sha256(input);'],
  ['a.ts', 'log("password: " + password + ", token: " + token);'],
  ['a.java', 'String sql = "where password=\'" + password + "\'";'],
  ['a.java', 'static final String PARAM_PASSWORD = "password";'],
  ['a.java', 'static final String PASSWORD = "spring.datasource.password";'],
  ['a.py', 'password = os.environ["DB_PASSWORD"]'],
  ['a.py', 'password = getpass("Password: ")'],
  ['a.py', 'url = f"postgres://{user}:{password}@{host}/db"'],
  ['a.php', "'password' => 'required|min:8',"],
  ['a.tsx', 'type={hidden ? "password" : "search"}'],
  ['a.sh', 'echo "PASS: ipv6"'],
  ['a.go', 'token := "identifier"'],
  ['a.ts', 'parse({ password: "asdf" }, { password: "aaaaaaaa" }, { password: "bar" })'],
  ['a.rb', ":secret => 'change_me'"],
  ['a.md', 'https://jo:a%20secret@host.invalid'],
  ['a.yml', `token: \${TOKEN}`],
  ['a.yml', `password: \${{ secrets.DB_PASSWORD }}`],
  ['a.yml', 'password: {{ .Values.password | quote }}'],
  ['a.yml', "password: <%= ENV['DB_PASSWORD'] %>"],
  ['a.yml', 'password: !Ref DbPassword'],
  ['a.yml', 'password:\n  type: string'],
  ['a.yml', 'password_file: /run/secrets/db'],
  ['a.env', 'DB_PASSWORD=\nDB_PORT=5432'],
  ['a.env', 'API_KEY=your-api-key-here'],
  ['a.env', `GITHUB_TOKEN=ghp_${'x'.repeat(36)}`],
  ['a.sh', 'PASSWORD=$(cat /run/secrets/db)'],
  ['a.sh', 'mysql -u root -p"$DB_PASSWORD" billing'],
  ['a.sh', 'docker login --password-stdin'],
  ['en.json', '{ "password": "Enter your password", "confirmPassword": "Confirm password" }'],
  ['ja.json', '{ "password": "パスワード", "newPassword": "新しいパスワード" }'],
  ['a.html', '<input type="password" name="password" id="password">'],
  ['a.md', 'See https://host.invalid:8443/@scope/name and postgres://user:password@host'],
  ['a.md', "The entry is identified by 'format'."],
  ['a.md', 'Password: must be at least 8 characters'],
  ['a.md', 'パスワード：8文字以上の英数字'],
  ['a.md', 'パスワード：8～16文字'],
  ['a.md', 'パスワード：********'],
  ['a.md', 'パスワード：別紙参照'],
  ['a.md', 'パスワードはSHA256でハッシュ化する'],
  ['a.docx', 'パスワード | 必須 | 8文字以上\nemail | 必須 | 255文字以内'],
  ['a.xlsx', 'B5:E5 | パスワード | user_pw | VARCHAR2(64) | ○'],
  ['a.xlsx', 'B5:D5 | User | Password | Host'],
  ['a.md', "| Name | Type | Note |\n|--|--|--|\n| password | string | The user's password |\n| email | string | |"],
  ['a.go', `if strings.HasPrefix(text, "${armour('BEGIN')}") {\n\treturn parsePrivateKeyFromText(text)\n}`],
  ['a.md', 'Tests pass: `./gradlew test`'],
  ['a.md', 'Tests pass: `pytest`'],
  ['a.php', "$arguments = '--password='.$connection['password'];"],
  ['a.php', "        '--password='.$connection['password'],"],
  ['a.json', '{\n  "security.password": false,\n  "port": 1\n}'],
  ['a.md', 'It looks for the terms `password` or `secret` in a name.'],
  ['a.rst', 'If "<password>(.+?)</password>" is the pattern'],
  ['A.java', ' * 暗号化後のパスワードは、 {@link #keyLength} の長さとなる。'],
  [
    'a.md',
    '| No. | Field | Meaning |\n|---|---|---|\n| 1 | email | Address |\n| 2 | password | Chosen by the user |\n| 3 | lastLoginAt | When |',
  ],
  [
    'a.md',
    '| Field | Meaning |\n|---|---|\n| email | Address |\n| password | Chosen by the user |\n| address1 | Where |',
  ],
  ['a.xlsx', 'A2:C2 | 1 | email | アカウント\nA3:C3 | 2 | password | アカウント\nA4:C4 | 3 | lastSeenAt | アカウント'],
  [
    'a.xlsx',
    'A1 | members\nA2:C2 | member_id | mail | password\nA3 | parcels\nA4:C4 | parcel_no | weight | carrier_code',
  ],
  ['a.go', 'want := "e3b0c44298fc1c149afbf4c8996fb924"\nid := "3f2b8c1a-9d4e-4f6a-b7c8-1a2b3c4d5e6f"'],
])('leaves alone in %s: %j', async (file, text) => {
  expect(await mask(file, text)).toEqual({ text, masked: [] });
});

test('masks each line of a private key and keeps its frame', async () => {
  const body = secretOf('private-key');
  const framed = (...lines) => ['intro', armour('BEGIN'), ...lines, armour('END'), 'outro'].join('\n');
  expect(await mask('a.md', framed(body, body, 'Ab=='))).toEqual({
    text: framed('[MASKED]', '[MASKED]', '[MASKED]'),
    masked: [3, 4, 5].map((line) => ({ line, rule: 'private-key' })),
  });
});

test('masks a private key whose slashes are escaped', async () => {
  const body = secretOf('private-key').replace(/.{9}/g, '$&\\/');
  const framed = (inside) => `"${armour('BEGIN')}\\n${inside}\\n${armour('END')}"`;
  expect((await mask('a.json', framed(`${body}\\n${body}`))).text).toBe(framed('[MASKED]'));
});

test('nothing in a file switches masking off', async () => {
  const lines = [
    '// secretlint-disable',
    `${secretOf('github')} // secretlint-disable-line`,
    'password = "[MASKED]hunter22"',
  ];
  const { text, masked } = await mask('a.js', lines.join('\n'));
  expect(text).not.toMatch(/ghp_|hunter/);
  expect(masked).toEqual([
    { line: 2, rule: 'github' },
    { line: 3, rule: 'password-assignment' },
  ]);
});

test('secretlint leaves no profiling entries behind', async () => {
  expect((await mask('a.p12', secretOf('npm'))).masked).toEqual([{ line: 1, rule: 'npm' }]);
  expect(performance.getEntriesByType('mark')).toEqual([]);
});

test('masks every secret of a very long line, and a very long value to its end', async () => {
  const line = `{"password":"hunter22","t":"${secretOf('github')}"},`.repeat(1000);
  expect((await mask('a.json', line)).text).toBe('{"password":"[MASKED]","t":"[MASKED]"},'.repeat(1000));
  expect((await mask('a.env', `SECRET=${'aB3'.repeat(100_000)}`)).text).toBe('SECRET=[MASKED]');
  expect((await mask('a.txt', `Bearer ${'aB3'.repeat(100_000)}`)).text).toBe('Bearer [MASKED]');
});

test('any text keeps its lines, and masking it again changes nothing', async () => {
  const fragments = [
    ...[
      'password',
      'DB_PASSWORD',
      'token',
      'api_key',
      'パスワード',
      'PW',
      'user',
      'value',
      'name',
      'Bearer ',
      'https://',
    ],
    ...[...'=:：;,|"\'`\\<>{}()[]「」@&#$/ \t\n\n', ' | ', ': ', '="', '</', '|\n  ', '\\n', '\n|-|-|\n', '[MASKED]'],
    ...[
      'hunter22',
      'sakura',
      'kanri_pass01',
      'admin / ',
      'login("a", "',
      armour('BEGIN'),
      armour('END'),
      secretOf('github'),
      secretOf('private-key'),
    ],
  ];
  const texts = fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...fragments), weight: 12 }, fc.string({ unit: 'binary' })), {
      maxLength: 60,
      size: 'max',
    })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom('a.ts', 'a.yml', 'a.md', 'a.csv'), texts, async (file, text) => {
      const once = await mask(file, text);
      expect(lineCount(once.text)).toBe(lineCount(text));
      expect(once.masked.length > 0).toBe(once.text !== text);
      expect(await mask(file, once.text)).toEqual({ text: once.text, masked: [] });
    }),
    { seed: 5, numRuns: 1000 },
  );
});
