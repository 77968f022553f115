package dev.muster.naming;

/**
 * A program that registers or subscribes, as operators are shown it.
 *
 * @param port where it listens, or 0 for a connection
 */
public record Client(String id, Kind kind, String ip, int port, String app, String agent) {
    /** The names travel between nodes. */
    public enum Kind {
        CONNECTION,
        /** It sends heartbeats or takes datagrams. */
        EPHEMERAL_ADDRESS,
        PERSISTENT_ADDRESS
    }

    /** A client that is known only by its address. Its id is the one that Nacos gives it. */
    public static Client at(Endpoint endpoint, boolean ephemeral, String app, String agent) {
        return new Client(
                endpoint.ip() + ":" + endpoint.port() + "#" + ephemeral,
                ephemeral ? Kind.EPHEMERAL_ADDRESS : Kind.PERSISTENT_ADDRESS,
                endpoint.ip(),
                endpoint.port(),
                app,
                agent);
    }
}
