package dev.muster.access.login;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.muster.access.accounts.AccountChange.SetAdministrator;
import dev.muster.access.accounts.AccountException;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.audit.AuditEntry;
import dev.muster.access.audit.AuditTrail;
import dev.muster.cluster.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the first administrator, and carries out password resets, on a thread of its own. */
public final class Administrator implements AutoCloseable {
    public static final String NAME = "nacos";

    private static final Logger logger = LoggerFactory.getLogger(Administrator.class);
    /** Hashing would compete with the rest of the start, so it waits this long unless somebody logs in. */
    private static final long FIRST_TICK_MS = 1500;

    private static final long TICK_MS = 500;
    private static final long POLL_MS = 50;
    private static final int POLLS = 200;
    /** A cluster that is founding or electing refuses writes for a moment, which is no news. */
    private static final int QUIET_FAILURES = 20;

    private final AccountStore store;
    private final PasswordFiles files;
    private final @Nullable String given;
    private final Path candidate;
    private final AuditTrail audit;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "muster-accounts"));
    private final AtomicBoolean hurried = new AtomicBoolean();
    private volatile boolean settled;
    private volatile String obstacle = "this node has not been able to read the accounts yet";
    private @Nullable String offeredHash;
    private int failures;

    /**
     * Does nothing until it is started.
     *
     * @param given the password for the first administrator; without it one is generated
     * @param alone whether there is no other node to make one, so that a password can be shown before it is stored
     */
    public Administrator(
            AccountStore store, PasswordFiles files, @Nullable String given, boolean alone, AuditTrail audit) {
        this.store = store;
        this.files = files;
        this.given = given;
        this.candidate = alone ? files.generated() : files.candidate();
        this.audit = audit;
    }

    /** On a node that is alone, a generated password is in its file when this returns. */
    @SuppressWarnings("FutureReturnValueIgnored") // A tick handles its own failures.
    public void start() {
        Accounts accounts = store.accounts();
        if (accounts != null && accounts.hasAdministrator()) {
            settled = !files.isResetPending() && !Files.exists(files.candidate());
            if (settled && given != null)
                logger.info("MUSTER_ADMIN_PASSWORD counts only while there is no administrator, and there is one");
        } else if (accounts != null && !files.isResetPending()) {
            try {
                password();
            } catch (IOException e) {
                failed(e);
            }
        }
        thread.scheduleWithFixedDelay(this::tick, FIRST_TICK_MS, TICK_MS, MILLISECONDS);
    }

    /** The administrator's login waits up to 10 s for its account, so that a script can log in once the node is ready. */
    CompletableFuture<?> readyFor(String username) {
        if (settled || !username.equals(NAME)) return CompletableFuture.completedFuture(true);
        if (hurried.compareAndSet(false, true)) thread.execute(this::tick);
        return poll(POLLS);
    }

    private CompletableFuture<Boolean> poll(int left) {
        if (settled) return CompletableFuture.completedFuture(true);
        if (left > 0) return Logins.after(POLL_MS).thenCompose(due -> poll(left - 1));
        return CompletableFuture.failedFuture(new LoginException(
                LoginException.Reason.UNSURE, "the administrator's password is not stored yet: " + obstacle));
    }

    private void tick() {
        try {
            if (files.isResetPending()) reset();
            if (!settled) establish();
            failures = 0;
        } catch (IOException | RuntimeException e) {
            failed(Failures.unwrap(e));
        }
    }

    private void failed(Throwable cause) {
        obstacle = String.valueOf(cause.getMessage());
        if (++failures == QUIET_FAILURES)
            logger.warn("The administrator's password cannot be stored yet, and the node keeps trying: {}", obstacle);
    }

    private void reset() throws IOException {
        String hash = PasswordFiles.read(files.reset());
        if (hash.length() != Passwords.UNKNOWN_HASH.length())
            throw new IOException(files.reset() + " is damaged; run `muster admin reset-password` again");
        store.change(new SetAdministrator(NAME, hash, false)).join();
        audit.record(AuditEntry.ofCommand("", "admin reset-password", "username=" + NAME, 200));
        logger.info("The password of the administrator {} has been reset", NAME);
        // A newer request may have taken its place meanwhile.
        if (PasswordFiles.read(files.reset()).equals(hash)) Files.delete(files.reset());
    }

    private void establish() throws IOException {
        Accounts accounts = store.accounts();
        if (accounts != null && !accounts.hasAdministrator()) {
            offer();
            accounts = store.accounts();
        }
        if (accounts == null || !accounts.hasAdministrator()) return;
        Accounts.User user = accounts.user(NAME);
        String storedHash = user == null ? "" : user.passwordHash();
        boolean won = storedHash.equals(offeredHash);
        if (won) audit.record(AuditEntry.ofCommand("", "create the first administrator", "username=" + NAME, 200));
        String generated =
                offeredHash != null || !candidate.equals(files.generated()) ? PasswordFiles.read(candidate) : "";
        // An earlier run may have stored this password, and died before it could say so.
        if (!generated.isEmpty() && ((won && given == null) || Passwords.matches(generated, storedHash))) {
            Files.move(candidate, files.generated(), StandardCopyOption.ATOMIC_MOVE);
            logger.info("The administrator is {}, and its generated password is in {}", NAME, files.generated());
        } else if (!generated.isEmpty()) {
            Files.delete(candidate);
        }
        if (!won && given == null && !Files.exists(files.generated())) {
            logger.info(
                    "There is an administrator. If its password was generated, it is in data/admin-password on one of the"
                            + " other nodes; `muster admin reset-password` sets a new one from any node");
        }
        settled = true;
    }

    private void offer() throws IOException {
        if (offeredHash == null) offeredHash = Passwords.hash(password());
        try {
            store.change(new SetAdministrator(NAME, offeredHash, true)).join();
        } catch (CompletionException e) {
            Accounts accounts = store.accounts();
            boolean beaten =
                    e.getCause() instanceof AccountException && accounts != null && accounts.hasAdministrator();
            if (!beaten) throw e;
        }
    }

    /** A generated password is on disk before its hash is stored, so it cannot be lost. */
    private String password() throws IOException {
        if (given != null) return given;
        if (PasswordFiles.read(candidate).isEmpty()) files.write(candidate, Passwords.generate());
        return PasswordFiles.read(candidate);
    }

    @Override
    public void close() {
        thread.shutdown();
    }
}
