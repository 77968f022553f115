// Syntax checks. The server stores any text, so a problem is a warning before publishing and never a refusal.
import yaml from 'js-yaml';

/**
 * A parser's own words, or the code of a text of ours.
 * @typedef {{ line?: number, message?: string, code?: 'escape' | 'repeated' | 'separator', key?: string }} Problem
 */

/** Applications define tags of their own, such as ShardingSphere's !SHARDING. */
const ANY_TAG = yaml.DEFAULT_SCHEMA.extend(
  /** @type {const} */ (['scalar', 'sequence', 'mapping']).map((kind) => new yaml.Type('', { kind, multi: true })),
);

/** What is parsed as XML is looked at for errors and never enters the page. */
const xmlSource = globalThis.window?.trustedTypes?.createPolicy('xml', { createHTML: (text) => text });

/** @type {Record<string, (text: string) => Problem | null>} */
const CHECKS = {
  yaml(text) {
    try {
      yaml.loadAll(text, null, { schema: ANY_TAG });
      return null;
    } catch (error) {
      if (error instanceof yaml.YAMLException) return { line: error.mark.line + 1, message: error.reason };
      return { message: String(error) };
    }
  },

  json(text) {
    try {
      JSON.parse(text);
      return null;
    } catch (error) {
      // Browsers word this differently, and do not always say where.
      const { message } = /** @type {Error} */ (error);
      const position = /position (\d+)/.exec(message);
      const line = position ? text.slice(0, Number(position[1])).split('\n').length : lineIn(message);
      return { line, message: message.replace(/( in JSON)? at (position|line) .*/, '') };
    }
  },

  xml(text) {
    const parsed = new DOMParser().parseFromString(xmlSource?.createHTML(text) ?? text, 'application/xml');
    const report = parsed.querySelector('parsererror');
    if (!report) return null;
    const message = (report.querySelector('div') ?? report).textContent ?? '';
    return { line: lineIn(message), message: message.split('\n')[0].replace(/^error on line.*?: /, '') };
  },

  properties(text) {
    const keys = new Set();
    let continued = false;
    for (const [index, whole] of text.split(/\r\n|\r|\n/).entries()) {
      const line = index + 1;
      const entry = whole.trimStart();
      // Spring Boot reads this comment as the start of another document.
      if (/^[#!]---\s*$/.test(whole)) keys.clear();
      if (!continued && /^([#!]|$)/.test(entry)) continue;
      const unpaired = entry.replaceAll('\\\\', '__');
      if (/\\u(?![0-9a-fA-F]{4})/.test(unpaired)) return { line, code: 'escape' };
      const goesOn = unpaired.endsWith('\\');
      if (!continued) {
        const end = unpaired.replace(/\\./g, '__').search(/[=:\s]/);
        if (end < 0 && !goesOn) return { line, code: 'separator', key: entry };
        const key = entry.slice(0, end);
        if (keys.has(key)) return { line, code: 'repeated', key };
        keys.add(key);
      }
      continued = goesOn;
    }
    return null;
  },
};

/** @param {string} message */
function lineIn(message) {
  return Number(/line (?:number )?(\d+)/i.exec(message)?.[1]) || undefined;
}

/** @param {string} type */
export function isChecked(type) {
  return Object.hasOwn(CHECKS, type);
}

/**
 * The first problem, if any.
 * @param {string} type
 * @param {string} text
 */
export function check(type, text) {
  const content = text.replace(/^\uFEFF/, '');
  return isChecked(type) && content.trim() ? CHECKS[type](content) : null;
}
