export { PhysicalMaterial, ShaderMaterial, SpecularGlossinessMaterial } from '@tickwork/scene';
