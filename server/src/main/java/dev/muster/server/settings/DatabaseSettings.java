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
 * @param unusedUrl whether a database is named, but no platform, so that it is not used
 */
public record DatabaseSettings(@Nullable DatabaseOptions options, boolean unusedUrl) {
    private static final int MAX_URLS = 5;

    /** Throws {@link SettingException}. */
    public static DatabaseSettings from(Settings settings) {
        Dialect dialect = dialect(settings);
        if (dialect == null) return new DatabaseSettings(null, lacksPlatform(settings));
        int given = 1;
        while (given < MAX_URLS && settings.isUsable(numbered("URL", given))) given++;
        List<Endpoint> endpoints = new ArrayList<>();
        for (int i = 0; i < settings.integer(Setting.DB_COUNT, 1, MAX_URLS, given); i++) {
            endpoints.addAll(endpoints(settings, dialect, i));
        }
        return new DatabaseSettings(
                new DatabaseOptions(
                        endpoints,
                        Duration.ofMillis(settings.integer(Setting.DB_COMPARE_INTERVAL_MS, 100, 86_400_000, 60_000)),
                        Duration.ofDays(settings.integer(Setting.DB_HISTORY_DAYS, 1, 100_000, 30)),
                        new Tables.Compatibility(
                                settings.flag(Setting.DB_EMPTY_TENANT, true),
                                settings.flag(Setting.DB_OLD_GRAY_TABLES, true))),
                false);
    }

    /** The file in the images of Nacos 1 and early 2 has two quotes for no platform. */
    private static String platform(Settings settings) {
        return settings.text(Setting.DB_PLATFORM, "").replace("\"\"", "");
    }

    /** Kubernetes sets the host by itself for any service named mysql, so that alone names no database. */
    private static Setting naming(Settings settings) {
        return settings.isUsable(Setting.DB_URL_0) || !settings.has(Setting.DB_HOST)
                ? Setting.DB_URL_0
                : Setting.DB_NAME;
    }

    private static boolean lacksPlatform(Settings settings) {
        return platform(settings).isEmpty() && settings.isUsable(naming(settings));
    }

    private static @Nullable Dialect dialect(Settings settings) {
        if (settings.text(Setting.MODE, "").equalsIgnoreCase("cluster") && lacksPlatform(settings)) {
            // Nacos would use that database and Muster 0.1 did not, so either guess would hide somebody's configs.
            throw new SettingException(
                    settings.origin(naming(settings)) + " names a database, but "
                            + Setting.DB_PLATFORM.key()
                            + " is not set; set it to mysql or postgresql to use the database, or to derby for the embedded store");
        }
        return switch (platform(settings).toLowerCase(Locale.ROOT)) {
            case "", "derby" -> null;
            case "mysql", "mariadb" -> Dialect.MYSQL;
            case "postgresql", "postgres" -> Dialect.POSTGRESQL;
            default ->
                throw settings.wrong(Setting.DB_PLATFORM, "must be mysql, postgresql, or derby for the embedded store");
        };
    }

    private static List<Endpoint> endpoints(Settings settings, Dialect dialect, int number) {
        Setting url = numbered("URL", number);
        boolean fromParts = number == 0 && !settings.has(url) && settings.has(Setting.DB_HOST);
        if (!fromParts && !settings.has(url)) {
            throw new SettingException("the database needs " + url.key()
                    + (number == 0
                            ? ", such as jdbc:" + dialect.platform() + "://127.0.0.1/nacos"
                            : ", since " + settings.origin(Setting.DB_COUNT) + " counts it"));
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
        if (!settings.has(Setting.DB_NAME)) {
            throw new SettingException(settings.origin(Setting.DB_HOST) + " needs " + Setting.DB_NAME.key() + " too");
        }
        return "jdbc:" + dialect.platform() + "://" + settings.text(Setting.DB_HOST, "")
                + (settings.has(Setting.DB_PORT) ? ":" + settings.integer(Setting.DB_PORT, 1, 65_535, 0) : "")
                + "/" + settings.text(Setting.DB_NAME, "") + "?" + settings.text(Setting.DB_PARAMETERS, "");
    }

    private static String ownOrFirst(Settings settings, String kind, int number) {
        return settings.text(numbered(kind, settings.has(numbered(kind, number)) ? number : 0), "");
    }

    private static Setting numbered(String kind, int number) {
        return Setting.valueOf("DB_" + kind + "_" + number);
    }
}
