// Does for Node.js what the page's import map does for a browser, with the packages of the working directory.
import { pathToFileURL } from 'node:url';

export async function resolve(specifier, context, next) {
  if (/^[\w-]+$/.test(specifier)) return next(specifier, { ...context, parentURL: `${pathToFileURL(process.cwd())}/` });
  const found = await next(specifier, context);
  return found.url.includes('/src/main/web/') ? { ...found, format: 'module' } : found;
}
