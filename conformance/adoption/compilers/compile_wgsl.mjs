// node compile_wgsl.mjs DAWN_PACKAGE FILE...: prints what Tint says of each module, and fails if that is anything.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [dawn, ...files] = process.argv.slice(2);
const { create } = await import(pathToFileURL(join(dawn, 'index.js')));
// Dawn's null back end checks everything and needs no driver.
const gpu = create(['backend=null']);
const device = await (await gpu.requestAdapter()).requestDevice();

let failed = false;
for (const file of files) {
    const code = readFileSync(file, 'utf8');
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code });
    // A pipeline is what is held to the default limits.
    if (code.includes('@compute')) device.createComputePipeline({ layout: 'auto', compute: { module } });
    const said = (await module.getCompilationInfo()).messages.map((each) => `line ${each.lineNum}: ${each.message}`);
    const error = await device.popErrorScope();
    if (error && said.length === 0) said.push(error.message);
    for (const line of said) console.log(`${file}: ${line}`);
    failed ||= said.length !== 0;
}
process.exit(failed ? 1 : 0);
