// Just enough of the Language Server Protocol to edit one file and ask about it.
import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";

/** Starts the server in `folder`, and resolves once it has loaded the project. */
export async function start(command, folder, file, text) {
  const server = spawn(command, { cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
  const uri = pathToFileURL(file).href;
  const waiting = new Map();
  let received = Buffer.alloc(0);
  let lastId = 0;
  let version = 0;

  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  const reply = (key) => new Promise((resolve) => waiting.set(key, resolve));
  const request = async (method, params) => {
    send({ id: ++lastId, method, params });
    const { result, error } = await reply(lastId);
    const contentModified = -32801;
    if (error?.code === contentModified) return request(method, params);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };

  const died = (code) => {
    throw new Error(`${command} ended with status ${code}`);
  };
  server.on("exit", died);
  server.stdout.on("data", (chunk) => {
    received = Buffer.concat([received, chunk]);
    for (;;) {
      const header = /^Content-Length: (\d+)\r\n\r\n/.exec(received.subarray(0, 40).toString());
      const end = header ? header[0].length + Number(header[1]) : Infinity;
      if (received.length < end) return;
      const message = JSON.parse(received.subarray(header[0].length, end));
      received = received.subarray(end);
      if (!message.method) waiting.get(message.id)(message);
      else if (message.id !== undefined) send({ id: message.id, result: null });
      else if (message.params?.quiescent) waiting.get("loaded")(message.params);
    }
  });

  const loaded = reply("loaded");
  await request("initialize", {
    rootUri: pathToFileURL(folder).href,
    capabilities: {
      experimental: { serverStatusNotification: true },
      textDocument: { diagnostic: {} },
    },
    initializationOptions: {
      cachePriming: { enable: false },
      checkOnSave: false,
      diagnostics: { experimental: { enable: true } },
    },
  });
  send({ method: "initialized", params: {} });
  const textDocument = { uri, languageId: "rust", version, text };
  send({ method: "textDocument/didOpen", params: { textDocument } });
  const { health, message } = await loaded;
  if (health !== "ok") throw new Error(`${command} did not load the project: ${message}`);

  return {
    /** Replaces the file's text, and asks `method` about the character at `offset`. */
    ask(text, offset, method, params = {}) {
      const change = { textDocument: { uri, version: ++version }, contentChanges: [{ text }] };
      send({ method: "textDocument/didChange", params: change });
      const lines = text.slice(0, offset).split("\n");
      const position = { line: lines.length - 1, character: lines.at(-1).length };
      return request(`textDocument/${method}`, { textDocument: { uri }, position, ...params });
    },
    stop() {
      server.off("exit", died).kill();
    },
  };
}
