import { h } from 'preact';
import { useState } from 'preact/hooks';
import { getClientEndpoint } from '../api/cluster.js';
import { t } from '../core/i18n.js';
import { useLoad } from '../core/load.js';
import { useSession } from '../core/session.js';
import { box, iconButton, span } from './parts.js';
import { toast, toastFailure } from './toast.js';

/** @typedef {{ server: string, url: string, namespace: string, user: string }} Target */

/** @type {(target: Target, starter: string) => string} */
const spring = ({ server, namespace, user }, starter) => `spring.application.name=orders
spring.cloud.nacos.server-addr=${server}
spring.cloud.nacos.username=${user}
spring.cloud.nacos.password=\${PASSWORD}
spring.cloud.nacos.${starter}.namespace=${namespace}`;

/** @param {Target} target */
const java = ({ server, namespace, user }) => `Properties settings = new Properties();
settings.put("serverAddr", "${server}");
settings.put("namespace", "${namespace}");
settings.put("username", "${user}");
settings.put("password", System.getenv("PASSWORD"));
`;

/** @param {Target} target */
const curl = ({ url, user }) => `TOKEN=$(curl -s ${url}/v3/auth/user/login \\
  -d username=${user} --data-urlencode "password=$PASSWORD" | jq -r .accessToken)
curl -H "accessToken: $TOKEN" ${url}`;

/** @type {Record<'services' | 'configs', Record<string, (target: Target) => string>>} */
const EXAMPLES = {
  services: {
    'Spring Cloud': (target) => spring(target, 'discovery'),
    Java: (target) => `${java(target)}NacosFactory.createNamingService(settings)
    .registerInstance("orders", "127.0.0.1", 9000);`,
    curl: (target) => `${curl(target)}/v3/client/ns/instance \\
  -d 'namespaceId=${target.namespace}&serviceName=orders&ip=127.0.0.1&port=9000'`,
  },
  configs: {
    'Spring Cloud': (target) => `${spring(target, 'config')}
spring.config.import=nacos:orders.yaml`,
    Java: (target) => `${java(target)}String content = NacosFactory.createConfigService(settings)
    .getConfig("orders.yaml", "DEFAULT_GROUP", 3000);`,
    curl: (target) => `${curl(target)}/v3/client/cs/config \\
  -G -d 'namespaceId=${target.namespace}&groupName=DEFAULT_GROUP&dataId=orders.yaml'`,
  },
};

/**
 * These go into a shell and into source code, and the namespace comes from a URL that anyone can have written.
 * @param {string} text
 * @param {string} standIn
 */
const plain = (text, standIn) => (/^[\w.@-]+$/.test(text) ? text : standIn);

/**
 * How to point a first client at this node.
 * @param {{ kind: 'services' | 'configs', namespace: string }} props
 */
export function Connect({ kind, namespace }) {
  const { username } = useSession();
  const [chosen, choose] = useState('Spring Cloud');
  const endpoint = useLoad(getClientEndpoint, null).data;
  if (!endpoint) return null;
  const server = `${location.hostname}:${endpoint.mainPort}`;
  const url = `${endpoint.tls ? 'https' : 'http'}://${server}${endpoint.contextPath}`;
  const code = EXAMPLES[kind][chosen]({
    server,
    url,
    namespace: plain(namespace, 'NAMESPACE'),
    user: plain(username, 'USER'),
  });
  const copy = () => navigator.clipboard.writeText(code).then(() => toast(t('copied')), toastFailure);
  return box(
    'snippet',
    box(
      'row',
      Object.keys(EXAMPLES[kind]).map((name) =>
        h(
          'button',
          { type: 'button', class: 'button quiet', 'aria-pressed': name === chosen, onClick: () => choose(name) },
          name,
        ),
      ),
      span('grow'),
      // Browsers offer the clipboard only over HTTPS and on localhost.
      navigator.clipboard && iconButton('copy', t('copy'), copy),
    ),
    h('pre', { tabIndex: 0 }, code),
  );
}
