package dev.muster.fuzz;

import com.google.protobuf.ByteString;
import dev.muster.access.accounts.AccountMachine;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.EmbeddedAccountStore;
import dev.muster.access.audit.AuditSearch;
import dev.muster.access.audit.AuditTrail;
import dev.muster.access.login.Administrator;
import dev.muster.access.login.Logins;
import dev.muster.access.login.PasswordFiles;
import dev.muster.access.login.TokenOptions;
import dev.muster.access.login.Tokens;
import dev.muster.access.rights.Directory;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerSecret;
import dev.muster.cluster.Questions;
import dev.muster.config.ConfigListeners;
import dev.muster.config.embedded.ConfigMachine;
import dev.muster.config.embedded.EmbeddedConfigStore;
import dev.muster.config.embedded.StoreLimits;
import dev.muster.consensus.StateMachine;
import dev.muster.locks.LockMachine;
import dev.muster.locks.Locks;
import dev.muster.nacos.http.config.ListenerCensus;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.CallBackend;
import dev.muster.nacos.wire.ClusterConnections;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.Exposure;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Members;
import dev.muster.nacos.wire.Metrics;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.Operations;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.nacos.wire.Traffic;
import dev.muster.nacos.wire.Turns;
import dev.muster.naming.Instance;
import dev.muster.naming.Naming;
import dev.muster.naming.ServiceName;
import dev.muster.naming.inquiry.ClusterClients;
import dev.muster.naming.inquiry.Timelines;
import dev.muster.naming.inquiry.Walker;
import dev.muster.naming.stored.NamingMachine;
import dev.muster.naming.stored.StoredServices;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** All that Nacos requests act on. It runs no health checks, so no address in an input is ever dialled. */
public final class NacosNode implements AutoCloseable {
    private static final NodeAddress SELF = new NodeAddress("127.0.0.1", 8848);
    private static final long QUOTA_BYTES = 16 << 20;
    private static final String PASSWORD = "a password";

    public final EventLoop loop = new EventLoop();
    public final Backend backend;

    /** The administrator's. */
    public final String token;

    private final InstantLog log = new InstantLog();
    private final Questions questions = new Questions(SELF, null);
    private final Naming naming = new Naming(false, 1000, () -> Long.MAX_VALUE);
    private final Walker walker = new Walker();
    private final Map<StateMachine<?>, ByteString> images = new HashMap<>();
    private volatile boolean hashes = true;

    public NacosNode(Path folder) throws IOException {
        ConfigListeners listeners = new ConfigListeners();
        ConfigBackend configs = ConfigBackend.of(
                new EmbeddedConfigStore(
                        log,
                        keep(new ConfigMachine(listeners::changed)),
                        StoreLimits.of(QUOTA_BYTES, QUOTA_BYTES),
                        () -> QUOTA_BYTES,
                        () -> 0),
                listeners);
        ListenerCensus.answerOn(questions, loop.vertx, configs);
        AccessBackend access = access(folder);
        backend = new Backend(naming(), configs, access, calls(), new Traffic(), new Metrics(), new Turns());
        token = access.tokens()
                .issue(access.logins()
                        .login(Administrator.NAME, PASSWORD, InetAddress.getLoopbackAddress())
                        .join());
        hashes = false;
        mark();
    }

    /** Makes the present state the one that each input begins with. */
    public void mark() throws IOException {
        for (var image : images.entrySet()) image.setValue(Machines.image(image.getKey()));
    }

    /** Checks the state that an input has left, and goes back to the marked one. */
    public void reset() throws IOException {
        for (ServiceName service : List.copyOf(naming.registry().services())) {
            for (Instance instance : naming.registry().image(service).registered())
                naming.heartbeats().deregister(service, instance.endpoint()).join();
            naming.registry().dropIfEmpty(service);
        }
        for (var image : images.entrySet()) {
            StateMachine<?> machine = image.getKey();
            if (Machines.image(machine).equals(image.getValue())) continue;
            try {
                Machines.requireRestorable(machine);
            } finally {
                machine.restore(image.getValue().newInput());
            }
        }
    }

    private <M extends StateMachine<?>> M keep(M machine) {
        images.put(machine, ByteString.EMPTY);
        return machine;
    }

    private NamingBackend naming() {
        return new NamingBackend(
                naming,
                new StoredServices(
                        log, keep(new NamingMachine(naming.registry())), naming.registry(), () -> QUOTA_BYTES),
                new ServiceLists(naming),
                new ClusterClients(naming, questions, walker, SELF),
                new Timelines(naming.registry(), questions),
                walker,
                walker);
    }

    private AccessBackend access(Path folder) {
        AccountStore store = new EmbeddedAccountStore(log, keep(new AccountMachine()));
        AuditTrail audit = new AuditTrail(folder.resolve("audit"), 64 << 10);
        Directory directory = new Directory(store);
        // It is never started: the first login has it make the account.
        Administrator administrator = new Administrator(store, new PasswordFiles(folder), PASSWORD, true, audit);
        return new AccessBackend(
                new Exposure(true, true, Set.of(), List.of()),
                directory,
                new Tokens(
                        directory, PeerSecret.random(), new TokenOptions(null, 1 << 30, false), InstantSource.system()),
                new Logins(directory, administrator, false, this::hash),
                audit,
                new AuditSearch(audit, questions),
                new ConcurrentHashMap<>());
    }

    /** One bcrypt takes as long as hundreds of inputs. */
    private void hash(Runnable job) {
        if (!hashes) throw Fault.TOO_MANY.because("no password is hashed here");
        job.run();
    }

    private CallBackend calls() {
        Connections connections = new Connections(100);
        Members.Member self = new Members.Member(SELF.host(), SELF.port(), SELF.peerPort(), true, true, true, "");
        return new CallBackend(
                Fake.of(Members.class, (method, arguments) -> method.equals("list") ? List.of(self) : (Object) 1L),
                questions,
                connections,
                new ClusterConnections(SELF, connections, questions, Runnable::run),
                Fake.of(
                        Operations.class,
                        (method, arguments) ->
                                method.equals("state") ? Map.of() : CompletableFuture.completedFuture("done")),
                new Locks(log, keep(new LockMachine())));
    }

    @Override
    public void close() throws IOException {
        loop.close();
        naming.close();
        walker.close();
        backend.access().auditSearch().close();
        backend.access().audit().close();
    }
}
