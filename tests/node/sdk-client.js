// Uses the server as the TypeScript SDK does, printing a line of JSON at each step.
const [url, generation] = process.argv.slice(2);
const identity = { name: `typescript ${generation}`, version: "1" };
const requestInit = { headers: { Authorization: `Bearer ${process.env.TOKEN}` } };
const print = (value) => console.log(JSON.stringify(value));

const changed = Promise.withResolvers();
const listChanged = { tools: { debounceMs: 0, onChanged: (_, tools) => changed.resolve(tools) } };
const listening = Promise.withResolvers();
const fetchAndNote = async (address, options) => {
  const response = await fetch(address, options);
  if (response.headers.get("content-type") === "text/event-stream") listening.resolve();
  return response;
};

const { Client, StreamableHTTPClientTransport } =
  generation === "1"
    ? {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
      }
    : await import("@modelcontextprotocol/client");
const client = new Client(identity, { listChanged, versionNegotiation: { mode: "auto" } });
const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit, fetch: fetchAndNote });
await client.connect(transport);

const { tools } = await client.listTools();
const found = await client.callTool({ name: "search", arguments: { query: "barel" } });
const [barrel] = JSON.parse(found.content[0].text).assets;
const [picture] = (await client.callTool({ name: "get_thumbnail", arguments: { id: barrel.id } })).content;
await listening.promise;
print({
  revision: transport.protocolVersion,
  tools: tools.map((tool) => tool.name),
  found: barrel.name,
  picture: picture.mimeType,
});

print({ tools: (await changed.promise).map((tool) => tool.name) });
await client.close();
