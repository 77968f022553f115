package dev.muster.naming;

/** Where an instance listens. {@code ip} is kept as the client spelled it, and may be a host name. */
public record Endpoint(String ip, int port) implements Comparable<Endpoint> {
    @Override
    public int compareTo(Endpoint other) {
        int byIp = ip.compareTo(other.ip);
        return byIp != 0 ? byIp : Integer.compare(port, other.port);
    }
}
