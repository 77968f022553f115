package dev.muster.server.node;

import dev.muster.access.login.PasswordChecks;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.tls.Tls;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.duty.Duties;
import dev.muster.etcd.port.EtcdPort;
import dev.muster.etcd.port.PortOptions;
import dev.muster.etcd.rpc.Meter;
import dev.muster.etcd.store.EtcdMachine;
import dev.muster.etcd.store.State;
import dev.muster.etcd.store.Store;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.Traffic;
import dev.muster.server.metrics.EtcdMetrics;
import dev.muster.server.settings.EtcdSettings;
import dev.muster.server.settings.Setting;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds etcd's store, which every node runs, and its port if the settings ask for it. */
final class EtcdParts {
    private static final Logger logger = LoggerFactory.getLogger(EtcdParts.class);
    private static final long ROOT_POLL_MS = 10;
    private static final int ROOT_POLLS = 1000;

    private final Basics basics;
    private final EtcdSettings settings;
    private final EtcdMachine machine = new EtcdMachine();
    private final Room.Share share;

    EtcdParts(Basics basics) {
        this.basics = basics;
        settings = basics.settings().etcd();
        share = basics.room().share(settings.quotaBytes());
        share.count(() -> machine.space().bytes());
    }

    List<StateMachine<?>> machines() {
        return List.of(machine);
    }

    /** For views, at any time and on any thread. It is immutable, and {@code Ranges.read} pages through its keys. */
    State state() {
        return machine.state();
    }

    /** However little the other kinds leave, the keys keep their part for history, or no watcher could resume. */
    long quotaBytes() {
        return Math.max(
                share.getAsLong(), Math.min(settings.quotaBytes(), EtcdMachine.quotaThatJustHolds(machine.space())));
    }

    void start(LogNode log, Backend backend, int eventLoops) throws IOException {
        Store store = new Store(log, machine, this::quotaBytes);
        PortOptions options = settings.port();
        if (options == null) basics.own(new Duties(store, settings.retention(), null, null));
        EtcdPort port = options == null ? null : open(store, options, backend, eventLoops);
        backend.metrics().add(sheet -> new EtcdMetrics(store, port == null ? 0 : port.watchers()).report(sheet));
    }

    /** Until root has the password of the settings, the port refuses every call. Does not wait for a leader. */
    void awaitRoot(LogNode log) throws InterruptedException {
        PortOptions options = settings.port();
        if (options == null || options.rootPassword() == null) return;
        for (int poll = 0; poll < ROOT_POLLS; poll++) {
            if (state().accounts().isSetUp() || log.obstacle().isPresent()) return;
            Thread.sleep(ROOT_POLL_MS);
        }
    }

    private EtcdPort open(Store store, PortOptions options, Backend backend, int eventLoops) throws IOException {
        ExecutorService hashThread =
                Executors.newSingleThreadExecutor(task -> new Thread(task, "muster-etcd-passwords"));
        basics.own(hashThread::shutdownNow);
        PasswordChecks passwords = new PasswordChecks(hashThread);
        Member card = card(store.log().status().self(), options);
        String rootPassword = options.rootPassword();
        basics.own(new Duties(
                store,
                settings.retention(),
                card,
                rootPassword == null ? null : () -> passwords.hash(rootPassword, InetAddress.getLoopbackAddress())));
        Tls tls = options.tls();
        if (tls != null
                && !tls.equals(basics.settings().ports().nacos().security().tls())) tls.renewOn(basics.vertx());
        boolean trusted = settings.loopbackOnly()
                && !options.needsCertificates()
                && basics.settings().access().exposure().isOpenOnLoopback();
        EtcdPort opened = new EtcdPort(
                options,
                store,
                card,
                passwords,
                trusted,
                new Host(backend.calls().connections(), backend.traffic()),
                eventLoops);
        basics.deploy(opened);
        logger.info("etcd clients are served at {}", String.join(" and ", card.getClientURLsList()));
        if (options.needsAuth()
                && rootPassword == null
                && !machine.state().accounts().enabled()) {
            logger.warn(
                    "The etcd port is reachable from other machines, so it refuses every call while etcd's auth is off. Set {} or {}, or open it to everybody with {}=true",
                    Setting.ETCD_ROOT_PASSWORD.key(),
                    Setting.ETCD_TLS_AUTHORITIES.key(),
                    Setting.ETCD_OPEN.key());
        }
        return opened;
    }

    private Member card(NodeId id, PortOptions options) {
        NodeAddress self = basics.settings().self();
        String first = options.addresses().get(0);
        boolean own =
                options.addresses().equals(basics.settings().ports().nacos().addresses())
                        || NetUtil.createInetAddressFromIpAddressString(first).isAnyLocalAddress();
        return Member.newBuilder()
                .setID(id.value())
                .setName(settings.name().isEmpty() ? self.toString() : settings.name())
                .addPeerURLs(url(basics.settings().ports().peerTls(), self.host(), self.peerPort()))
                .addAllClientURLs(
                        settings.clientUrls().isEmpty()
                                ? List.of(url(options.tls(), own ? self.host() : first, options.port()))
                                : settings.clientUrls())
                .build();
    }

    private static String url(@Nullable Tls tls, String host, int port) {
        return (tls == null ? "http://" : "https://") + NodeAddress.join(host, port);
    }

    private record Host(Connections connections, Traffic traffic) implements EtcdPort.Host {
        @Override
        public Meter meter(String operation) {
            return traffic.operation(operation)::finished;
        }

        @Override
        public boolean admit() {
            return connections.admit();
        }

        @Override
        public void closed() {
            connections.closed();
        }
    }
}
