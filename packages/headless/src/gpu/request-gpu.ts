/// <reference types="@webgpu/types" preserve="true" />
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { TickworkError } from '@tickwork/core';
import { importDawn } from '../native-modules.js';
import { chosenSwiftShader, findSwiftShaders, listFolder } from './find-swiftshader.js';

/** The GPU that this process renders with. */
export interface NodeGpu {
  /** Dawn's counterpart of `navigator.gpu`. */
  readonly gpu: GPU;
  /** The vendor, device and driver of its default adapter. */
  readonly adapterInfo: GPUAdapterInfo;
  /** The manifest of the SwiftShader that stands in for a GPU; null with the system's own drivers. */
  readonly swiftShader: string | null;
}

type CreateGpu = (options: string[]) => GPU;

/** Linux's flag that keeps a library in memory when it is closed. Node has no constant for it. */
const RTLD_NODELETE = 0x1000;

// One for the process, never let go: Dawn crashes if it is collected before its devices. It does not keep Node running.
let request: Promise<NodeGpu> | null = null;

/**
 * Loads Dawn and finds a GPU, or else the SwiftShader of an installed Chrome or Chromium. All calls share the result.
 * Rejects with `MISSING_DEPENDENCY` or `BACKEND_UNAVAILABLE`, saying what to install; a later call looks again.
 */
export function requestGpu(): Promise<NodeGpu> {
  request ??= findGpu().catch((error) => {
    request = null;
    throw error;
  });
  return request;
}

async function findGpu(): Promise<NodeGpu> {
  const { create } = await importDawn();
  const drivers = listDrivers();
  for (const swiftShader of drivers) {
    const found = await (swiftShader === null ? open(create, null) : openSwiftShader(create, swiftShader));
    if (found) return found;
  }
  const tried = drivers.filter((driver) => driver !== null);
  throw new TickworkError('BACKEND_UNAVAILABLE', `No GPU that supports WebGPU was found. ${adviceAfter(tried)}`);
}

/** What to try, in order: SwiftShader's manifests, and null for the system's drivers. */
function listDrivers(): (string | null)[] {
  // Metal and Direct3D need no stand-in from us.
  if (process.platform !== 'linux') return [null];
  const chosen = chosenSwiftShader();
  if (chosen) return [chosen];
  const hasChosenDriver = Boolean(process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES);
  const hasDevice = listFolder('/dev').some((name) => /^(dri|dxg|nvidia\d|mali\d|kgsl)/.test(name));
  // Drivers that find no device of theirs are slow to say so, and complain on stderr.
  return hasChosenDriver || hasDevice ? [null, ...findSwiftShaders()] : [...findSwiftShaders(), null];
}

async function open(create: CreateGpu, swiftShader: string | null): Promise<NodeGpu | null> {
  const gpu = create([]);
  const adapter = await gpu.requestAdapter();
  return adapter && { gpu, adapterInfo: adapter.info, swiftShader };
}

async function openSwiftShader(create: CreateGpu, manifest: string): Promise<NodeGpu | null> {
  preloadLibrary(join(dirname(manifest), 'libvulkan.so.1'));
  const settings = {
    VK_DRIVER_FILES: manifest,
    VK_ICD_FILENAMES: manifest,
    VK_LOADER_LAYERS_DISABLE: '~implicit~',
  };
  const before = Object.keys(settings).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, settings);
  try {
    return await open(create, manifest);
  } finally {
    // Dawn remembers the adapters that it found, and child processes must not inherit the choice.
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** Dawn asks for the Vulkan loader by name, and so gets the browser's own copy even if the system has none. */
function preloadLibrary(path: string): void {
  try {
    process.dlopen({ exports: {} }, path, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
  } catch {
    // Node always throws, since this is no addon; the library stays. If there is none, the system's is used.
  }
}

function adviceAfter(manifests: string[]): string {
  if (process.platform !== 'linux') return 'Dawn needs Metal on macOS and Direct3D 12 on Windows: update the driver.';
  if (manifests.length === 0) {
    return (
      'To render without one, install Chromium for its SwiftShader: "sudo apt-get install chromium" on Debian, or ' +
      '"npx playwright install chromium" on any Linux. If a Chrome or Chromium is installed in an unusual place, set ' +
      'TICKWORK_SWIFTSHADER to its vk_swiftshader_icd.json.'
    );
  }
  if (!isMainThread) {
    return `A worker thread cannot choose a driver. Make it with { env: SHARE_ENV }, or start Node with VK_ICD_FILENAMES=${manifests[0]}.`;
  }
  return (
    `SwiftShader did not start from ${manifests.join(' or ')}. Install the Vulkan loader ("sudo apt-get install ` +
    'libvulkan1" on Debian and Ubuntu), or a newer Chrome or Chromium.'
  );
}
