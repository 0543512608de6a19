// A Go module proxy and checksum database over TLS, and a host of private modules, on loopback.
//
//   node go-proxy.mjs DIR MODULE...
//
// Each MODULE has the one version v1.0.0; one whose name ends in "tampered" is served with other
// contents than the database vouches for. DIR gets ca.pem (a throwaway authority), log (one line
// for each request) and, once all is listening, ready: "PROXY-PORT SUM-PORT GIT-PORT SUMDB-KEY".
// Bare repositories in DIR/git are served as files; those named locked* ask for DIR/password.
// It exits after ten minutes.
import crypto from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import path from "node:path";
import zlib from "node:zlib";
import { makeCertificate } from "./lib/certificate.mjs";

const VERSION = "v1.0.0";
const [dir, ...names] = process.argv.slice(2);
process.chdir(dir);

/** @typedef {Record<string, string>} Files */
/** @typedef {(url: string, request: http.IncomingMessage) => Buffer | string | number} Route */

/** @param {...(Buffer | string)} parts */
const sha256 = (...parts) =>
  parts.reduce((hash, part) => hash.update(part), crypto.createHash("sha256")).digest();

/** @param {string} line */
const log = (line) => fs.appendFileSync("log", `${line}\n`);

/** @param {string} name */
const goMod = (name) => `module ${name}\n\ngo 1.21\n`;

/** @type {(name: string, word: string) => Files} */
const moduleFiles = (name, word) => ({
  [`${name}@${VERSION}/go.mod`]: goMod(name),
  [`${name}@${VERSION}/word.go`]: `package ${path.basename(name)}\n\nconst Word = "${word}"\n`,
});

/** Go's "h1:" hash of a set of files. @param {Files} files */
function dirHash(files) {
  const lines = Object.keys(files)
    .sort()
    .map((name) => `${sha256(files[name]).toString("hex")}  ${name}\n`);
  return `h1:${sha256(...lines).toString("base64")}`;
}

/** Little-endian fields, each as [bytes, value]. @param {...[number, number]} fields */
function pack(...fields) {
  return Buffer.concat(
    fields.map(([size, value]) => {
      const field = Buffer.alloc(size);
      field.writeUIntLE(value, 0, size);
      return field;
    }),
  );
}

/** An archive with nothing compressed. @param {Files} files */
function zip(files) {
  let body = Buffer.alloc(0);
  let index = Buffer.alloc(0);
  for (const [file, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(file), Buffer.from(text)];
    const crc = zlib.gzipSync(data).subarray(-8).readUInt32LE();
    const sizes = pack([4, crc], [4, data.length], [4, data.length], [2, name.length], [2, 0]);
    const header = Buffer.concat([pack([2, 10], [4, 0], [4, 0]), sizes]);
    const place = pack([6, 0], [4, 0], [4, body.length]);
    index = Buffer.concat([index, pack([4, 0x02014b50], [2, 10]), header, place, name]);
    body = Buffer.concat([body, pack([4, 0x04034b50]), header, name, data]);
  }
  const count = Object.keys(files).length;
  const end = pack([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, index.length], [4, body.length], [2, 0]);
  return Buffer.concat([body, index, end]);
}

/** The root of a Merkle tree, as RFC 6962 defines it. @type {(leaves: Buffer[]) => Buffer} */
function treeHash(leaves) {
  if (leaves.length === 1) return leaves[0];
  const left = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return sha256(Buffer.of(1), treeHash(leaves.slice(0, left)), treeHash(leaves.slice(left)));
}

/** A database small enough for one tile. @param {string} name */
function makeDatabase(name) {
  const records = names.map(
    (module) =>
      `${module} ${VERSION} ${dirHash(moduleFiles(module, "hello"))}\n` +
      `${module} ${VERSION}/go.mod ${dirHash({ "go.mod": goMod(module) })}\n`,
  );
  const leaves = records.map((record) => sha256(Buffer.of(0), record));
  const { publicKey, privateKey } = crypto.generateKeyPairSync("ed25519");
  const raw = publicKey.export({ type: "spki", format: "der" }).subarray(-32);
  const key = Buffer.concat([Buffer.of(1), raw]);
  const id = sha256(`${name}\n`, key).subarray(0, 4);
  const tree = `go.sum database tree\n${leaves.length}\n${treeHash(leaves).toString("base64")}\n`;
  const signature = Buffer.concat([id, crypto.sign(null, Buffer.from(tree), privateKey)]);
  const signed = `${tree}\n\u2014 ${name} ${signature.toString("base64")}\n`;

  /** @type {Route} */
  const route = (url) => {
    const at = names.findIndex((module) => url === `/lookup/${module}@${VERSION}`);
    if (at >= 0) return `${at}\n${records[at]}\n${signed}`;
    if (url === `/tile/8/0/000.p/${leaves.length}`) return Buffer.concat(leaves);
    return { "/latest": signed, "/supported": "" }[url] ?? 404;
  };
  return { name, route, key: `${name}+${id.toString("hex")}+${key.toString("base64")}` };
}

/** @type {Route} */
function routeProxy(url, request) {
  const [, forwarded] = url.split(`/sumdb/${database.name}`);
  if (forwarded) return database.route(forwarded, request);
  const [name, file] = url.slice(1).split("/@v/");
  if (!names.includes(name)) return 404;
  /** @type {Record<string, string | Buffer>} */
  const answers = {
    list: `${VERSION}\n`,
    [`${VERSION}.info`]: JSON.stringify({ Version: VERSION, Time: "2024-01-01T00:00:00Z" }),
    [`${VERSION}.mod`]: goMod(name),
    [`${VERSION}.zip`]: zip(moduleFiles(name, name.endsWith("tampered") ? "changed" : "hello")),
  };
  return answers[file] ?? 404;
}

/** @type {Route} */
function routeGit(url, request) {
  if (url.startsWith("/locked")) {
    const password = fs.readFileSync("password", "utf8").trim();
    if (request.headers.authorization !== `Basic ${btoa(`person:${password}`)}`) return 401;
  }
  const file = path.join("git", path.normalize(url));
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file) : 404;
}

/** @type {(role: string, server: http.Server, route: Route) => Promise<number>} */
function serve(role, server, route) {
  server.on("tlsClientError", () => log(`${role} handshake failed`));
  server.on("request", (request, response) => {
    const url = (request.url ?? "/").split("?")[0];
    const answer = route(url, request);
    const status = typeof answer === "number" ? answer : 200;
    log(`${role} ${status} ${url}`);
    response.writeHead(status, status === 401 ? { "WWW-Authenticate": 'Basic realm="git"' } : {});
    response.end(typeof answer === "number" ? "" : answer);
  });
  return new Promise((resolve) =>
    server.listen(0, "127.0.0.1", () =>
      resolve(/** @type {import("node:net").AddressInfo} */ (server.address()).port),
    ),
  );
}

// Go sends "localhost" past every proxy, and so past a fence's; it does not know the capital.
const tls = makeCertificate();
const sumPort = await serve("sumdb", https.createServer(tls), (...got) => database.route(...got));
const database = makeDatabase(`Localhost:${sumPort}`);
const proxyPort = await serve("proxy", https.createServer(tls), routeProxy);
const gitPort = await serve("git", http.createServer(), routeGit);
log("listening");
fs.writeFileSync("ready.part", `${proxyPort} ${sumPort} ${gitPort} ${database.key}\n`);
fs.renameSync("ready.part", "ready");
setTimeout(() => process.exit(), 600_000);
