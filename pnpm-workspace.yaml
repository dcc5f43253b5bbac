packages:
  - packages/*
  - apps/*
  - tooling/*

# Their binaries arrive as optional dependencies, so the install scripts have nothing to do.
ignoredBuiltDependencies:
  - esbuild
  - sharp
  - webgpu

# Installing from git fetches all of the root's devDependencies, so tools that the build can do without are listed
# under tooling/ and lifted to the root.
publicHoistPattern:
  - "@biomejs/biome"
  - "@changesets/cli"
  - "@typescript/native-preview"
  - turbo
  - vitest
