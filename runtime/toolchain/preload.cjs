// Node loads this first, inside the fence, in a project that has a package.json.
"use strict";
const fs = require("fs");
const path = require("path");

/** @type {(owner: any, name: string, apply: ProxyHandler<Function>["apply"]) => void} */
function wrap(owner, name, apply) {
  owner[name] = new Proxy(owner[name], { apply });
}

// Told to use the fence's proxy, Node 22 starts every process with a warning about that.
wrap(process, "emit", (emit, self, given) =>
  given[0] === "warning" && given[1] && given[1].code === "UNDICI-EHPA"
    ? false
    : emit.apply(self, given),
);

// Yarn opens its settings in HOME whatever it is told, and stops at one that the fence hides. It gets
// a copy instead.
const files = (process.env.ABCD_FENCE_REDIRECT || "").split("\n").filter(Boolean);
const home = process.env.HOME || "/";
const copies = new Map(files.map((file) => [path.join(home, path.basename(file)), file]));
if (copies.size)
  for (const name of ["access", "exists", "existsSync", "readFile", "readFileSync"])
    wrap(fs, name, (call, self, [file, ...rest]) => call.call(self, copies.get(file) || file, ...rest));
