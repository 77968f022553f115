package dev.muster.server.settings;

/** The settings of the client and peer ports. */
public enum PortSetting implements Setting {
    CONTEXT_PATH("nacos.server.contextPath", "server.servlet.contextPath"),
    GRPC("muster.nacos.grpc-port.enabled"),
    MAX_CONNECTIONS("muster.connections.max"),
    REBALANCE("muster.connections.rebalance"),
    TLS("nacos.remote.server.rpc.tls.enableTls"),
    TLS_CHAIN("nacos.remote.server.rpc.tls.certChainFile"),
    TLS_KEY("nacos.remote.server.rpc.tls.certPrivateKey"),
    TLS_PASSWORD("nacos.remote.server.rpc.tls.certPrivateKeyPassword"),
    TLS_MUTUAL("nacos.remote.server.rpc.tls.mutualAuthEnable"),
    TLS_AUTHORITIES("nacos.remote.server.rpc.tls.trustCollectionCertFile"),
    TLS_TRUST_ALL("nacos.remote.server.rpc.tls.trustAll"),
    TLS_OR_PLAIN("nacos.remote.server.rpc.tls.compatibility"),
    TLS_PROTOCOLS("nacos.remote.server.rpc.tls.protocols"),
    TLS_CIPHERS("nacos.remote.server.rpc.tls.ciphers"),
    TLS_MAIN_PORT("muster.tls.main-port"),
    PEER_TLS("nacos.remote.peer.rpc.tls.enableTls"),
    PEER_TLS_CHAIN("nacos.remote.peer.rpc.tls.certChainFile"),
    PEER_TLS_KEY("nacos.remote.peer.rpc.tls.certPrivateKey"),
    PEER_TLS_PASSWORD("nacos.remote.peer.rpc.tls.certPrivateKeyPassword"),
    PEER_TLS_AUTHORITIES("nacos.remote.peer.rpc.tls.trustCollectionCertFile"),
    PEER_TLS_PROTOCOLS("nacos.remote.peer.rpc.tls.protocols"),
    PEER_TLS_CIPHERS("nacos.remote.peer.rpc.tls.ciphers");

    private final String spellings;

    PortSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
