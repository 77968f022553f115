package dev.muster.fuzz;

import com.google.protobuf.Message;
import java.util.List;

/** For each state machine, commands of every kind that build on one another. */
public final class Commands {
    private static final String SERVICE = "namespace: 'public' group: 'g' service: 's' quota_bytes: 100000 ";
    private static final String ENDPOINT = "endpoint { ip: '127.0.0.1' port: 80 }";
    private static final String CONFIG =
            "key { namespace: 'n' group: 'g' data_id: 'a' } limits { quota_bytes: 100000 spare_history_bytes: 1000 history_ms: 1000 kept_changes: 1 } ";

    public static final List<dev.muster.naming.format.Stored.Command> NAMING =
            each(dev.muster.naming.format.Stored.Command.class, SERVICE, """
            register { ENDPOINT cluster: 'c' weight: 1 metadata: '\\1k\\1v' }
            set_health { ENDPOINT healthy: true }
            set_settings { protect_threshold: 0.5 metadata: '\\1k\\1v' }
            set_cluster { name: 'c' check: 'HTTP' http_path: '/' http_headers: '\\1k\\1v' http_status: 200 }
            edit_overrides { targets { ENDPOINT cluster: 'c' } cleared_fields: 'WEIGHT' cleared_keys: 'j' enabled: false metadata: '\\1k\\1w' }
            deregister { ip: '127.0.0.2' }
            clear_settings: true""".replace("ENDPOINT", ENDPOINT));

    public static final List<dev.muster.config.format.Stored.Command> CONFIGS =
            each(dev.muster.config.format.Stored.Command.class, CONFIG, """
            create_namespace { id: 'n' name: 'N' }
            set_capacity { kind: 'GROUP' name: 'g' quota: 5 max_size: 100 }
            publish { content: 'a' md5: '1' attributes { type: 'text' } }
            remove: true
            batch { policy: 'SKIP' publications { key { namespace: 'n' group: 'g' data_id: 'a' } publish { content: 'b' md5: '2' } } }
            publish_gray { content: 'c' md5: '3' gray { name: 'beta' type: 'beta' version: '1.0.0' expression: '127.0.0.1' priority: 1 } }
            remove_gray: 'tag_t'
            load { steps { key { data_id: 'b' } put { id: 9 content: 'd' } } steps { key { data_id: 'b' } past { version { id: 9 } change { id: 8 kind: 'CREATE' } } } }
            remove_namespace: 'm'""");

    public static final List<dev.muster.access.format.Stored.Command> ACCOUNTS =
            each(dev.muster.access.format.Stored.Command.class, "", """
            load { version: 1 users { name: 'v' password_hash: 'h' } }
            set_administrator { name: 'nacos' password_hash: 'h' } only_if_first: true
            create_user { name: 'u' password_hash: 'h' }
            bind { username: 'u' role: 'r' }
            grant { role: 'r' resource: 'n:*:*' action: 'rw' }
            delete_user: 'v'""");

    public static final List<dev.muster.locks.format.Stored.Command> LOCKS =
            each(dev.muster.locks.format.Stored.Command.class, "", """
            key: 'a' acquire { lease_ms: 1000 max_locks: 5 }
            key: 'b'""");

    public static final List<dev.muster.etcd.format.Stored.Command> ETCD =
            each(dev.muster.etcd.format.Stored.Command.class, "quota_bytes: 100000 caller { trusted: true } ", """
            load { id: 1 last: true revision: 3 kvs { key: 'o' create_revision: 2 mod_revision: 3 version: 2 } }
            grant { id: 7 ttl_seconds: 60 }
            operation { request_put { key: 'a' value: '1' lease: 7 } }
            operation { request_txn { compare { key: 'a' target: VALUE value: '1' } success { request_put { key: 'a' value: '2' } } } }
            operation { request_delete_range { key: 'o' range_end: 'p' } }
            compact: 6
            account { add_user { name: 'u' no_password: true } }
            account { add_role: 'r' }
            account { grant_permission { name: 'r' perm { key: 'a' } } }
            announce { member { ID: 1 clientURLs: 'u' } members: 1 }
            revoke { id: 8 }""");

    /** The two writes create /a as an ephemeral and /b as a container, open to everybody. */
    public static final List<dev.muster.zookeeper.format.Stored.Command> ZNODES =
            each(dev.muster.zookeeper.format.Stored.Command.class, "session: 1 holder: 1 ", """
            open { password: 'p' timeout_ms: 4000 max_sessions: 5 }
            write { number: 0 op: 1 quota_bytes: 100000 request: '\\0\\0\\0\\2/aREST\\1' }
            write { number: 1 op: 19 quota_bytes: 100000 request: '\\0\\0\\0\\2/bREST\\4' }
            resume { password: 'p' timeout_ms: 4000 }
            sweep: '/b'
            members: 'server.1=a'""".replace(
                    "REST", "\\0\\0\\0\\0\\0\\0\\0\\1\\0\\0\\0\\37\\0\\0\\0\\5world\\0\\0\\0\\6anyone\\0\\0\\0"));

    private Commands() {}

    /** By the machine's id. */
    public static List<? extends Message> of(int machine) {
        return machine < 10
                ? List.of()
                : List.of(NAMING, CONFIGS, ACCOUNTS, LOCKS, ETCD, ZNODES).get(machine - 10);
    }

    private static <M extends Message> List<M> each(Class<M> type, String common, String lines) {
        return Parts.messages(type, lines.replaceAll("(?m)^", common));
    }
}
