package dev.muster.naming;

/** Where an instance listens. {@code ip} is kept as the client spelled it, and may be a host name. */
public record Endpoint(String ip, int port) implements Comparable<Endpoint> {
    /** {@code host:port}, with an IPv6 address in brackets. */
    public String address() {
        return (ip.contains(":") && !ip.startsWith("[") ? "[" + ip + "]" : ip) + ":" + port;
    }

    @Override
    public int compareTo(Endpoint other) {
        int byIp = ip.compareTo(other.ip);
        return byIp != 0 ? byIp : Integer.compare(port, other.port);
    }
}
