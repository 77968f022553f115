package dev.muster.server.settings;

/** The settings of authentication. */
public enum AccessSetting implements Setting {
    AUTH_ENABLED("nacos.core.auth.enabled", "NACOS_AUTH_ENABLE"),
    SYSTEM("nacos.core.auth.system.type", "NACOS_AUTH_SYSTEM_TYPE"),
    TOKEN_KEY(
            "nacos.core.auth.plugin.nacos.token.secret.key",
            "nacos.core.auth.default.token.secret.key",
            "NACOS_AUTH_TOKEN"),
    TOKEN_SECONDS(
            "nacos.core.auth.plugin.nacos.token.expire.seconds",
            "nacos.core.auth.default.token.expire.seconds",
            "NACOS_AUTH_TOKEN_EXPIRE_SECONDS"),
    ADMIN_PASSWORD("muster.admin.password"),
    NACOS_TOKENS("muster.auth.accept-nacos-tokens"),
    PROXIES("muster.auth.proxies"),
    HOST_NAMES("muster.auth.host-names"),
    AUDIT_BYTES("muster.audit.bytes");

    private final String spellings;

    AccessSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
