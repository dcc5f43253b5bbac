packages:
  - packages/*
  - apps/*
  - tooling/*

# Their binaries arrive as optional dependencies, so the install scripts have nothing to do.
ignoredBuiltDependencies:
  - esbuild
  - sharp
  - webgpu
