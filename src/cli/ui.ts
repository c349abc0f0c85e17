import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Command, InvalidArgumentError } from "commander";
import sirv from "sirv";
import { SafehedgeError } from "../base/errors.ts";
import { PAGE_FOLDER } from "../node/page-folder.ts";

const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 8357;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

/** Returns the port. sirv lists the folder once and answers from that list, so no path can lead outside it. */
async function serve(port: number): Promise<number> {
  const files = sirv(PAGE_FOLDER, {
    etag: true,
    setHeaders(response) {
      response.setHeader("Cache-Control", "no-cache");
      response.setHeader("X-Content-Type-Options", "nosniff");
    },
  });
  const server = createServer((request, response) => {
    if (request.method === "GET" || request.method === "HEAD") files(request, response);
    else response.writeHead(405, { Allow: "GET, HEAD" }).end();
  });
  await once(server.listen(port, LOOPBACK), "listening").catch(({ code, message }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "another program is using it" : message;
    throw new SafehedgeError("option", {
      cause: `Cannot listen on port ${port}: ${cause}`,
      remedies: [{ advice: "To take any free one", set: { port: 0 } }],
    });
  });
  return (server.address() as AddressInfo).port;
}

export function define(command: Command): void {
  command
    .option("--port <number>", `the port; 0 takes any free one (default: ${USUAL_PORT}, or any free one)`, parsePort)
    .addHelpText("after", `\nThe page is static. To host it elsewhere, copy this folder:\n  ${PAGE_FOLDER}`)
    .action(async (flags: { port?: number }) => {
      const port = await (flags.port === undefined ? serve(USUAL_PORT).catch(() => serve(0)) : serve(flags.port));
      process.stdout.write(`http://${LOOPBACK}:${port}/\n`);
      process.stderr.write("Open that address in a browser. Your files never leave this machine. Ctrl-C stops.\n");
    });
}
