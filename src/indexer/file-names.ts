/** What a name alone says about a file. Every test ignores letter case. */

const NEVER_ENTERED = /^(\.git|\.hg|\.svn|node_modules)$/i;

const SENSITIVE_NAMES = [
  /^\.env([._-].*|rc)?$|\.env$|^\.dev\.vars$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)|^ssh_host_.*_key$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx?|gpg|ovpn|publishsettings)$/,
  /^[._](npmrc|yarnrc\.yml|netrc|pypirc|pgpass|htpasswd|htdigest|git-credentials|dockercfg|s3cfg|boto|vault-token|my\.cnf)$/,
  /\.tfstate$|\.tfstate\.|\.tfvars(\.json)?$/,
  /^(\.?credentials|client_secret.*|service[-_]?account.*key.*|\.?secrets)\.(json|ya?ml|toml|xml|ini|csv)$/,
  /^(credentials|kubeconfig|pgpass\.conf|shadow)$|\.kubeconfig$/,
  /^\.\w*_history$/,
];
const SENSITIVE_FOLDERS = /(^|\/)\.(ssh|aws|azure|gnupg|kube)\/|(^|\/)\.docker\/config\.json$/;
const TEMPLATE = /\.(example|sample|template|dist|defaults?)(\.env)?$|^(example|sample)\.env$/;
const BACKUP_SUFFIX = /(\.(bak|backup|old|orig|save)|~)$/;

const BINARY_EXTENSIONS = new Set(
  `png jpg jpeg gif bmp ico webp tif tiff psd heic avif mp3 mp4 m4a wav ogg flac avi mov mkv webm wmv
   zip gz tgz bz2 xz zst 7z rar lzh tar jar war ear whl nupkg apk ipa dmg iso cab msi deb rpm
   exe dll so dylib a o lib pdb class pyc pyo wasm node syso ttf otf ttc woff woff2 eot
   sqlite sqlite3 mdb accdb parquet npy npz pkl onnx safetensors shard`.split(/\s+/),
);

export function isNeverEntered(name: string): boolean {
  return NEVER_ENTERED.test(name);
}

export function hasSensitiveName(path: string): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf('/') + 1).replace(BACKUP_SUFFIX, '');
  return (
    SENSITIVE_FOLDERS.test(lower) || (SENSITIVE_NAMES.some((pattern) => pattern.test(name)) && !TEMPLATE.test(name))
  );
}

export function hasBinaryExtension(name: string): boolean {
  const dot = name.lastIndexOf('.');
  return dot > 0 && BINARY_EXTENSIONS.has(name.slice(dot + 1).toLowerCase());
}

/** Office and LibreOffice keep one of these, with the user's name in it, beside each open document. */
export function isOfficeLock(name: string): boolean {
  return name.startsWith('~$') || name.startsWith('.~lock.');
}
