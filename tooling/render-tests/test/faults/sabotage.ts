// Makes the browser's GPU interfaces fail at a chosen call. Undone when the test ends.
import { onTestFinished } from 'vitest';

const INTERFACES = {
  webgl2: ['WebGL2RenderingContext'],
  webgpu: ['GPUDevice', 'GPUQueue', 'GPUCanvasContext', 'GPUCommandEncoder', 'GPURenderPassEncoder', 'GPUBuffer'],
};

/** Replaces a method with `replacement(callOriginal, parameters, receiver)`. Returns a function that undoes it. */
export function intercept(className, name, replacement) {
  const { prototype } = globalThis[className];
  const original = prototype[name];
  prototype[name] = function (...parameters) {
    return replacement((given = parameters) => original.apply(this, given), parameters, this);
  };
  const replaced = prototype[name];
  const undo = () => {
    if (prototype[name] === replaced) prototype[name] = original;
  };
  onTestFinished(undo);
  return undo;
}

/** Calls `listener('Class.method')` before every call to a backend. Returns a function that stops it. */
export function beforeEachCall(backend, listener) {
  const undoSteps = INTERFACES[backend].flatMap((className) =>
    Object.entries(Object.getOwnPropertyDescriptors(globalThis[className].prototype))
      .filter(([name, { value }]) => typeof value === 'function' && name !== 'constructor')
      .map(([name]) =>
        intercept(className, name, (call) => {
          listener(`${className}.${name}`);
          return call();
        }),
      ),
  );
  return () => undoSteps.map((undo) => undo());
}

/**
 * Gives no memory to what `isRefused({ width, byteLength })` picks, with the consequences that the specifications lay
 * down: on WebGPU an invalid object and an error in the innermost scope, on WebGL2 no storage and an error flag.
 */
export function refuseMemory(backend, isRefused) {
  let hasFailed = false;
  const takeFailure = () => {
    const had = hasFailed;
    hasFailed = false;
    return had;
  };
  const undoSteps = [];
  if (backend === 'webgl2') {
    const sizes = {
      texStorage2D: ([, , , width]) => ({ width }),
      renderbufferStorageMultisample: ([, , , width]) => ({ width }),
      bufferData: ([, byteLength]) => ({ byteLength }),
    };
    for (const [name, sizeOf] of Object.entries(sizes)) {
      const allocate = (call, parameters) => {
        if (isRefused(sizeOf(parameters))) hasFailed = true;
        else call();
      };
      undoSteps.push(intercept('WebGL2RenderingContext', name, allocate));
    }
    const getError = (call, _, gl) => (takeFailure() ? gl.OUT_OF_MEMORY : call());
    undoSteps.push(intercept('WebGL2RenderingContext', 'getError', getError));
  } else {
    for (const name of ['createTexture', 'createBuffer']) {
      const allocate = (call, [descriptor], device) => {
        const { size } = descriptor;
        if (!isRefused(name === 'createBuffer' ? { byteLength: size } : { width: size[0] })) return call();
        device.pushErrorScope('validation');
        const invalid = call([{ ...descriptor, usage: 0 }]);
        device.popErrorScope();
        hasFailed = true;
        return invalid;
      };
      undoSteps.push(intercept('GPUDevice', name, allocate));
    }
    const popErrorScope = (call) =>
      takeFailure() ? call().then(() => new GPUOutOfMemoryError('No memory is left.')) : call();
    undoSteps.push(intercept('GPUDevice', 'popErrorScope', popErrorScope));
  }
  return () => undoSteps.map((undo) => undo());
}
