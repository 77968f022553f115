package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.zookeeper.acl.Identity;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Op;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ClientInfo;
import org.apache.zookeeper.proto.AuthPacket;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetSASLRequest;
import org.apache.zookeeper.proto.SetSASLResponse;
import org.apache.zookeeper.proto.WhoAmIResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LoginTest {
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(
                folder,
                new Users(
                        true,
                        Map.of("app", "secret", "admin", "stronger"),
                        Identity.digestOf("super:root").id(),
                        "admin"));
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }

    private static int auth(RawClient client, String scheme, byte[] proof) throws IOException {
        return client.send(-4, Op.AUTH, new AuthPacket(0, scheme, proof))
                .reply()
                .code();
    }

    private static int readAfter(String digest) throws IOException {
        RawClient client = server.session();
        assertThat(auth(client, "digest", digest.getBytes(UTF_8))).isZero();
        return client.send(1, Op.EXISTS, new ExistsRequest("/", false)).reply().code();
    }

    private static List<ClientInfo> whoIs(RawClient client) throws IOException {
        return client.send(1, Op.WHO_AM_I, Body.NONE)
                .reply()
                .body()
                .read(new WhoAmIResponse())
                .getClientInfo();
    }

    /** Returns the code of the last reply. */
    private static int sasl(RawClient client, String user, String actingAs, String password) throws IOException {
        var sasl = Sasl.createSaslClient(
                new String[] {"DIGEST-MD5"}, actingAs, "zookeeper", "zk-sasl-md5", null, callbacks -> {
                    for (Callback callback : callbacks) {
                        if (callback instanceof NameCallback name) name.setName(user);
                        if (callback instanceof PasswordCallback asked) asked.setPassword(password.toCharArray());
                        if (callback instanceof RealmCallback realm) realm.setText(realm.getDefaultText());
                    }
                });
        byte[] token = new byte[0];
        while (!sasl.isComplete()) {
            RawClient.Reply reply =
                    client.send(1, Op.SASL, new GetSASLRequest(token)).reply();
            if (reply.code() != 0) return reply.code();
            token = sasl.evaluateChallenge(
                    reply.body().read(new SetSASLResponse()).getToken());
        }
        return 0;
    }

    @Test
    void aDigestLetsInOnlyTheKnownUsers() throws IOException {
        assertThat(readAfter("app:secret")).isZero();
        assertThat(readAfter("super:root")).isZero();
        assertThat(readAfter("app:guess")).isEqualTo(-124);
        assertThat(readAfter("stranger:anything")).isEqualTo(-124);
    }

    @Test
    void aClientThatHasNotAuthenticatedIsRefusedAndClosed() throws IOException {
        RawClient client = server.session();
        assertThat(auth(client, "ip", null)).isZero();
        assertThat(client.send(1, Op.CREATE, new CreateRequest("/x", null, ZooDefs.Ids.OPEN_ACL_UNSAFE, 0))
                        .reply()
                        .code())
                .isEqualTo(-124);
        assertThat(client.isClosedByServer()).isTrue();
        for (String scheme : List.of("x509", "sasl", "super", "world", Load.SCHEME)) {
            assertThat(auth(server.session(), scheme, new byte[0])).as(scheme).isEqualTo(-115);
        }
    }

    @Test
    void aSessionThatNeverAuthenticatedEndsWithItsConnection() throws IOException {
        RawClient known = server.socket();
        long kept = known.connect(0, 120_000, 0, new byte[16]).getSessionId();
        auth(known, "digest", "app:secret".getBytes(UTF_8));
        known.close();
        // A client that loses a connection before it has logged in on it again must keep its session.
        try (RawClient again = server.socket()) {
            again.connect(0, 120_000, kept, known.granted.getPasswd());
        }
        RawClient stranger = server.socket();
        long ended = stranger.connect(0, 120_000, 0, new byte[16]).getSessionId();
        stranger.close();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> !server.machine.tree().sessions().containsKey(ended));
        assertThat(server.machine.tree().sessions()).containsKey(kept);
    }

    @Test
    void saslGivesTheIdentityThatWasProved() throws IOException {
        RawClient app = server.session();
        assertThat(sasl(app, "app", "admin", "secret")).isZero();
        assertThat(whoIs(app)).containsExactly(new ClientInfo("ip", "127.0.0.1"), new ClientInfo("sasl", "app"));
        RawClient admin = server.session();
        assertThat(sasl(admin, "admin", "admin", "stronger")).isZero();
        assertThat(whoIs(admin)).contains(new ClientInfo("super", ""));
        assertThat(sasl(server.session(), "app", "app", "guess")).isEqualTo(-124);
        assertThat(sasl(server.session(), "stranger", "stranger", "")).isEqualTo(-124);
    }

    @Test
    void aProofOfThePeerSecretIsGoodForOneSession() throws IOException {
        RawClient importer = server.session();
        byte[] proof = Load.proof(server.secret, importer.granted.getPasswd());
        assertThat(auth(server.session(), Load.SCHEME, proof)).isEqualTo(-115);
        assertThat(auth(importer, Load.SCHEME, proof)).isZero();

        RawClient bystander = server.session();
        RawClient.Reply reply = importer.send(1, Op.LOAD, new Load(true, (3L << 32) + 9, List.of()))
                .reply();
        assertThat(reply.code()).isZero();
        assertThat(reply.zxid()).isEqualTo(4L << 32);
        assertThat(bystander.isClosedByServer()).isTrue();
    }
}
