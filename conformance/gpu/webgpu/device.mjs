// The passes on WebGPU, with its default limits and no optional feature. It obeys the records of ../records.hpp.
// Buffer n of a pass is binding n of group 0, and its constants are the uniform at binding 8.
//
//   node device.mjs PACKAGE_FOLDER [PART_OF_THE_ADAPTER'S_NAME]    answers on descriptor 3, since Dawn logs to 1
import { readFileSync, readSync, writeSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const [packageFolder, wantedName = ''] = process.argv.slice(2);
const { create, globals } = await import(pathToFileURL(`${packageFolder}/index.js`));
const { GPUBufferUsage, GPUMapMode, GPUShaderStage } = globals;

function receive(size) {
    const data = new Uint8Array(size);
    for (let done = 0; done < size;) {
        const count = readSync(0, data, done, size - done);
        if (count === 0) process.exit(0);
        done += count;
    }
    return data;
}

function answer(failed, contents) {
    const body = Buffer.from(contents);
    const whole = Buffer.concat([Buffer.from(Uint32Array.of(failed, body.length).buffer), body]);
    for (let done = 0; done < whole.length;) done += writeSync(3, whole, done);
}

// Dawn lists its adapters only in the error for a name that none has.
async function adapterNames() {
    try {
        await create(['adapter=\u0001']).requestAdapter();
    } catch (error) {
        return [...error.message.matchAll(/backend: '(?!null)\w+', name: '(.*)'/g)].map(match => match[1]);
    }
    return [];
}

async function refuse() {
    const names = await adapterNames();
    answer(1, names.length
        ? `no usable WebGPU adapter has "${wantedName}" in its name; there are: ${names.join(', ')}`
        : 'Dawn finds no adapter; `./run conform --api webgpu` installs SwiftShader, which works without a GPU');
    process.exit(2);
}

const options = [];
if (wantedName) {
    const name = (await adapterNames()).find(each => each.toLowerCase().includes(wantedName.toLowerCase()));
    options.push(`adapter=${name ?? await refuse()}`);
}
const gpu = create(options);
const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null) ?? await refuse();
const device = await adapter.requestDevice();
device.lost.then(({ message }) => {
    console.error(`the WebGPU device was lost: ${message}`);
    process.exit(1);
});

const buffers = new Map(), shaders = new Map();
const constantsBinding = 8, constantsSpacing = 256;
// Each dispatch of a submission has its own stretch of this.
const constants = device.createBuffer({
    size: 256 * constantsSpacing,
    usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
});
let encoder = null, constantsUsed = 0, released = [];

const commands = () => (encoder ??= device.createCommandEncoder());

function submit() {
    if (encoder) device.queue.submit([encoder.finish()]);
    for (const buffer of released) buffer.destroy();
    [encoder, constantsUsed, released] = [null, 0, []];
}

const scopes = ['validation', 'out-of-memory', 'internal'];
const watchErrors = () => scopes.forEach(kind => device.pushErrorScope(kind));

// The first error since `watchErrors`, if there was one.
async function firstError() {
    const errors = await Promise.all(scopes.map(() => device.popErrorScope()));
    return errors.find(Boolean)?.message;
}

// The layout of a shader's bindings, from its text. An engine can use `layout: 'auto'` for the reference shaders,
// whose entry points mention every binding; a user's own need not.
function layoutEntries(code) {
    const declarations = code.matchAll(/@binding\s*\(\s*(\d+)u?\s*\)[^;]*?var\s*<\s*(\w+)\s*(,\s*read_write)?/g);
    return [...declarations].map(([, binding, space, written]) => ({
        binding: Number(binding),
        visibility: GPUShaderStage.COMPUTE,
        buffer: { type: space === 'uniform' ? 'uniform' : written ? 'storage' : 'read-only-storage' },
    }));
}

// In the order of `record_kind`. Each takes a record's words, and then its bytes.
const obey = Object.values({
    make([id, size]) {
        const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
        buffers.set(id, device.createBuffer({ size, usage }));
    },

    release([id]) {
        released.push(buffers.get(id));
        buffers.delete(id);
    },

    // A write to the queue comes before whatever has not been submitted yet.
    update([id, offset], data) {
        submit();
        device.queue.writeBuffer(buffers.get(id), offset, data);
    },

    fill([id, offset, size, word]) {
        if (word === 0) return commands().clearBuffer(buffers.get(id), offset, size);
        submit();
        device.queue.writeBuffer(buffers.get(id), offset, new Uint32Array(size / 4).fill(word));
    },

    copy([to, toOffset, from, fromOffset, size]) {
        commands().copyBufferToBuffer(buffers.get(from), fromOffset, buffers.get(to), toOffset, size);
    },

    async compile([id], data) {
        const code = Buffer.from(data).toString(), bare = code.replace(/\/\/.*|\/\*[^]*?\*\//g, '');
        const entries = layoutEntries(bare);
        watchErrors();
        const module = device.createShaderModule({ code });
        const group = device.createBindGroupLayout({ entries });
        const pipeline = device.createComputePipeline({
            layout: device.createPipelineLayout({ bindGroupLayouts: [group] }),
            compute: { module },
        });
        const error = await firstError();
        if (error) return answer(1, error);
        const size = bare.match(/@workgroup_size\s*\(([\d\s,iu]+)\)/)?.[1].match(/\d+/g);
        if (!size) return answer(1, 'the sizes in @workgroup_size must be plain numbers');
        const stray = entries.find(({ binding }) => binding > constantsBinding);
        if (stray) return answer(1, `there is no binding ${stray.binding}`);
        shaders.set(id, { pipeline, group, bindings: entries.map(entry => entry.binding) });
        answer(0, Uint32Array.from([...size, 1, 1].slice(0, 3)).buffer);
    },

    dispatch([id, x, y, z, ...slots], data) {
        if (constantsUsed === constants.size) submit();
        const offset = constantsUsed;
        constantsUsed += constantsSpacing;
        device.queue.writeBuffer(constants, offset, data);
        const { pipeline, group, bindings } = shaders.get(id);
        const entries = bindings.map(binding => ({
            binding,
            resource: binding === constantsBinding
                ? { buffer: constants, offset, size: constantsSpacing }
                : { buffer: buffers.get(slots[binding]) },
        }));
        const pass = commands().beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: group, entries }));
        pass.dispatchWorkgroups(x, y, z);
        pass.end();
    },

    // WebGPU orders its commands by itself.
    barrier() {},

    async read([id, size]) {
        const staging = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
        commands().copyBufferToBuffer(buffers.get(id), 0, staging, 0, size);
        submit();
        const error = await firstError();
        watchErrors();
        if (error) {
            answer(1, `WebGPU: ${error}`);
        } else {
            await staging.mapAsync(GPUMapMode.READ);
            answer(0, staging.getMappedRange());
        }
        staging.destroy();
    },
});

watchErrors();
const { version } = JSON.parse(readFileSync(`${packageFolder}/package.json`));
answer(0, `${adapter.info.device.replace(/-$/, '')}/${adapter.info.description}/Dawn ${version}`);
for (;;) {
    const [kind, wordCount, byteCount] = new Uint32Array(receive(12).buffer);
    await obey[kind](new Uint32Array(receive(4 * wordCount).buffer), receive(byteCount));
}
