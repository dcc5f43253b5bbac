export { Mesh, OrthographicCamera, PerspectiveCamera, ScreenCamera, UnlitMaterial } from '@tickwork/scene';
export { SHAPE_TYPES } from './shapes.js';
