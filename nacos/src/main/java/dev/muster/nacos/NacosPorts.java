package dev.muster.nacos;

import java.util.List;

/**
 * Where Nacos clients are served. HTTP and gRPC are both taken on the main port and on the one 1000 above it.
 *
 * @param grpcPortOpen false leaves that second port to other uses
 */
public record NacosPorts(
        List<String> addresses, int mainPort, boolean grpcPortOpen, String contextPath, PortSecurity security) {
    /** Clients work out the gRPC port for themselves, so it cannot be chosen. */
    public static final int GRPC_OFFSET = 1000;

    public int grpcPort() {
        return mainPort + GRPC_OFFSET;
    }

    /** The main port comes last: whoever finds it ready goes on to the gRPC port. */
    public List<Integer> inOpeningOrder() {
        return grpcPortOpen ? List.of(grpcPort(), mainPort) : List.of(mainPort);
    }
}
