package dev.muster.server.settings;

/** The settings of the database, checked. */
public record DatabaseSettings() {
    static DatabaseSettings from(Settings settings) {
        if (!settings.text(DatabaseSetting.PLATFORM, "derby").equalsIgnoreCase("derby")) {
            throw settings.wrong(
                    DatabaseSetting.PLATFORM,
                    "this Muster keeps configs only in its own data folder; remove the setting to start with that");
        }
        return new DatabaseSettings();
    }
}
