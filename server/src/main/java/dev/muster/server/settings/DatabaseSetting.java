package dev.muster.server.settings;

/** The settings of the database. */
public enum DatabaseSetting implements Setting {
    PLATFORM("spring.sql.init.platform", "spring.datasource.platform"),
    COUNT("db.num", "MYSQL_DATABASE_NUM"),
    URL_0("db.url.0", "db.url"),
    URL_1("db.url.1"),
    URL_2("db.url.2"),
    URL_3("db.url.3"),
    URL_4("db.url.4"),
    USER_0("db.user.0", "db.user", "MYSQL_SERVICE_USER"),
    USER_1("db.user.1"),
    USER_2("db.user.2"),
    USER_3("db.user.3"),
    USER_4("db.user.4"),
    PASSWORD_0("db.password.0", "db.password", "MYSQL_SERVICE_PASSWORD"),
    PASSWORD_1("db.password.1"),
    PASSWORD_2("db.password.2"),
    PASSWORD_3("db.password.3"),
    PASSWORD_4("db.password.4"),
    HOST("MYSQL_SERVICE_HOST"),
    PORT("MYSQL_SERVICE_PORT"),
    NAME("MYSQL_SERVICE_DB_NAME"),
    PARAMETERS("MYSQL_SERVICE_DB_PARAM"),
    COMPARE_INTERVAL_MS("muster.database.compare-interval-ms"),
    HISTORY_DAYS("nacos.config.retention.days"),
    EMPTY_TENANT("nacos.config.namespace.compatible.mode"),
    OLD_GRAY_TABLES("nacos.config.gray.compatible.model");

    private final String spellings;

    DatabaseSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
