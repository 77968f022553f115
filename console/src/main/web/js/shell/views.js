import { AuditPage } from '../pages/access/audit.js';
import { RolesPage } from '../pages/access/roles.js';
import { UsersPage } from '../pages/access/users.js';
import { ClusterPage } from '../pages/cluster/cluster.js';
import { ConfigPage } from '../pages/configs/config.js';
import { NewConfigPage } from '../pages/configs/create.js';
import { ConfigsPage } from '../pages/configs/list.js';
import { KeyPage } from '../pages/etcd/key.js';
import { KeysPage } from '../pages/etcd/list.js';
import { NamespacesPage } from '../pages/namespaces.js';
import { ServicesPage } from '../pages/services/list.js';
import { ServicePage } from '../pages/services/service.js';
import { TreePage } from '../pages/zookeeper/tree.js';

/**
 * @typedef {object} View
 * @property {string} path
 * @property {import('preact').FunctionComponent} page
 * @property {{ label: import('../core/i18n.js').TextKey, icon: import('../ui/icons.js').IconName }} [menu]
 * @property {boolean} [underAccess] in that part of the menu
 * @property {boolean} [inNamespace] its URL has the parameter `ns`
 * @property {boolean} [forAdministrator]
 */

const ACCESS = { underAccess: true, forAdministrator: true };

/** @type {View[]} */
export const VIEWS = [
  { path: '/cluster', page: ClusterPage, menu: { label: 'cluster', icon: 'cluster' } },
  { path: '/services', page: ServicesPage, menu: { label: 'services', icon: 'services' }, inNamespace: true },
  { path: '/services/detail', page: ServicePage, inNamespace: true },
  { path: '/configs', page: ConfigsPage, menu: { label: 'configs', icon: 'configs' }, inNamespace: true },
  { path: '/configs/detail', page: ConfigPage, inNamespace: true },
  { path: '/configs/new', page: NewConfigPage, inNamespace: true },
  { path: '/namespaces', page: NamespacesPage, menu: { label: 'namespaces', icon: 'namespaces' } },
  { path: '/etcd', page: KeysPage, menu: { label: 'etcd', icon: 'key' }, forAdministrator: true },
  { path: '/etcd/key', page: KeyPage, forAdministrator: true },
  { path: '/zookeeper', page: TreePage, menu: { label: 'zookeeper', icon: 'tree' }, forAdministrator: true },
  { path: '/users', page: UsersPage, menu: { label: 'users', icon: 'user' }, ...ACCESS },
  { path: '/roles', page: RolesPage, menu: { label: 'roles', icon: 'roles' }, ...ACCESS },
  { path: '/audit', page: AuditPage, menu: { label: 'audit', icon: 'clock' }, ...ACCESS },
];
