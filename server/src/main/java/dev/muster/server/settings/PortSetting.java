package dev.muster.server.settings;

/** The settings of the client and peer ports. */
public enum PortSetting implements Setting {
    CONTEXT_PATH("nacos.server.contextPath", "server.servlet.contextPath");

    private final String spellings;

    PortSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
