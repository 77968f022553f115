package dev.muster.nacos.http;

/** The generations of the HTTP API. They differ in what parameters are called and in how replies are wrapped. */
public enum Api {
    V1("group", "tenant"),
    V2("group", "namespaceId"),
    V3("groupName", "namespaceId");

    private final String configGroup;
    private final String configNamespace;

    Api(String configGroup, String configNamespace) {
        this.configGroup = configGroup;
        this.configNamespace = configNamespace;
    }

    /** @param path what follows the context path */
    static Api of(String path) {
        return path.startsWith("/v2/") ? V2 : path.startsWith("/v3/") ? V3 : V1;
    }

    public String configGroup() {
        return configGroup;
    }

    public String configNamespace() {
        return configNamespace;
    }
}
