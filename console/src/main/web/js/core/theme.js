import { createStore, savedStore } from './store.js';

const darkSystem = matchMedia('(prefers-color-scheme: dark)');
const systemIsDark = createStore(darkSystem.matches);
darkSystem.addEventListener('change', () => systemIsDark.set(darkSystem.matches));

export const chosenTheme = savedStore('theme');

/** `light` or `dark`: the system's, until the user chooses. */
export function useTheme() {
  const system = systemIsDark.use() ? 'dark' : 'light';
  return chosenTheme.use() || system;
}
