// Prints the errors that Khronos's validator finds in each glTF file named on standard input.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const validator = createRequire(new URL("../../../node/", import.meta.url))("gltf-validator");
const errors = {};
for (const path of JSON.parse(readFileSync(0, "utf8"))) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
    maxIssues: 0,
    externalResourceFunction: async (uri) =>
      new Uint8Array(await readFile(join(dirname(path), decodeURIComponent(uri)))),
  });
  errors[path] = report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => issue.code);
}
console.log(JSON.stringify(errors));
