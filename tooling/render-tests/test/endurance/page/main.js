import { cycleApplications, openLoadCycles } from './cycles.js';
import { Soak } from './soak.js';
import { tour } from './tour.js';
import { addCanvas } from './world.js';

function tourInWorker(backend) {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  const canvas = addCanvas().transferControlToOffscreen();
  worker.postMessage({ canvas, backend, baseUrl: location.href }, [canvas]);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data instanceof Error ? reject(data) : resolve(data));
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}

const tourInPage = (backend) => tour(addCanvas(), backend, location.href);

Object.assign(globalThis, { cycleApplications, openLoadCycles, Soak, tourInPage, tourInWorker });
