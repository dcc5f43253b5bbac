export { PointLight, SpotLight } from '@tickwork/scene';
