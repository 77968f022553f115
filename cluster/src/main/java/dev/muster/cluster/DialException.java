package dev.muster.cluster;

import dev.muster.cluster.AddressStatus.State;
import io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.net.UnknownHostException;

/** Why a connection to a peer port could not be made or has ended. The message is meant for an operator. */
final class DialException extends RuntimeException {
    private static final long serialVersionUID = 1;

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
        return new DialException(State.DISCONNECTED, port + " cannot be reached: " + cause.getMessage());
    }

    State state() {
        return state;
    }

    String detail() {
        return String.valueOf(getMessage());
    }
}
