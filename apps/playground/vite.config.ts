import { engineSources } from '@tickwork/config/vite';
import { defineConfig } from 'vite';
import { copyCourses } from './vite/courses.js';
import { exampleSummaries } from './vite/example-summaries.js';
import { generateFiles } from './vite/generated-files.js';
import { generateModels } from './vite/models.js';

export default defineConfig({
  base: './',
  // The page has no routes, so a missing file should be a 404.
  appType: 'mpa',
  // Maps and atlases name their pictures, so these files keep their names.
  publicDir: 'generated/pixel-art',
  plugins: [
    process.env.TICKWORK_SOURCES ? engineSources() : null,
    exampleSummaries(),
    generateModels(),
    copyCourses(),
    generateFiles('sounds', () => import('./sounds/index.js')),
    generateFiles('pixel-art', () => import('./pixel-art/index.js')),
  ],
  // A production build of the engine measures nothing, and the statistics are part of the show.
  define: { 'process.env.NODE_ENV': '"development"' },
  build: { target: 'es2022', assetsInlineLimit: 0 },
});
