package dev.muster.server.settings;

/** The settings of the console. */
public enum ConsoleSetting implements Setting {
    ENABLED("muster.console.enabled", "nacos.console.ui.enabled"),
    PORT("nacos.console.port");

    private final String spellings;

    ConsoleSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
