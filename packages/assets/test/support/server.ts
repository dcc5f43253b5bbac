import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * Serves `files` on loopback until the end of the test. A file is content or a handler, and may be replaced at any
 * time. `requests` lists the paths asked for.
 */
export async function serve(files) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.split('?')[0].slice(1));
    const file = files[path];
    requests.push(path);
    if (typeof file === 'function') file(response, request);
    else if (file === undefined) response.writeHead(404).end();
    else response.writeHead(200, { 'content-length': Buffer.byteLength(file) }).end(file);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}

/** A handler that sends half of `content`, and the rest on `finish()`. */
export function holdBack(content) {
  const bytes = Buffer.from(content);
  const half = bytes.length >> 1;
  const events = {};
  const [started, closed, finished] = ['start', 'close', 'finish'].map(
    (name) => new Promise((resolve) => Object.assign(events, { [name]: resolve })),
  );
  const handler = (response) => {
    response.on('close', events.close);
    response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, half), events.start);
    finished.then(() => response.end(bytes.subarray(half)));
  };
  return Object.assign(handler, { started, closed, finish: events.finish });
}
