/**
 * What the browser's GPU interfaces have been asked to do since {@link installGpuProbe}.
 * @typedef {object} GpuProbe
 * @property {() => Record<string, number>} liveObjects Objects made and not yet deleted, destroyed or lost, by kind.
 * @property {() => Promise<void>} settle Waits for the GPU, as a disposed device with frames in flight does.
 * @property {() => number} pipelinesCreated WebGL2 programs linked plus WebGPU pipelines made.
 * @property {() => number} uploadedBytes Bytes sent to buffers and textures.
 * @property {() => number} drawCalls
 * @property {() => Promise<string[]>} takeErrors Waits for the GPU, then returns every GL error and WebGPU error since
 *   the last call, including those that the page caught.
 * @property {() => Promise<void>} loseGpu Loses every context and device as a driver reset would, and soon restores the
 *   contexts whose page asks for that. Resolves when the page has been told of every loss.
 * @property {() => void} uninstall
 */

/**
 * Wraps WebGL2 and WebGPU, so that tests need not trust the engine's own counters. Install it before any context or
 * device is made. It refers to nothing outside itself, so Playwright can inject it:
 * `page.addInitScript('globalThis.gpuProbe = (' + installGpuProbe + ')()')`.
 * @returns {GpuProbe}
 */
export function installGpuProbe() {
  const GL_KINDS = {
    buffers: ['createBuffer', 'deleteBuffer'],
    textures: ['createTexture', 'deleteTexture'],
    renderbuffers: ['createRenderbuffer', 'deleteRenderbuffer'],
    framebuffers: ['createFramebuffer', 'deleteFramebuffer'],
    vertexArrays: ['createVertexArray', 'deleteVertexArray'],
    samplers: ['createSampler', 'deleteSampler'],
    programs: ['createProgram', 'deleteProgram'],
    shaders: ['createShader', 'deleteShader'],
    queries: ['createQuery', 'deleteQuery'],
    syncs: ['fenceSync', 'deleteSync'],
  };
  const GPU_KINDS = { GPUBuffer: 'createBuffer', GPUTexture: 'createTexture', GPUQuerySet: 'createQuerySet' };
  const GL_ERRORS = [
    'INVALID_ENUM',
    'INVALID_VALUE',
    'INVALID_OPERATION',
    'INVALID_FRAMEBUFFER_OPERATION',
    'OUT_OF_MEMORY',
  ];
  const RESTORE_DELAY_MILLISECONDS = 20;

  const totals = { pipelines: 0, bytes: 0, draws: 0 };
  const errors = [];
  const undoSteps = [];

  /** Calls `observer(receiver, parameters, result)` after each call of a method that this browser has. */
  function observe(className, name, observer) {
    replace(globalThis[className]?.prototype, name, (receiver, parameters, original) => {
      const result = original.apply(receiver, parameters);
      observer(receiver, parameters, result);
      return result;
    });
  }

  /** Replaces a method or a getter. */
  function replace(prototype, name, replacement) {
    const descriptor = prototype && Object.getOwnPropertyDescriptor(prototype, name);
    if (!descriptor) return;
    const part = descriptor.get ? 'get' : 'value';
    Object.defineProperty(prototype, name, {
      ...descriptor,
      [part](...parameters) {
        return replacement(this, parameters, descriptor[part]);
      },
    });
    undoSteps.push(() => Object.defineProperty(prototype, name, descriptor));
  }

  // Live objects. A ledger holds only counts, so the probe keeps nothing from the garbage collector, and an object that
  // is dropped without being deleted still shows.

  /** The counts of each context and device. A loss takes the ledger out of the set. */
  const ledgers = new Set();
  const entries = new WeakMap();

  function countIn(ledger, kind, object) {
    if (!ledger || !object) return;
    ledger[kind] = (ledger[kind] ?? 0) + 1;
    entries.set(object, { ledger, kind });
  }

  function countOut(object) {
    const entry = entries.get(object);
    if (entry) entry.ledger[entry.kind]--;
    entries.delete(object);
  }

  function liveObjects() {
    for (const gl of liveContexts()) if (gl.isContextLost()) closeLedger(gl);
    const kinds = [...Object.keys(GL_KINDS), ...Object.keys(GPU_KINDS), 'GPUDevice'];
    return Object.fromEntries(
      kinds.map((kind) => [kind, [...ledgers].reduce((sum, one) => sum + (one[kind] ?? 0), 0)]),
    );
  }

  const ledgerOf = new WeakMap();

  function openLedger(owner) {
    if (!ledgerOf.has(owner)) ledgerOf.set(owner, {});
    ledgers.add(ledgerOf.get(owner));
    return ledgerOf.get(owner);
  }

  function closeLedger(owner) {
    ledgers.delete(ledgerOf.get(owner));
    ledgerOf.delete(owner);
  }

  function bytesOf(data, first = 0, count = undefined) {
    const elementBytes = data.BYTES_PER_ELEMENT ?? 1;
    return count === undefined ? data.byteLength - first * elementBytes : count * elementBytes;
  }

  // WebGL2

  const GL = 'WebGL2RenderingContext';
  const contextReferences = new Set();
  const knownContexts = new WeakSet();
  /** What to do at the loss that `loseGpu` has caused. */
  const lossHandlers = new WeakMap();

  function liveContexts() {
    for (const reference of contextReferences) if (!reference.deref()) contextReferences.delete(reference);
    return [...contextReferences].map((reference) => reference.deref());
  }

  function watchContext(gl) {
    if (knownContexts.has(gl)) return;
    knownContexts.add(gl);
    contextReferences.add(new WeakRef(gl));
    gl.canvas.addEventListener('webglcontextlost', (event) => {
      closeLedger(gl);
      lossHandlers.get(gl)?.(event);
      lossHandlers.delete(gl);
    });
  }

  /** The wrapper of `getError` records each one. */
  function drainErrors(gl) {
    while (!gl.isContextLost() && gl.getError() !== gl.NO_ERROR);
  }

  function wrapWebGl2() {
    for (const canvasClass of ['HTMLCanvasElement', 'OffscreenCanvas']) {
      observe(canvasClass, 'getContext', (_canvas, [type], gl) => type === 'webgl2' && gl && watchContext(gl));
    }
    for (const [kind, [create, remove]] of Object.entries(GL_KINDS)) {
      observe(GL, create, (gl, _parameters, object) => {
        watchContext(gl);
        if (!gl.isContextLost()) countIn(openLedger(gl), kind, object);
      });
      observe(GL, remove, (_gl, [object]) => countOut(object));
    }
    // WebKit collects the wrapper of a shader that only a program holds, and later hands out another.
    const shadersOf = new WeakMap();
    observe(GL, 'attachShader', (_gl, [program, shader]) =>
      shadersOf.set(program, [...(shadersOf.get(program) ?? []), shader]),
    );
    observe(GL, 'linkProgram', () => totals.pipelines++);
    const draws = ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced', 'drawRangeElements'];
    for (const name of draws) observe(GL, name, () => totals.draws++);
    observe(GL, 'getError', (gl, _parameters, code) => {
      const name = GL_ERRORS.find((candidate) => gl[candidate] === code);
      if (name) errors.push(`WebGL2: ${name}`);
    });

    // A loss forgets the context's errors, so they are collected first.
    const watchedExtensions = new WeakSet();
    observe(GL, 'getExtension', (gl, [name], extension) => {
      if (name !== 'WEBGL_lose_context' || !extension || watchedExtensions.has(extension)) return;
      watchedExtensions.add(extension);
      const { loseContext } = extension;
      extension.loseContext = () => {
        if (undoSteps.length > 0) drainErrors(gl);
        loseContext.call(extension);
      };
    });
  }

  function texelBytes(gl, format, type) {
    const channels = { [gl.RED]: 1, [gl.RED_INTEGER]: 1, [gl.RG]: 2, [gl.RG_INTEGER]: 2, [gl.RGB]: 3 }[format] ?? 4;
    const wide = { [gl.HALF_FLOAT]: 2, [gl.UNSIGNED_SHORT]: 2, [gl.FLOAT]: 4, [gl.UNSIGNED_INT]: 4, [gl.INT]: 4 };
    return channels * (wide[type] ?? 1);
  }

  function wrapWebGl2Uploads() {
    const countBuffer = (data, first, count) => {
      if (data && typeof data === 'object') totals.bytes += bytesOf(data, first, count || undefined);
    };
    observe(GL, 'bufferData', (_gl, [, data, , first, count]) => countBuffer(data, first, count));
    observe(GL, 'bufferSubData', (_gl, [, , data, first, count]) => countBuffer(data, first, count));

    // Each call's format, type and source stand together, wherever its overload puts them.
    const widthIndices = { texImage2D: 3, texSubImage2D: 4, texImage3D: 3, texSubImage3D: 5 };
    for (const [name, widthIndex] of Object.entries(widthIndices)) {
      observe(GL, name, (gl, parameters) => {
        const sourceIndex = parameters.findIndex((parameter) => parameter && typeof parameter === 'object');
        if (sourceIndex < 0) return;
        const [format, type, source] = parameters.slice(sourceIndex - 2);
        const dimensions = parameters.slice(widthIndex, widthIndex + (name.endsWith('3D') ? 3 : 2));
        const [width, height, depth = 1] = parameters.length < 9 ? [source.width, source.height] : dimensions;
        totals.bytes += width * height * depth * texelBytes(gl, format, type);
      });
    }
    for (const name of Object.keys(widthIndices)) {
      observe(GL, `compressedT${name.slice(1)}`, (_gl, parameters) => {
        const sourceIndex = parameters.findIndex((parameter) => ArrayBuffer.isView(parameter));
        if (sourceIndex >= 0) countBuffer(...parameters.slice(sourceIndex));
      });
    }
  }

  function loseContext(gl) {
    const extension = gl.getExtension('WEBGL_lose_context');
    if (!extension) return undefined;
    return new Promise((resolve) => {
      lossHandlers.set(gl, (event) => {
        // The page's listeners come after this one.
        setTimeout(resolve);
        setTimeout(() => event.defaultPrevented && extension.restoreContext(), RESTORE_DELAY_MILLISECONDS);
      });
      extension.loseContext();
    });
  }

  // WebGPU

  const devices = new Set();
  /** Verdicts that the GPU process has yet to send, each with its device: a collected device answers nothing. */
  const awaitedAnswers = new Map();
  const resetDevices = new WeakSet();
  const resetLosses = new WeakSet();

  function awaitAnswer(device, promise) {
    const settled = promise.catch(() => {}).then(() => awaitedAnswers.delete(settled));
    awaitedAnswers.set(settled, device);
  }

  function forgetDevice(device) {
    devices.delete(device);
    closeLedger(device);
  }

  function watchDevice(device) {
    devices.add(device);
    countIn(openLedger(device), 'GPUDevice', device);
    device.addEventListener('uncapturederror', ({ error }) => errors.push(`WebGPU: ${error.message}`));
    // This runs before the page's own callback, which then reads the reason through the getters below.
    device.lost.then((loss) => {
      if (resetDevices.has(device)) resetLosses.add(loss);
      forgetDevice(device);
    });
    return device;
  }

  function wrapWebGpu() {
    replace(globalThis.GPUAdapter?.prototype, 'requestDevice', (adapter, parameters, original) =>
      original.apply(adapter, parameters).then(watchDevice),
    );
    observe('GPUDevice', 'destroy', (device) => {
      forgetDevice(device);
      awaitAnswer(device, device.lost);
    });
    for (const [property, value] of Object.entries({ reason: 'unknown', message: 'The GPU was reset.' })) {
      replace(globalThis.GPUDeviceLostInfo?.prototype, property, (loss, _parameters, original) =>
        resetLosses.has(loss) ? value : original.call(loss),
      );
    }
    for (const [kind, create] of Object.entries(GPU_KINDS)) {
      observe('GPUDevice', create, (device, _parameters, object) => countIn(ledgerOf.get(device), kind, object));
      observe(kind, 'destroy', countOut);
    }
    for (const name of ['createRenderPipeline', 'createComputePipeline']) {
      observe('GPUDevice', name, () => totals.pipelines++);
      observe('GPUDevice', `${name}Async`, (device, _parameters, pipeline) => {
        totals.pipelines++;
        awaitAnswer(
          device,
          pipeline.catch(({ message }) => devices.has(device) && errors.push(`WebGPU: ${message}`)),
        );
      });
    }
    observe('GPUDevice', 'popErrorScope', (device, _parameters, verdict) => {
      awaitAnswer(
        device,
        verdict.then((error) => error && errors.push(`WebGPU: ${error.message}`)),
      );
    });
    for (const name of ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect', 'executeBundles']) {
      observe('GPURenderPassEncoder', name, () => totals.draws++);
    }
  }

  function wrapWebGpuUploads() {
    observe('GPUDevice', 'createBuffer', (_device, [{ mappedAtCreation, size }]) => {
      if (mappedAtCreation) totals.bytes += size;
    });
    observe('GPUQueue', 'writeBuffer', (_queue, [, , data, first, count]) => {
      totals.bytes += bytesOf(data, first, count);
    });
    observe('GPUQueue', 'writeTexture', (_queue, [, data, { offset = 0 }]) => {
      totals.bytes += data.byteLength - offset;
    });
    observe('GPUQueue', 'copyExternalImageToTexture', (_queue, [, { texture }, size]) => {
      const [width, height = 1] = Symbol.iterator in size ? size : [size.width, size.height];
      totals.bytes += width * height * ({ rgba16float: 8, rgba32float: 16 }[texture.format] ?? 4);
    });
  }

  function loseDevice(device) {
    resetDevices.add(device);
    device.destroy();
    return device.lost;
  }

  const nextTask = () => new Promise((resolve) => setTimeout(resolve));

  async function settle() {
    for (const device of devices) awaitAnswer(device, device.queue.onSubmittedWorkDone());
    await Promise.all(awaitedAnswers.keys());
    // An uncaptured error is an event, which has a task of its own.
    await nextTask();
  }

  wrapWebGl2();
  wrapWebGl2Uploads();
  wrapWebGpu();
  wrapWebGpuUploads();

  return {
    liveObjects,
    settle,
    pipelinesCreated: () => totals.pipelines,
    uploadedBytes: () => totals.bytes,
    drawCalls: () => totals.draws,
    async takeErrors() {
      await settle();
      for (const gl of liveContexts()) drainErrors(gl);
      return errors.splice(0);
    },
    async loseGpu() {
      await Promise.all([...liveContexts().map(loseContext), ...[...devices].map(loseDevice)]);
      await nextTask();
    },
    uninstall() {
      while (undoSteps.length > 0) undoSteps.pop()();
    },
  };
}
