// The order and the short titles of the guides in the sidebar.

/** A guide that is not listed here still appears, under its own heading, at the end of `UNLISTED_SECTION`. */
export const SECTIONS = {
  Start: {
    'getting-started': 'Getting started',
    install: 'Installing',
    'from-three': 'Coming from three.js',
  },
  Concepts: {
    frame: 'The frame',
    lifetime: 'Lifetime',
    plugins: 'Systems and plugins',
  },
  Features: {
    scene: 'Scenes',
    schemas: 'Schemas and ids',
    assets: 'Assets',
    materials: 'Materials',
    lighting: 'Lighting',
    effects: 'Effects',
    animation: 'Animation',
    input: 'Input',
    particles: 'Particles',
    compute: 'Compute',
    levels: 'Levels',
    'scene-files': 'Scene files',
    physics: 'Physics',
    'physics-2d': '2D physics',
    audio: 'Audio',
    sprites: 'Sprites, text and tile maps',
    replay: 'Replay',
  },
  Hosts: {
    react: 'React and server rendering',
    servers: 'Servers',
    reliability: 'Reliability',
    files: 'Files and the network',
    headless: 'Node and the command line',
  },
  'In depth': {
    rendering: 'Rendering',
    shaders: 'Shaders',
    'custom-passes': 'Custom passes',
    performance: 'Performance',
    conformance: 'Conformance',
    architecture: 'Architecture',
  },
};

const UNLISTED_SECTION = 'Features';

/**
 * @param {import('../repository.js').Page[]} guides
 * @returns {(import('../repository.js').Page & { section: string, title: string })[]}
 */
export function arrangeGuides(guides) {
  const isListed = (/** @type {string} */ slug) => Object.values(SECTIONS).some((titles) => slug in titles);
  const unlisted = guides
    .filter(({ slug }) => !isListed(slug))
    .map(({ slug, text }) => [slug, /^# (.+)/m.exec(text)?.[1].replaceAll('`', '') ?? slug]);

  return Object.entries(SECTIONS).flatMap(([section, titles]) =>
    [...Object.entries(titles), ...(section === UNLISTED_SECTION ? unlisted : [])].flatMap(([slug, title]) => {
      const guide = guides.find((candidate) => candidate.slug === slug);
      return guide ? { ...guide, section, title } : [];
    }),
  );
}
