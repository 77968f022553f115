import { register } from 'node:module';

register('./libraries.mjs', import.meta.url);
