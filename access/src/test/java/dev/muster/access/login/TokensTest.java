package dev.muster.access.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.access.Action;
import dev.muster.access.Resource;
import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.Permission;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.access.accounts.MemoryStore;
import dev.muster.access.rights.Directory;
import dev.muster.cluster.PeerSecret;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class TokensTest {
    private static final User ANN = new User("ann", "first hash", true);
    private static final Resource CONFIG = new Resource(Resource.Kind.CONFIG, "dev", "G", "a");
    private static final SecretKey KEY = new SecretKeySpec("k".repeat(64).getBytes(UTF_8), "HmacSHA256");

    private final MemoryStore store = new MemoryStore();
    private final Directory directory = new Directory(store);
    private long nowMs = 1_800_000_000_000L;
    private final Tokens tokens = node("secret", null, false);
    private final String token = tokens.issue(new Login(directory, ANN, 0));

    TokensTest() {
        store.accounts = Accounts.of(
                List.of(ANN, new User("bob", "first hash", true)),
                List.of(new Binding("ann", "dev")),
                List.of(new Permission("dev", "dev:*:*", "w")));
    }

    @Test
    void aTokenWorksOnEveryNodeWithTheSecretUntilItExpires() {
        Login login = node("secret", null, false).check(token);

        assertThat(login.may(Action.WRITE, CONFIG)).isTrue();
        assertThat(login.may(Action.READ, CONFIG)).isFalse();
        assertThat(List.of(login.sees("dev"), login.sees("prod"))).containsExactly(true, false);
        assertRefused(node("another secret", null, false), token);
        tokens.check(token);
        nowMs += 60_000;
        assertThatThrownBy(() -> tokens.check(token)).hasMessageContaining("expired");
    }

    @Test
    void aNewPasswordEndsTokensAndCallersThatWereKept() {
        Tokens keyed = node("secret", KEY, false);
        String keyedToken = keyed.issue(new Login(directory, ANN, 0));
        Login kept = tokens.check(token);

        store.accounts = new AccountChange.SetPassword("ann", "second hash").applyTo(store.accounts);

        assertThat(kept.may(Action.WRITE, CONFIG)).isFalse();
        assertRefused(tokens, token);
        assertRefused(node("secret", null, false), token);
        assertRefused(keyed, keyedToken);
    }

    @Test
    void aDisabledUserHasNoToken() {
        store.accounts = Accounts.of(List.of(new User("ann", ANN.passwordHash(), false)), List.of(), List.of());

        assertRefused(tokens, token);
    }

    @Test
    void aNodeThatLacksTheAccountsSaysSoAndRemembersNothing() {
        Accounts accounts = store.accounts;
        store.accounts = null;
        assertThatThrownBy(() -> tokens.check(token)).hasMessageContaining("not been able to read");

        store.accounts = accounts;
        assertThat(tokens.check(token).name()).isEqualTo("ann");
    }

    @Test
    void whatIsNotSignedAsItStandsIsRefused() {
        String[] parts = token.split("\\.", -1);
        String asBob = encode(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8).replace("ann", "bob"));

        for (String bad : List.of(
                parts[0] + "." + asBob + "." + parts[2],
                encode("{\"alg\":\"none\"}") + "." + parts[1] + ".",
                encode("{\"alg\":\"RS256\"}") + "." + parts[1] + "." + parts[2],
                encode("null") + "." + parts[1] + "." + parts[2],
                parts[0] + "." + encode("[]") + "." + parts[2],
                parts[0] + "." + parts[1],
                "..",
                "x".repeat(100_000))) assertRefused(tokens, bad);
    }

    @Test
    void aTokenOfNacosCountsOnlyOnRequest() throws GeneralSecurityException {
        String signed = encode("{\"alg\":\"HS512\"}") + "." + encode("{\"sub\":\"ann\",\"exp\":1800000100}");
        Mac mac = Mac.getInstance("HmacSHA512");
        mac.init(KEY);
        String nacos = signed + "."
                + Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));

        assertRefused(node("secret", KEY, false), nacos);
        assertThat(node("secret", KEY, true).check(nacos).name()).isEqualTo("ann");
    }

    private Tokens node(String secret, SecretKey key, boolean acceptsNacos) {
        return new Tokens(
                directory,
                new PeerSecret("key", secret),
                new TokenOptions(key, 60, acceptsNacos),
                () -> Instant.ofEpochMilli(nowMs));
    }

    private static void assertRefused(Tokens node, String token) {
        assertThatThrownBy(() -> node.check(token))
                .isInstanceOf(LoginException.class)
                .hasMessageContaining("not valid");
    }

    private static String encode(String json) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
    }
}
