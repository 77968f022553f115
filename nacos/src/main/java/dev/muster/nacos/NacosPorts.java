package dev.muster.nacos;

import java.util.List;

/** Where Nacos clients are served. HTTP and gRPC are both taken on the main port and on the one 1000 above it. */
public record NacosPorts(List<String> addresses, int mainPort, String contextPath, PortSecurity security) {
    /** Clients work out the gRPC port for themselves, so it cannot be chosen. */
    public static final int GRPC_OFFSET = 1000;

    public int grpcPort() {
        return mainPort + GRPC_OFFSET;
    }
}
