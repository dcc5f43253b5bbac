// The starter's page and settings. They are strings, so that they go wherever this code is bundled.

function toJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function createPage(name: string): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <link rel="icon" href="data:," />
    <title>${name}</title>
    <style>
      html, body { height: 100%; margin: 0; overflow: hidden; background: #1d2433; }
      canvas { display: block; width: 100%; height: 100%; touch-action: none; }
    </style>
  </head>
  <body>
    <canvas></canvas>
    <script type="module" src="/src/main.ts"></script>
  </body>
</html>
`;
}

function createReadme(name: string): string {
  return `# ${name}

A game made with Tickwork, Vite and TypeScript.

~~~sh
npm install
npm run dev      # play, and reload on each edit
npm run build    # check the types and write a static site to dist/
npm run preview  # serve that site
~~~

| File | What it does |
|---|---|
| src/main.ts | Makes the application, the camera and the lights |
| src/game.ts | The level and its rules, which run in fixed steps |
| src/hud.ts | The text over the picture |
| src/steering.ts | Turns keys and dragging into a direction |

Tickwork's packages are installed from vendor/, so keep that folder in version control. A build holds only what the game
imports.
`.replaceAll('~~~', '```');
}

export function createProjectFiles(name: string, dependencies: Record<string, string>): Record<string, string> {
  return {
    'package.json': toJson({
      name,
      version: '0.0.0',
      private: true,
      type: 'module',
      scripts: { dev: 'vite', start: 'vite', build: 'tsc && vite build', preview: 'vite preview' },
      dependencies,
      devDependencies: { typescript: '~5.9.3', vite: '^8.4.5' },
    }),
    'tsconfig.json': toJson({
      compilerOptions: {
        target: 'ES2022',
        module: 'ESNext',
        moduleResolution: 'Bundler',
        lib: ['ES2023', 'ESNext.Disposable', 'DOM', 'DOM.Iterable'],
        types: ['vite/client'],
        strict: true,
        verbatimModuleSyntax: true,
        skipLibCheck: true,
        noEmit: true,
      },
      include: ['src'],
    }),
    'vite.config.ts': `import { defineConfig } from 'vite';

export default defineConfig({
  // Relative paths let the built site be served from any folder.
  base: './',
});
`,
    'index.html': createPage(name),
    'README.md': createReadme(name),
    '.gitignore': 'node_modules/\ndist/\n',
  };
}
