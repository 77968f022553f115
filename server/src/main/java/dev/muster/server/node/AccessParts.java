package dev.muster.server.node;

import dev.muster.access.accounts.AccountMachine;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.EmbeddedAccountStore;
import dev.muster.access.audit.AuditSearch;
import dev.muster.access.audit.AuditTrail;
import dev.muster.access.login.Administrator;
import dev.muster.access.login.Logins;
import dev.muster.access.login.PasswordFiles;
import dev.muster.access.login.Tokens;
import dev.muster.access.rights.Directory;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Exposure;
import dev.muster.server.settings.AccessSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds accounts, the permission check and the audit trail. */
final class AccessParts {
    private static final Logger logger = LoggerFactory.getLogger(AccessParts.class);
    private static final int MAX_HASH_THREADS = 4;

    private final Basics basics;
    private final AccountMachine machine = new AccountMachine();

    AccessParts(Basics basics) {
        this.basics = basics;
    }

    List<StateMachine<?>> machines() {
        return List.of(machine);
    }

    /** Accounts are kept where configs are, and {@code configs} has started. */
    AccessBackend start(LogNode log, ConfigParts configs) throws IOException {
        AccessSettings settings = basics.settings().access();
        Path data = basics.settings().data();
        AccountStore store = configs.accounts().orElseGet(() -> new EmbeddedAccountStore(log, machine));
        AuditTrail audit = basics.own(new AuditTrail(data.resolve("audit"), settings.auditBytes()));
        Administrator administrator = basics.own(new Administrator(
                store, new PasswordFiles(data), settings.adminPassword(), basics.link() == null, audit));
        administrator.start();
        Directory directory = new Directory(store);
        Tokens tokens = new Tokens(directory, basics.secret(), settings.tokens(), InstantSource.system());
        announce(settings.exposure());
        return new AccessBackend(
                settings.exposure(),
                directory,
                tokens,
                new Logins(directory, administrator, settings.allowsKnownPassword(), hashThreads()),
                audit,
                basics.own(new AuditSearch(audit, basics.questions())),
                new ConcurrentHashMap<>());
    }

    /** Half the cores at most, so that a storm of logins leaves the rest to everybody else. */
    private ExecutorService hashThreads() throws IOException {
        int count = Math.min(MAX_HASH_THREADS, Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
        ExecutorService threads = Executors.newFixedThreadPool(count, task -> new Thread(task, "muster-passwords"));
        basics.own(threads::shutdownNow);
        return threads;
    }

    private static void announce(Exposure exposure) {
        if (!exposure.clientsOpen()) {
            logger.info("Clients must log in");
        } else if (!exposure.loopbackOnly()) {
            logger.warn(
                    "nacos.core.auth.enabled is false, so whoever reaches this node can read and change every config"
                            + " and service; admin routes still need a login");
        }
    }
}
