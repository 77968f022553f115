package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.ClientInfo;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** TLS and x509 ACLs, with ZooKeeper's own client. */
@Tag("long")
class SecurePortIT {
    /** The client would take 127.0.0.1 for "localhost", and look for that name in the certificate. */
    private static final String HOST = "127.0.0.10";

    private static final String OWNER = "127.0.0.11";
    private static final String OTHER = "127.0.0.12";
    private static final String SUPER = "127.0.0.13";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private Authority authority;
    private Authority.Issued served;
    private SecureClients clients;
    private String plain;
    private Node node;

    @BeforeEach
    void configure() throws IOException {
        authority = new Authority(sandbox, "trusted");
        served = authority.issue(HOST);
        int port = sandbox.freePort();
        plain = HOST + ":" + port;
        clients = new SecureClients(HOST + ":" + (port + 1), authority);
        node = Servers.serve(sandbox.node(), port)
                .set("muster.zookeeper.bind", HOST)
                .set("muster.zookeeper.secure-port", port + 1)
                .set("muster.zookeeper.tls.cert-file", served.certificate())
                .set("muster.zookeeper.tls.key-file", served.key())
                .set("muster.zookeeper.tls.trusted-ca-file", authority.certificate())
                .set("muster.zookeeper.super-user", "CN=" + SUPER);
    }

    @AfterEach
    void stop() {
        if (node != null) node.close();
    }

    @Test
    void aCertificateIsAnIdentityInAcls() throws Exception {
        node.start();
        try (ZooKeeper owner = clients.connect(authority.issue(OWNER));
                ZooKeeper other = clients.connect(authority.issue(OTHER));
                ZooKeeper superUser = clients.connect(authority.issue(SUPER));
                ZooKeeper anonymous = Clients.connect(plain)) {
            assertThat(owner.whoAmI()).contains(new ClientInfo("x509", "CN=" + OWNER));
            owner.create("/own", "secret".getBytes(UTF_8), Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
            var acl = owner.getACL("/own", null);
            assertThat(acl).containsExactly(new ACL(Perms.ALL, new Id("x509", "CN=" + OWNER)));
            assertThat(Clients.read(superUser, "/own")).isEqualTo("secret");
            assertNoAuth(other);
            assertNoAuth(anonymous);

            acl.add(new ACL(Perms.READ, new Id("x509", "CN=" + OTHER)));
            owner.setACL("/own", acl, -1);
            node.kill();
            node.start();
            eventually(() -> assertThat(Clients.read(other, "/own")).isEqualTo("secret"));
            assertThatThrownBy(() -> other.setData("/own", null, -1))
                    .isInstanceOf(KeeperException.NoAuthException.class);
        }
    }

    @Test
    void aClientNeedsATrustedCertificate() throws Exception {
        node.start();
        try (ZooKeeper trusted = clients.connect(authority.issue(OWNER));
                ZooKeeper stranger = clients.open(new Authority(sandbox, "trusted").issue(SUPER));
                ZooKeeper bare = clients.open(null);
                ZooKeeper withoutTls = new ZooKeeper(clients.address(), 4000, event -> {})) {
            for (ZooKeeper client : new ZooKeeper[] {stranger, bare, withoutTls}) {
                assertThatThrownBy(() -> client.exists("/", false))
                        .isInstanceOf(KeeperException.ConnectionLossException.class);
                assertThat(client.getSessionId()).isZero();
            }
            assertThat(trusted.exists("/", false)).isNotNull();
        }
    }

    @Test
    void whereACertificateIsOnlyWantedAClientWithoutOneMustLogIn() throws Exception {
        node.set("muster.zookeeper.tls.client-auth", "want")
                .set("muster.zookeeper.auth", "required")
                .start();
        try (ZooKeeper certified = clients.connect(authority.issue(OWNER));
                ZooKeeper loggedIn = clients.connect(null);
                ZooKeeper bare = clients.connect(null)) {
            assertThat(certified.exists("/", false)).isNotNull();
            loggedIn.addAuthInfo("digest", Servers.SUPER_LOGIN.getBytes(UTF_8));
            assertThat(loggedIn.exists("/", false)).isNotNull();
            assertThatThrownBy(() -> bare.exists("/", false))
                    .isInstanceOf(KeeperException.SessionClosedRequireAuthException.class);
        }
    }

    @Test
    void aRenewedCertificateServesNewClientsAndOldOnesStay() throws Exception {
        node.start();
        Authority.Issued shown = authority.issue(OWNER);
        var events = new ConcurrentLinkedQueue<String>();
        try (ZooKeeper old = clients.connect(shown)) {
            old.exists("/large", event -> events.add(event.getType() + " " + event.getPath()));
            var next = new Authority(sandbox, "next");
            Authority.Issued renewed = next.issue(HOST);
            Files.copy(renewed.certificate(), served.certificate(), REPLACE_EXISTING);
            Files.copy(renewed.key(), served.key(), REPLACE_EXISTING);

            byte[] data = new byte[1_000_000];
            new Random(1).nextBytes(data);
            try (ZooKeeper fresh = new SecureClients(clients.address(), next).connect(shown)) {
                fresh.create("/large", data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            }
            eventually(() -> assertThat(events).containsExactly("NodeCreated /large"));
            assertThat(old.getData("/large", false, null)).isEqualTo(data);
        }
    }

    private static void assertNoAuth(ZooKeeper client) {
        assertThatThrownBy(() -> Clients.read(client, "/own")).isInstanceOf(KeeperException.NoAuthException.class);
    }
}
