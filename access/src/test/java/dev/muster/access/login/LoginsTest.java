package dev.muster.access.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import at.favre.lib.crypto.bcrypt.BCrypt;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.access.accounts.MemoryStore;
import dev.muster.access.audit.AuditTrail;
import dev.muster.access.rights.Directory;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hashing waits in a queue that the test runs, so its amount can be counted. */
class LoginsTest {
    /** From the schema of Nacos 1.x. */
    private static final String SHIPPED = "$2a$10$EuWPZHzz32dJN7jexM34MOeYirDdFAZm2kuWj7VEOJhhZkDrxfvUu";

    private static final InetAddress HERE = NetUtil.createInetAddressFromIpAddressString("127.0.0.1");
    private static final InetAddress THERE = NetUtil.createInetAddressFromIpAddressString("127.0.0.2");

    private final MemoryStore store = new MemoryStore();
    private final Queue<Runnable> hashes = new ConcurrentLinkedQueue<>();
    private Administrator administrator;
    private Logins logins;

    @BeforeEach
    void start(@TempDir Path data) {
        store.accounts = Accounts.of(
                List.of(
                        new User("nacos", SHIPPED, true),
                        new User("app", cheapHash("right"), true),
                        new User("off", cheapHash("right"), false),
                        new User("ldap", "not a hash", true),
                        new User("long", cheapHash("密".repeat(30)), true)),
                List.of(new Binding("nacos", Accounts.ADMIN_ROLE)),
                List.of());
        administrator = new Administrator(store, new PasswordFiles(data), null, true, new AuditTrail(data, 1 << 20));
        administrator.start();
        logins = new Logins(new Directory(store), administrator, false, hashes::add);
    }

    @AfterEach
    void stop() {
        administrator.close();
    }

    @Test
    void aFleetCostsOneHashAndAllGetIn() {
        List<CompletableFuture<Login>> fleet = IntStream.range(0, 500)
                .mapToObj(i -> logins.login("app", "right", HERE))
                .toList();

        assertThat(runHashes()).isOne();
        assertThat(fleet).allSatisfy(login -> assertThat(login).isCompleted());
        assertThat(logins.login("app", "right", THERE)).isCompleted();
    }

    @Test
    void everyKindOfFailureGetsTheSameAnswerAfterOneHash() {
        for (String user : List.of("app", "unknown", "off", "ldap")) {
            CompletableFuture<Login> login = logins.login(user, user.equals("app") ? "wrong" : "right", HERE);
            assertThat(runHashes()).isOne();
            assertThatThrownBy(login::join).hasRootCauseMessage("the user name or the password is wrong");
        }
        assertThat(logins.failures()).isEqualTo(4);
    }

    /** A hash that the library took for malformed would be refused at no cost, and so give unknown users away. */
    @Test
    void theHashForUnknownUsersIsWorkedThroughLikeAnyOther() {
        BCrypt.Result result = BCrypt.verifyer().verify("any".toCharArray(), Passwords.UNKNOWN_HASH);

        assertThat(result.validFormat).isTrue();
        assertThat(result.details.cost).isEqualTo(10);
    }

    @Test
    void aGuesserHoldsUpNeitherOtherAddressesNorOtherUsersAndLearnsNothingFromWhatIsRemembered() {
        CompletableFuture<Login> first = logins.login("app", "right", THERE);
        runHashes();
        first.join();

        List<CompletableFuture<Login>> guesses = IntStream.range(0, 100)
                .mapToObj(i -> logins.login("app", "guess " + i, HERE))
                .toList();

        assertThatThrownBy(guesses.get(99)::join).hasMessageContaining("too many failed logins");
        assertThat(logins.login("app", "right", HERE)).isNotCompleted();
        assertThat(logins.login("app", "right", THERE)).isCompleted();
        assertThat(logins.login("long", "密".repeat(30), HERE)).isNotDone();
    }

    @Test
    void aClientThatRepeatsAnOldPasswordIsNoGuesser() {
        IntStream.range(0, 100)
                .forEach(i -> assertThat(logins.login("app", "old", HERE)).isNotDone());
        CompletableFuture<Login> right = logins.login("app", "right", HERE);

        assertThat(runHashes()).isEqualTo(2);
        assertThat(right).isCompleted();
    }

    @Test
    void aPasswordOfOver72BytesThatNacosStoredStillWorksButCannotBeSet() {
        CompletableFuture<Login> login = logins.login("long", "密".repeat(30), HERE);
        runHashes();

        assertThat(login).isCompleted();
        assertThatThrownBy(logins.hash("long", "密".repeat(30), HERE)::join).hasMessageContaining("72 bytes");
    }

    @Test
    void theShippedPasswordCountsOnlyWhereItIsAllowed() {
        assertThatThrownBy(logins.login("nacos", "nacos", HERE)::join).hasMessageContaining("reset-password");

        CompletableFuture<Login> allowed =
                new Logins(new Directory(store), administrator, true, hashes::add).login("nacos", "nacos", HERE);
        runHashes();
        assertThat(allowed.join().isAdministrator()).isTrue();
    }

    @Test
    void theThrottleSlowsThenRefusesAndForgets() {
        long[] nowMs = {0};
        Throttle throttle = new Throttle(() -> nowMs[0]);
        Throttle.Key key = new Throttle.Key("source", "app");

        assertThat(IntStream.range(0, 7).mapToLong(i -> throttle.take(key)))
                .containsExactly(0L, 0L, 0L, 0L, 0L, 2000L, 4000L);
        assertThatThrownBy(() -> throttle.take(key)).isInstanceOf(LoginException.class);
        nowMs[0] += 6000;
        assertThat(throttle.take(key)).isZero();
    }

    @Test
    void sourcesTakeTurnsAndAFloodFillsOnlyItsOwnQueue() {
        HashPool pool = new HashPool(hashes::add);
        List<String> order = new ArrayList<>();
        for (int i = 0; i < HashPool.MAX_PER_SOURCE; i++)
            assertThat(pool.submit("flood", () -> order.add("flood"))).isNotDone();

        assertThatThrownBy(() -> pool.submit("flood", () -> true)).isInstanceOf(LoginException.class);
        assertThat(pool.submit("other", () -> order.add("other"))).isNotDone();
        runHashes();

        assertThat(order).startsWith("flood", "other").hasSize(HashPool.MAX_PER_SOURCE + 1);
    }

    private int runHashes() {
        int count = hashes.size();
        for (int i = 0; i < count; i++) hashes.remove().run();
        return count;
    }

    /** Cut to 72 bytes, as by the bcrypt of Nacos. */
    private static String cheapHash(String password) {
        byte[] bytes = password.getBytes(StandardCharsets.UTF_8);
        return new String(
                BCrypt.withDefaults().hash(4, Arrays.copyOf(bytes, Math.min(bytes.length, 72))),
                StandardCharsets.UTF_8);
    }
}
