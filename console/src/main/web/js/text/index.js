// Each text is a pair: English, then Chinese. Keys of the form family.CODE translate codes that the server sends.
import { access } from './access.js';
import { cluster } from './cluster.js';
import { common } from './common.js';
import { configs } from './configs.js';
import { etcd } from './etcd.js';
import { services } from './services.js';
import { zookeeper } from './zookeeper.js';

export const areas = [common, cluster, services, configs, etcd, zookeeper, access];

/** @satisfies {Record<string, readonly [string, string]>} */
export const texts = { ...common, ...cluster, ...services, ...configs, ...etcd, ...zookeeper, ...access };
