// Decides which buttons to show. What is allowed is decided by the server alone.

/** @typedef {{ namespace: string, group: string, kind: string, name: string }} Scope */

/**
 * Reads `namespace:group:kind/name`. Parts may hold `*`, and a last `*` also covers those that are left out.
 * @param {string} resource
 * @returns {Scope}
 */
export function scopeOf(resource) {
  const slash = resource.includes('/') ? resource.indexOf('/') : resource.length;
  const [namespace, ...middle] = resource.slice(0, slash).split(':');
  const kind = middle.length > 1 ? middle.splice(-1)[0] : '*';
  const [group, name] = [middle.join(':') || '*', resource.slice(slash + 1) || '*'];
  return { namespace: namespace || 'public', group, kind, name };
}

/** @param {Scope} scope */
export function resourceOf({ namespace, group, kind, name }) {
  return `${namespace}:${group}:${kind === '*' && name === '*' ? '*' : `${kind}/${name}`}`;
}

/**
 * @param {string} pattern
 * @param {string} text
 */
function matches(pattern, text) {
  const [first, ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/**
 * Whether the account may change this thing or, without a group and name, some thing of this kind in the namespace.
 * @param {import('../api/access.js').Account} account
 * @param {'config' | 'naming'} kind
 * @param {{ namespaceId: string, groupName?: string, dataId?: string, serviceName?: string }} thing
 */
export function mayWrite(account, kind, { namespaceId, groupName, dataId, serviceName }) {
  const name = dataId ?? serviceName;
  return (
    account.globalAdmin ||
    account.permissions.some(({ resource, action }) => {
      const scope = scopeOf(resource);
      return (
        action.includes('w') &&
        matches(scope.namespace, namespaceId) &&
        matches(scope.kind, kind) &&
        (groupName === undefined || matches(scope.group, groupName)) &&
        (name === undefined || matches(scope.name, name))
      );
    })
  );
}
