package dev.muster.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cluster.AddressStatus.State;
import dev.muster.cluster.wire.Hello;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdmissionTest extends Nodes {
    @Test
    void aWrongSecretIsNamed() throws IOException {
        Node one = start(1);
        Node two = start(2, settings(2, new PeerSecret("tests", "ecret"), 0));
        one.transport().dial(two.address());

        assertThat(one.awaitState(two.address(), State.WRONG_SECRET).detail()).contains("identity.value");
        assertThat(two.transport().addresses()).isEmpty();
    }

    @Test
    void nodesPartOnceTheyBelongToDifferentClusters() throws IOException {
        Node one = start(1);
        Node two = start(2);
        connect(one, two);

        ClusterId first = ClusterId.random();
        one.identity().setClusterId(first);
        two.awaitEvents("up", "changed");
        assertThat(two.transport().peer(one.id()).orElseThrow().clusterId()).isEqualTo(first);

        two.identity().setClusterId(ClusterId.random());
        assertThat(one.awaitState(two.address(), State.OTHER_CLUSTER).detail()).contains(first.toString());
        two.awaitState(one.address(), State.OTHER_CLUSTER);
        assertThat(one.transport().peers()).isEmpty();
    }

    @Test
    void aCopiedDataFolderIsRefused() throws IOException {
        Node one = start(1);
        Node two = start(2);
        connect(one, two);
        Node copy = start(2, settings(3, SECRET, 0));
        copy.transport().dial(one.address());
        copy.transport().dial(two.address());
        one.transport().dial(copy.address());

        copy.awaitState(one.address(), State.DUPLICATE_ID);
        copy.awaitState(two.address(), State.DUPLICATE_ID);
        one.awaitState(copy.address(), State.DUPLICATE_ID);
        assertThat(one.events()).containsExactly("up");
    }

    @Test
    void twoNamesForOneNodeMakeOnePeer() throws IOException {
        Node one = start(1);
        Node two = start(2);
        connect(two, one);
        var alias = new NodeAddress("localhost", one.address().port());
        one.transport().dial(alias);
        two.transport().dial(alias);

        one.awaitState(alias, State.SELF);
        assertThat(two.awaitState(alias, State.CONNECTED).peer())
                .isEqualTo(one.transport().self());
        assertThat(two.events()).containsExactly("up");

        two.transport().forget(one.address());
        two.awaitEvents("up", "down", "up");
    }

    @Test
    void anotherProgramOnThePortIsNamedAndSeesTheNodesOwnAddress() throws IOException {
        Node node = start(7);
        node.transport().dial(address(2));
        try (var server = new ServerSocket(
                        address(2).peerPort(),
                        50,
                        InetAddress.getByName(address(2).host()));
                Socket socket = server.accept()) {
            socket.getOutputStream().write("HTTP/1.1 400".getBytes(US_ASCII));

            node.awaitState(address(2), State.NOT_MUSTER);
            assertThat(socket.getInetAddress().getHostAddress()).isEqualTo("127.0.0.7");
            assertThatIOException()
                    .isThrownBy(() -> start(2))
                    .withMessageContaining("peer port " + server.getLocalPort());
        }
    }

    @Test
    void idleConnectionsAreBoundedTimeOutAndKeepNoPeerOut() throws IOException {
        Node one = start(1);
        List<Socket> idle = new ArrayList<>();
        for (int i = 0; i < Acceptor.MAX_HANDSHAKES + 10; i++) {
            idle.add(new Socket(one.address().host(), one.address().peerPort()));
        }
        connect(start(2), one);

        for (Socket socket : idle) {
            try (socket) {
                socket.setSoTimeout((int) PATIENCE.toMillis());
                assertThat(socket.getInputStream().read()).isEqualTo(-1);
            }
        }
    }

    @Test
    void aRecordedHandshakeProvesNothingAgain() {
        ByteBuf toAnswerer = Unpooled.buffer();
        ByteBuf toDialler = Unpooled.buffer();
        var dialler = new Authentication(SECRET, true, toAnswerer::writeBytes);
        var answerer = new Authentication(SECRET, false, toDialler::writeBytes);
        dialler.start();
        assertThat(answerer.advance(toAnswerer)).isFalse();
        assertThat(dialler.advance(toDialler)).isFalse();
        assertThat(answerer.advance(toAnswerer)).isTrue();
        assertThat(dialler.advance(toDialler)).isTrue();

        assertThatThrownBy(() -> new Authentication(SECRET, false, sent -> {}).advance(toAnswerer.readerIndex(0)))
                .hasMessageContaining("secret differs");
        assertThatThrownBy(() -> new Authentication(SECRET, true, sent -> {}).advance(toDialler.readerIndex(0)))
                .hasMessageContaining("secret differs");
    }

    @Test
    void anEchoIsNoProof() {
        ByteBuf echo = Unpooled.buffer();
        var dialler = new Authentication(SECRET, true, echo::writeBytes);
        dialler.start();

        assertThatThrownBy(() -> dialler.advance(echo)).hasMessageContaining("secret differs");
    }

    @Test
    void aStrangerGetsNoAnswerToAnythingButTheGreeting() {
        List<byte[]> sent = new ArrayList<>();
        var answerer = new Authentication(SECRET, false, sent::add);

        assertThatThrownBy(() -> answerer.advance(Unpooled.copiedBuffer("G", US_ASCII)))
                .isInstanceOf(DialException.class);
        assertThat(sent).isEmpty();
    }

    @Test
    void aNewerVersionIsAcceptedWhileItStillSpeaksThisProtocol() {
        Hello.Builder newer = Hello.newBuilder().setSoftwareVersion("9.0").setProtocol(Connection.PROTOCOL + 1);
        Connection.checkProtocol(newer.setOldestProtocol(Connection.PROTOCOL).build());

        assertThatThrownBy(() -> Connection.checkProtocol(
                        newer.setOldestProtocol(Connection.PROTOCOL + 1).build()))
                .hasMessageContaining("Muster 9.0");
    }

    @Test
    void aSignatureDependsOnTheSecretAndIsNoHandshakeProof() {
        byte[] half = new byte[Authentication.TOKEN_BYTES];
        byte[] whole = new byte[2 * half.length];

        assertThat(SECRET.sign(whole))
                .isEqualTo(new PeerSecret(" test", "secret ").sign(whole))
                .isNotEqualTo(PeerSecret.random().sign(whole))
                .isNotEqualTo(SECRET.proof(true, half, half))
                .isNotEqualTo(SECRET.proof(false, half, half));
    }
}
