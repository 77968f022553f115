// Usage: node scenarios.js SCENARIO HOST:PORT. Exits with 0 once the scenario has passed.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { isDeepStrictEqual } = require('node:util');

// The client claims the machine's first outside address, and has no setting for it.
require('address').ip = () => '127.0.0.1';
const { NacosConfigClient, NacosNamingClient } = require('nacos');

const [scenario, server] = process.argv.slice(2);
const login = { username: 'node', password: 'secret' };

// Waits without a limit: the test that runs this script has one, and prints the output.
async function until(read, expected) {
  console.log('Waiting for', expected);
  while (!isDeepStrictEqual(await read(), expected)) await sleep(50);
}

const scenarios = {
  async naming() {
    const provider = new NacosNamingClient({ serverList: server, logger: console, ...login });
    const consumer = new NacosNamingClient({ serverList: server, logger: console, ...login });
    await Promise.all([provider.ready(), consumer.ready()]);
    assert.equal(await provider.getServerStatus(), 'UP');
    let ports;
    consumer.subscribe('orders', hosts => (ports = hosts.map(host => host.port).sort()));
    const first = { ip: '127.0.0.1', port: 8001, weight: 2, metadata: { zone: '华东' } };
    const second = { ip: '127.0.0.1', port: 8002 };

    await provider.registerInstance('orders', first);
    await until(() => ports, [8001]);
    const [{ ip, port, weight, metadata }] = await provider.getAllInstances('orders', 'DEFAULT_GROUP', '', false);
    assert.deepEqual({ ip, port, weight, metadata }, first);

    await provider.registerInstance('orders', second);
    await until(() => ports, [8001, 8002]);
    await provider.deregisterInstance('orders', first);
    await until(() => ports, [8002]);
  },

  async config() {
    const client = new NacosConfigClient({ serverAddr: server, cacheDir: path.join(__dirname, 'cache'), ...login });
    const key = { dataId: 'app.json', group: 'DEFAULT_GROUP' };
    let heard;

    await client.publishSingle(key.dataId, key.group, '{"名字": "😀"}');
    assert.equal(await client.getConfig(key.dataId, key.group), '{"名字": "😀"}');
    client.subscribe(key, content => (heard = content));
    await until(() => heard, '{"名字": "😀"}');

    await client.publishSingle(key.dataId, key.group, '{"a": 2}');
    await until(() => heard, '{"a": 2}');
    await client.remove(key.dataId, key.group);
    await until(() => heard, null);
    assert.equal(await client.getConfig(key.dataId, key.group), null);
  },
};

scenarios[scenario]().then(() => {
  console.log('Passed', scenario);
  process.exit(0);
});
