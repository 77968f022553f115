/**
 * The doctor's remedies by the kind of finding. The English ones come from the server.
 * @type {Record<string, string>}
 */
export const chineseRemedies = {
  'cannot-write': '排除上述原因；详情见该节点的日志。',
  'checksums-diverged': '恢复节点之间的连接后，数据会自动收敛。若连接正常，请重启与其他节点不一致的那个节点。',
  'claim-check-off': '允许数据库用户创建并写入 Muster 自己的表，或按 conf/mysql-schema.sql 手动创建该表。',
  'clock-skew': '在每个节点上运行 NTP。数据不依赖时钟，但历史记录和日志中的时间会受影响。',
  'database-shared': '为每个集群使用独立的数据库，或将这些节点组成同一个集群。',
  'database-unreachable':
    '启动数据库，或修复网络和登录信息。在此期间节点继续提供已有的配置，但拒绝发布；数据库恢复后会自动恢复。',
  'database-unwritable': '让数据库恢复可写，或在 db.url.N 中列出可写的数据库。',
  'even-count': '增加或移除一个节点。',
  'member-lists-differ': '为所有节点配置相同的 cluster.conf，然后逐个重启。',
  'mixed-versions': '逐个节点完成升级。',
  'no-leader': '让多数投票节点上线并互相连通。若多数节点已永久丢失，请从幸存节点保存快照，并恢复为新集群。',
  'peer-unreachable':
    '确认该节点以集群模式运行，节点间端口（主端口 + 1001）已开放，且各节点的 nacos.core.auth.server.identity.key 和 .value 相同。若它不属于本集群，请清空其数据目录，或将其从 cluster.conf 中删除。',
  'separate-clusters':
    '分别保存各集群的快照，并保留其中一个集群。清空其余节点的数据目录，使用保留集群的成员列表启动，再执行 muster cluster add。',
  standalone:
    '分别保存各节点的快照。保留一个节点的数据，清空其余节点的数据目录，为所有节点配置相同的 cluster.conf 和节点密钥，再以 -m cluster 启动。',
  'stores-differ':
    '为所有节点配置相同的数据库设置（或都不配置），并重启设置不同的节点。muster config migrate 可在内置存储与数据库之间迁移配置。',
  'unreachable-node': '启动该节点，或开放其端口。若它已永久下线，请执行 muster cluster remove。',
};
