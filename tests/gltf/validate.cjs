// Runs the Khronos validator on the glTF files that are named, and fails on any error.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function main(files) {
  if (!files.length) throw new Error("no file was named");
  for (const file of files) {
    const beside = async (uri) => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
    const { issues } = await validator.validateBytes(fs.readFileSync(file), { externalResourceFunction: beside });
    console.log(`${path.basename(file)}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    for (const each of issues.messages.filter((message) => message.severity < 2).slice(0, 3)) {
      console.log(`  ${each.code}: ${each.message}`);
    }
    if (issues.numErrors) process.exitCode = 1;
  }
}

main(process.argv.slice(2));
