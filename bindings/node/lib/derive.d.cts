export { deriveSeed } from './index.cjs';
