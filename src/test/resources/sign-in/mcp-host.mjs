// An MCP host that is given only a server's URL. It prints where its user signs in, and then what a tool answers.
import { once } from 'node:events';
import http from 'node:http';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [url, tool] = process.argv.slice(2);
setTimeout(() => process.exit(1), 30_000).unref();
const callbacks = http.createServer((request, response) => response.end('You can close this page.')).listen(0, '127.0.0.1');
await once(callbacks, 'listening');
const redirectUrl = `http://127.0.0.1:${callbacks.address().port}/callback`;

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl] },
  clientInformation: () => ({ client_id: 'mcp-host' }),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => { kept.tokens = tokens; },
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => { kept.verifier = verifier; },
  redirectToAuthorization: (address) => console.log(address.href),
};
const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const client = () => new Client({ name: 'host', version: '1' });

const callback = once(callbacks, 'request');
const first = transport();
await client().connect(first).catch((error) => { if (!(error instanceof UnauthorizedError)) throw error; });
const [request] = await callback;
await first.finishAuth(new URL(request.url, redirectUrl).searchParams.get('code'));

const signedIn = client();
await signedIn.connect(transport());
console.log(JSON.stringify(await signedIn.callTool({ name: tool, arguments: { id: 'by-the-host' } })));
process.exit(0);
