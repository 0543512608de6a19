// Has srt write its Seatbelt profile for a launch, and answers questions from that text.
//
//   node seatbelt.mjs SRT SETTINGS FOLDER < questions
//
// FOLDER is where srt starts. A question is an operation and its subject, such as
// "file-read-data /a/b"; its answer is "allow" or "deny". This is a model of Seatbelt, in which the
// last rule that matches decides, and every subject of a file operation is a plain file.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** @typedef {string | Form[]} Form */

const [srt, settings, folder] = process.argv.slice(2);
const { filesystem, network } = JSON.parse(fs.readFileSync(settings, "utf8"));
const source = path.join(path.dirname(fs.realpathSync(srt)), "sandbox/macos-sandbox-utils.js");
const { wrapCommandWithSandboxMacOS } = await import(source);

function profile() {
  process.chdir(folder);
  const line = wrapCommandWithSandboxMacOS({
    ...network,
    command: "true",
    needsNetworkRestriction: true,
    readConfig: { denyOnly: filesystem.denyRead, allowWithinDeny: filesystem.allowRead },
    writeConfig: { allowOnly: filesystem.allowWrite, denyWithinAllow: filesystem.denyWrite },
  });
  const words = execFileSync("sh", { input: `printf '%s\\0' ${line}`, encoding: "utf8" }).split("\0");
  return words[words.indexOf("/usr/bin/sandbox-exec") + 2];
}

/** @param {string} text */
function parse(text) {
  /** @type {Form[][]} */
  const open = [[]];
  for (const [token] of text.matchAll(/;.*|#?"(?:\\.|[^"\\])*"|[()]|[^\s()]+/g)) {
    if (token === "(") open.unshift([]);
    else if (token === ")") open[1].push(open.shift() ?? []);
    else if (token[0] === '"') open[0].push(JSON.parse(token));
    else if (token[0] !== ";") open[0].push(token.replace(/^#"(.*)"$/, "$1"));
  }
  return open[0];
}

/** @type {(filter: Form, subject: string) => boolean} */
function matches([kind, ...rest], subject) {
  const last = String(rest.at(-1));
  switch (kind) {
    case "subpath":
      return `${subject}/`.startsWith(`${last}/`);
    case "literal":
      return subject === last;
    case "regex":
    case "path-regex":
      return new RegExp(last).test(subject);
    case "require-all":
      return rest.every((each) => matches(each, subject));
    case "require-not":
      return !matches(rest[0], subject);
    case "local":
    case "remote":
      if (rest[0] !== "ip") return matches(rest[1], subject);
      return new RegExp(`^${last.replaceAll("*", "[^:]+")}$`).test(subject);
    case "vnode-type":
      return false;
    default:
      throw new Error(`the model has no filter ${kind}`);
  }
}

/** @type {(rule: Form, operation: string, subject: string) => boolean} */
function applies([, ...parts], operation, subject) {
  const filters = parts.filter((part) => Array.isArray(part) && part[0] !== "with");
  /** @param {Form} part */
  const names = (part) =>
    typeof part === "string" &&
    (part === "default" || part === operation || operation.startsWith(part.split("*")[0]));
  return parts.some(names) && (!filters.length || filters.some((each) => matches(each, subject)));
}

const rules = parse(profile());
for (const [, operation, subject] of fs.readFileSync(0, "utf8").matchAll(/^(\S+) (.*)$/gm)) {
  const rule = rules.findLast((each) => applies(each, operation, subject));
  console.log(rule?.[0], operation, subject);
}
