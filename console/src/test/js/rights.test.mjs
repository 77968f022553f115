import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mayWrite, resourceOf, scopeOf } from '../../main/web/js/core/rights.js';

const holding = (resource, action = 'rw') => ({ globalAdmin: false, permissions: [{ resource, action }] });
const config = { namespaceId: 'public', groupName: 'shop:eu', dataId: 'orders.yaml' };

test('the buttons for writing follow the permissions', () => {
  for (const resource of [
    '*',
    'public:*',
    ':*:*',
    'pub*:shop*:config/*.yaml',
    'public:shop:eu:*',
    'public:*:config*',
    '*:*:*/orders.yaml',
  ]) {
    assert.ok(mayWrite(holding(resource), 'config', config), resource);
    assert.ok(!mayWrite(holding(resource, 'r'), 'config', config), resource);
  }
  for (const resource of ['dev:*:*', 'public:shop:*', 'public:*:naming/*', 'public:*:config/orders', 'console/users']) {
    assert.ok(!mayWrite(holding(resource), 'config', config), resource);
  }
  assert.ok(mayWrite(holding('dev:shop:config/a'), 'config', { namespaceId: 'dev' }));
});

test('a permission is written as it is read', () => {
  for (const resource of ['dev:*:*', 'dev:shop:eu:config/a:b', '*:*:naming/providers:*', 'dev:g:*/orders*']) {
    assert.equal(resourceOf(scopeOf(resource)), resource);
  }
});
