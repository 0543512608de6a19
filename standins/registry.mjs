// A package registry over TLS on loopback: it serves the files in DIR/www, whatever their kind.
//
//   node registry.mjs DIR
//
// DIR gets ca.pem (a throwaway authority), log (a line for each request, with the credential that it
// carried) and, once it listens, ready: its port. It exits after twenty minutes.
import fs from "node:fs";
import https from "node:https";
import path from "node:path";
import { makeCertificate } from "./lib/certificate.mjs";

process.chdir(process.argv[2]);

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".json": "application/json" };

const server = https.createServer(makeCertificate(), (request, response) => {
  const url = path.normalize((request.url ?? "/").split("?")[0]);
  const file = ["", "/index.json", "/index.html"]
    .map((rest) => path.join("www", url + rest))
    .find((name) => fs.existsSync(name) && fs.statSync(name).isFile());
  const credential = request.headers.authorization ?? "";
  fs.appendFileSync("log", `${request.method} ${file ? 200 : 404} ${url} ${credential}\n`);
  const body = file ? fs.readFileSync(file) : Buffer.alloc(0);
  response.writeHead(file ? 200 : 404, {
    "Content-Type": TYPES[path.extname(file ?? "")] ?? "application/octet-stream",
    "Content-Length": body.length,
    "Cache-Control": "public, max-age=3600",
    Date: new Date().toUTCString(),
  });
  response.end(body);
});

server.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  fs.writeFileSync("ready.part", `${port}\n`);
  fs.renameSync("ready.part", "ready");
});
setTimeout(() => process.exit(), 1_200_000);
