import { spawn } from 'node:child_process';

/** Has git's own HTTP backend answer a request, from the repositories in the sandbox. `path` replaces the request's. */
export async function serveGit(box, request, response, path = request.url.split('?')[0]) {
  const env = {
    PATH: box.env.PATH,
    PATH_INFO: path,
    QUERY_STRING: request.url.split('?')[1] ?? '',
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    GIT_PROJECT_ROOT: box.dir,
    GIT_HTTP_EXPORT_ALL: '1',
  };
  const backend = spawn('git', ['http-backend'], { env });
  request.pipe(backend.stdin.on('error', () => {}));
  const output = Buffer.concat(await backend.stdout.toArray());
  const end = output.indexOf('\r\n\r\n');
  const lines = output.toString('latin1', 0, end).split('\r\n');
  const headers = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(Number.parseInt(headers.Status ?? '200', 10), headers).end(output.subarray(end + 4));
}
