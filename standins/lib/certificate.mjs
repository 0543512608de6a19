import { execFileSync } from "node:child_process";
import crypto from "node:crypto";
import fs from "node:fs";

/** A certificate for localhost, from a throwaway authority that it leaves in ./ca.pem. */
export function makeCertificate() {
  fs.writeFileSync(
    "openssl.cnf",
    "[req]\ndistinguished_name=name\n[name]\n" +
      "[ca]\nbasicConstraints=critical,CA:true\nkeyUsage=keyCertSign\nsubjectKeyIdentifier=hash\n" +
      "[leaf]\nsubjectAltName=DNS:localhost\nextendedKeyUsage=serverAuth\n" +
      "authorityKeyIdentifier=keyid\n",
  );
  for (const name of ["ca", "leaf"]) {
    const { privateKey } = crypto.generateKeyPairSync("ec", { namedCurve: "P-256" });
    fs.writeFileSync(`${name}.key`, privateKey.export({ type: "pkcs8", format: "pem" }));
  }
  for (const line of [
    "req -config openssl.cnf -x509 -extensions ca -key ca.key -subj /CN=throwaway -sha256 -days 1 -out ca.pem",
    "req -config openssl.cnf -new -key leaf.key -subj /CN=localhost -out leaf.csr",
    "x509 -req -in leaf.csr -CA ca.pem -CAkey ca.key -set_serial 2 -extfile openssl.cnf -extensions leaf -sha256 -days 1 -out leaf.pem",
  ])
    execFileSync("openssl", line.split(" "), { stdio: "pipe" });
  fs.rmSync("ca.key");
  return { key: fs.readFileSync("leaf.key"), cert: fs.readFileSync("leaf.pem") };
}
