// Prints, as JSON, the errors and warnings that the Khronos validator finds in each GLB on the command line.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const problems = [];
for (const file of process.argv.slice(2)) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(file)));
  const serious = report.issues.messages.filter((message) => message.severity <= 1);
  problems.push(...serious.map((message) => `${file} ${message.pointer}: ${message.code}. ${message.message}`));
}
process.stdout.write(JSON.stringify(problems));
