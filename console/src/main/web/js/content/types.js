/** The types of Nacos. Each is also the name of Ace's mode. */
export const TYPES = ['yaml', 'properties', 'json', 'xml', 'toml', 'html', 'text'];

/**
 * The type that a data id suggests.
 * @param {string} dataId
 */
export function typeOfName(dataId) {
  const ending = /\.(\w+)$/.exec(dataId)?.[1].toLowerCase();
  return ending === 'yml' ? 'yaml' : TYPES.find((type) => type === ending);
}

/**
 * How to highlight and check a config. Clients that publish without a type get `text`, whatever the name.
 * @param {{ dataId: string, type: string }} config
 */
export function syntaxOf({ dataId, type }) {
  return type !== 'text' && TYPES.includes(type) ? type : (typeOfName(dataId) ?? 'text');
}
