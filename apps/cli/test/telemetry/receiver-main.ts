// An OTLP receiver for the node's network. It prints each request's body as a line.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const { hostname, port } = new URL(process.argv[2]);
createServer((request, response) => {
  text(request).then(
    (body) => process.stdout.write(`${body}\n`, () => response.end('{}')),
    () => response.destroy(),
  );
}).listen(Number(port), hostname);
