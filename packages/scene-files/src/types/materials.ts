export { MaterialHook, PhysicalMaterial, ShaderMaterial, SpecularGlossinessMaterial } from '@tickwork/scene';
