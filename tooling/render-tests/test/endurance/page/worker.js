import { installGpuProbe } from '@tickwork/testing/gpu-probe';
import { tour } from './tour.js';

globalThis.gpuProbe = installGpuProbe();
globalThis.onmessage = ({ data: { canvas, backend, baseUrl } }) => {
  tour(canvas, backend, baseUrl).then(postMessage, postMessage);
};
