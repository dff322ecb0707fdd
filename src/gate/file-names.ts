/** What a name alone says about a file. Every test ignores letter case. */
import { fileTypeOf } from '../text/file-types.ts';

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
  return fileTypeOf(name).kind === 'binary';
}

/** Office and LibreOffice keep one of these, with the user's name in it, beside each open document. */
export function isOfficeLock(name: string): boolean {
  return name.startsWith('~$') || name.startsWith('.~lock.');
}
