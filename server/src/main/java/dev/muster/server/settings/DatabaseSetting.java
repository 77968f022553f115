package dev.muster.server.settings;

/** The settings of the database. */
public enum DatabaseSetting implements Setting {
    PLATFORM("spring.sql.init.platform", "spring.datasource.platform");

    private final String spellings;

    DatabaseSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
