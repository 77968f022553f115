package dev.muster.server.settings;

import dev.muster.sql.DatabaseOptions;
import dev.muster.sql.jdbc.Dialect;
import dev.muster.sql.jdbc.Endpoint;
import dev.muster.sql.tables.Tables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the database, checked. No message shows a URL, since that may hold a password.
 *
 * @param options absent if configs and accounts are kept in the embedded store
 */
public record DatabaseSettings(@Nullable DatabaseOptions options) {
    private static final int MAX_URLS = 5;

    /** Throws {@link SettingException}. */
    public static DatabaseSettings from(Settings settings) {
        Dialect dialect = dialect(settings);
        if (dialect == null) return new DatabaseSettings(null);
        int given = 1;
        while (given < MAX_URLS && settings.isUsable(numbered("URL", given))) given++;
        List<Endpoint> endpoints = new ArrayList<>();
        for (int i = 0; i < settings.integer(DatabaseSetting.COUNT, 1, MAX_URLS, given); i++) {
            endpoints.addAll(endpoints(settings, dialect, i));
        }
        return new DatabaseSettings(new DatabaseOptions(
                endpoints,
                Duration.ofMillis(settings.integer(DatabaseSetting.COMPARE_INTERVAL_MS, 100, 86_400_000, 60_000)),
                Duration.ofDays(settings.integer(DatabaseSetting.HISTORY_DAYS, 1, 100_000, 30)),
                new Tables.Compatibility(
                        settings.flag(DatabaseSetting.EMPTY_TENANT, true),
                        settings.flag(DatabaseSetting.OLD_GRAY_TABLES, true))));
    }

    private static @Nullable Dialect dialect(Settings settings) {
        boolean cluster = settings.text(NodeSetting.MODE, "").equalsIgnoreCase("cluster");
        // The file in the images of Nacos 1 and early 2 has two quotes for no platform.
        String platform = settings.text(DatabaseSetting.PLATFORM, "").replace("\"\"", "");
        // Kubernetes sets the host by itself for any service named mysql, so that alone says nothing.
        Setting naming = settings.isUsable(DatabaseSetting.URL_0) || !settings.has(DatabaseSetting.HOST)
                ? DatabaseSetting.URL_0
                : DatabaseSetting.NAME;
        if (cluster && platform.isEmpty() && settings.isUsable(naming)) {
            // A Nacos cluster would use that database and Muster 0.1 did not, so either guess would hide somebody's
            // configs.
            throw new SettingException(
                    settings.origin(naming) + " names a database, but "
                            + DatabaseSetting.PLATFORM.key()
                            + " is not set; set it to mysql or postgresql to use the database, or to derby for the embedded store");
        }
        return switch (platform.toLowerCase(Locale.ROOT)) {
            case "", "derby" -> null;
            case "mysql", "mariadb" -> Dialect.MYSQL;
            case "postgresql", "postgres" -> Dialect.POSTGRESQL;
            default ->
                throw settings.wrong(
                        DatabaseSetting.PLATFORM, "must be mysql, postgresql, or derby for the embedded store");
        };
    }

    private static List<Endpoint> endpoints(Settings settings, Dialect dialect, int number) {
        Setting url = numbered("URL", number);
        boolean fromParts = number == 0 && !settings.has(url) && settings.has(DatabaseSetting.HOST);
        if (!fromParts && !settings.has(url)) {
            throw new SettingException("the database needs " + url.key()
                    + (number == 0
                            ? ", such as jdbc:" + dialect.platform() + "://127.0.0.1/nacos"
                            : ", since " + settings.origin(DatabaseSetting.COUNT) + " counts it"));
        }
        List<Endpoint> endpoints;
        try {
            endpoints = Endpoint.parse(
                    dialect,
                    fromParts ? urlOfImage(settings, dialect) : settings.text(url, ""),
                    ownOrFirst(settings, "USER", number),
                    ownOrFirst(settings, "PASSWORD", number));
        } catch (IllegalArgumentException e) {
            String origin = fromParts ? "the URL made of the MYSQL_SERVICE variables" : settings.origin(url);
            throw new SettingException(origin + " " + e.getMessage());
        }
        if (!endpoints.get(0).hasUser())
            throw new SettingException("the database needs db.user, and most need db.password");
        return endpoints;
    }

    /** As the file in Nacos's container image puts it together. */
    private static String urlOfImage(Settings settings, Dialect dialect) {
        if (!settings.has(DatabaseSetting.NAME)) {
            throw new SettingException(
                    settings.origin(DatabaseSetting.HOST) + " needs " + DatabaseSetting.NAME.key() + " too");
        }
        return "jdbc:" + dialect.platform() + "://" + settings.text(DatabaseSetting.HOST, "")
                + (settings.has(DatabaseSetting.PORT) ? ":" + settings.integer(DatabaseSetting.PORT, 1, 65_535, 0) : "")
                + "/" + settings.text(DatabaseSetting.NAME, "") + "?" + settings.text(DatabaseSetting.PARAMETERS, "");
    }

    private static String ownOrFirst(Settings settings, String kind, int number) {
        return settings.text(numbered(kind, settings.has(numbered(kind, number)) ? number : 0), "");
    }

    private static Setting numbered(String kind, int number) {
        return DatabaseSetting.valueOf(kind + "_" + number);
    }
}
