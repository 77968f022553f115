package dev.muster.server.settings;

/** The settings of authentication. */
public enum AccessSetting implements Setting {
    AUTH_ENABLED("nacos.core.auth.enabled", "NACOS_AUTH_ENABLE");

    private final String spellings;

    AccessSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
