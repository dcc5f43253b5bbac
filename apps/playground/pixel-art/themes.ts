/** A level's colours. Each ramp goes from dark to light, but the sky from top to bottom. */
export interface Theme {
  sky: string[];
  sun: string[];
  hasStars: boolean;
  cloud: string[];
  mountain: string[];
  farTrees: string[];
  nearTrees: string[];
  leaves: string[];
  bark: string[];
  grass: string[];
  stone: string[];
  flowers: string[];
  water: string[];
}

export const INK = '#24162b';
export const WOOD = ['#4d2b32', '#7a4841', '#ad7757', '#d9a872'];

export const MORNING: Theme = {
  sky: ['#4b9be0', '#5cade8', '#73c0ec', '#90d3ee', '#b2e3ea', '#d6f0e0', '#f4f6d4'],
  sun: ['#fff6c8', '#fffef0'],
  hasStars: false,
  cloud: ['#b5dcf0', '#ddf0f8', '#ffffff'],
  mountain: ['#84b4d8', '#9cc8e2', '#cfe6f2', '#f0f8fa'],
  farTrees: ['#6fb0b4', '#82c0ba'],
  nearTrees: ['#3f8688', '#4f9a8e'],
  leaves: ['#1d4a44', '#26684a', '#3d8f48', '#6fb84a', '#b0dc62'],
  bark: ['#3a2630', '#5c3a38', '#835640'],
  grass: ['#23553f', '#3d8f48', '#6fb84a', '#bfe66a'],
  stone: ['#2a1c2c', '#372333', '#4d2f3a', '#6b4340', '#8f5d48', '#b57f56'],
  flowers: ['#fff6e0', '#ffd24a', '#ff8aa0'],
  water: ['#2a6cb8e6', '#3f94d8dd', '#7fd0f0', '#ffffff'],
};

export const DUSK: Theme = {
  sky: ['#1c1a42', '#2c2358', '#482d6c', '#713a7c', '#a54a80', '#dc6878', '#f79a74', '#ffc884'],
  sun: ['#ffdca8', '#fff4d8'],
  hasStars: true,
  cloud: ['#6a3878', '#9c4a82', '#d8707e'],
  mountain: ['#683a78', '#84467e', '#a85c8a', '#e8949a'],
  farTrees: ['#482e68', '#563570'],
  nearTrees: ['#2c2250', '#372a5c'],
  leaves: ['#3c1c42', '#68254c', '#a23652', '#dc5e52', '#f8a060'],
  bark: ['#1e1630', '#35243e', '#55384c'],
  grass: ['#1c3a4c', '#22666a', '#3aa088', '#8ce0a8'],
  stone: ['#14122a', '#1c1a36', '#2a2848', '#3e3c62', '#585880', '#7e7ca4'],
  flowers: ['#a0f0ff', '#d8a8ff', '#fff0a0'],
  water: ['#2a2868e6', '#5a3c8cdd', '#d8707e', '#ffd8a8'],
};
