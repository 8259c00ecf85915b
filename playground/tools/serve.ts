/** Serves the built page on loopback: `serve.ts [PORT]`. Port 0 takes any that is free. */

import { context, stop } from "esbuild";

const port = Number(process.argv[2] ?? 8080);
const server = await context({});
// esbuild serves from a process of its own, which can outlive this one while a connection is open.
process.once("SIGTERM", () => void stop().then(() => process.exit()));
try {
  const served = await server.serve({ host: "127.0.0.1", port, servedir: "dist" });
  console.log(`The playground is at http://127.0.0.1:${served.port}/`);
} catch (error) {
  console.error(`${error}\nChoose another port with: make playground PLAYGROUND_PORT=8081`);
  process.exit(1);
}
