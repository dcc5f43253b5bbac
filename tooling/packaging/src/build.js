// Builds the packages. Run it in the repository's root.
import { buildPackages } from './build/layouts.js';

await buildPackages();
