package dev.muster.cluster;

import dev.muster.cluster.AddressStatus.State;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Objects;
import javax.net.ssl.SSLHandshakeException;

/** Why a connection to a peer port could not be made or has ended. The message is meant for an operator. */
final class DialException extends RuntimeException {
    private static final long serialVersionUID = 1;

    static final String TLS_HINT = "nacos.remote.peer.rpc.tls.enableTls must be the same on every node";

    private final State state;

    DialException(State state, String message) {
        super(message, null, false, false);
        this.state = state;
    }

    static DialException connecting(NodeAddress address, Throwable cause) {
        String port = "peer port " + address.peerPort();
        if (cause instanceof UnknownHostException) {
            return new DialException(State.UNRESOLVED, "the name " + address.host() + " does not resolve");
        }
        if (cause instanceof ConnectTimeoutException) {
            return new DialException(
                    State.TIMED_OUT, port + " does not answer: the host is down, or a firewall blocks the port");
        }
        if (cause instanceof ConnectException) {
            return new DialException(
                    State.REFUSED, port + " refuses connections: the node is not running, or not in cluster mode");
        }
        if (cause instanceof SSLHandshakeException) {
            return handshaking(port, Objects.requireNonNullElse(cause.getCause(), cause));
        }
        return new DialException(State.DISCONNECTED, port + " cannot be reached: " + cause.getMessage());
    }

    /** Under TLS 1.3 the answerer's verdict on a certificate arrives after the dialler has finished its handshake. */
    static DialException broken(Throwable cause) {
        return cause.getCause() instanceof SSLHandshakeException refusal
                ? handshaking("the peer port", refusal)
                : new DialException(State.DISCONNECTED, "the connection broke: " + cause.getMessage());
    }

    private static DialException handshaking(String port, Throwable cause) {
        if (cause instanceof SslHandshakeTimeoutException) {
            return new DialException(State.TIMED_OUT, port + " does not finish the TLS handshake: the node is frozen");
        }
        if (cause instanceof SSLHandshakeException) {
            return new DialException(
                    State.UNTRUSTED,
                    "TLS with " + port + " failed (" + cause.getMessage() + "): each node's certificate must name its"
                            + " address, and come from an authority in the other's trustCollectionCertFile");
        }
        return new DialException(State.DISCONNECTED, port + " did not answer in TLS; " + TLS_HINT);
    }

    State state() {
        return state;
    }

    String detail() {
        return String.valueOf(getMessage());
    }
}
