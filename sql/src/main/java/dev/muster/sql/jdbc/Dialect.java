package dev.muster.sql.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** The SQL that differs between the databases. Times are in the session's zone, as Nacos's own {@code NOW()} is. */
public enum Dialect {
    /** MariaDB too. */
    MYSQL("mysql") {
        @Override
        String prepareSession() {
            // The timeouts free the row locks of a node that froze inside a transaction.
            return "SET SESSION sql_mode = 'STRICT_ALL_TABLES', group_concat_max_len = 1048576,"
                    + " innodb_lock_wait_timeout = 2, lock_wait_timeout = 2, wait_timeout = 60"
                    + " /*M!100300 , idle_write_transaction_timeout = 10 */";
        }

        @Override
        String columns() {
            return "SELECT table_name, column_name, character_maximum_length, data_type LIKE '%text',"
                    + " character_set_name, column_comment FROM information_schema.columns"
                    + " WHERE " + inThisDatabase();
        }

        @Override
        String inThisDatabase() {
            return "table_schema = DATABASE()";
        }

        @Override
        String indexHints() {
            return "SELECT table_name, CONCAT(' FORCE INDEX (`', REPLACE(index_name, '`', '``'), '`)')"
                    + " FROM information_schema.statistics WHERE table_schema = DATABASE()"
                    + " AND non_unique = 0 AND seq_in_index = 1 AND column_name = 'data_id'";
        }

        @Override
        String maxStatementBytes() {
            return "@@max_allowed_packet";
        }

        @Override
        String lockSchema() {
            return "DO 0";
        }

        @Override
        public String readOnly() {
            // Newer MariaDB has words for the values of read_only.
            return "(CONCAT(@@global.read_only) NOT IN ('0', 'OFF') OR CONCAT(@@global.innodb_read_only) NOT IN ('0', 'OFF'))";
        }

        /** A live Nacos asks for the rows changed since a time with milliseconds, so a time cut to seconds can slip by. */
        @Override
        public String notBeforeNow() {
            return "NOW() + INTERVAL 1 SECOND";
        }

        @Override
        public String nowInSeconds() {
            return "CAST(UNIX_TIMESTAMP() AS SIGNED)";
        }

        @Override
        public String fromSeconds() {
            return "FROM_UNIXTIME(?)";
        }

        @Override
        public String toMs(String time) {
            return "FLOOR(UNIX_TIMESTAMP(" + time + ") * 1000)";
        }

        /** MySQL 9.6 has no MD5(). Summing up each column first also keeps their collations from meeting. */
        @Override
        public String checksum(List<String> values) {
            return values.stream()
                    .map(value -> "CRC32(COALESCE(" + value + ", ''))")
                    .collect(joining(", ", "CRC32(CONCAT_WS(',', ", "))"));
        }

        @Override
        public String joined(String column, String order) {
            return "GROUP_CONCAT(" + column + " ORDER BY " + order + " SEPARATOR ',')";
        }

        @Override
        public String exactly(String column) {
            return "CAST(CONVERT(" + column + " USING utf8mb4) AS BINARY) = CAST(? AS BINARY)";
        }
    },

    POSTGRESQL("postgresql") {
        @Override
        String prepareSession() {
            return "SET lock_timeout = '2s'; SET idle_in_transaction_session_timeout = '10s'; SET jit = off";
        }

        @Override
        String columns() {
            return "SELECT table_name, column_name, character_maximum_length, false, '',"
                    + " col_description(format('%I.%I', table_schema, table_name)::regclass, ordinal_position::int)"
                    + " FROM information_schema.columns WHERE " + inThisDatabase();
        }

        @Override
        String inThisDatabase() {
            return "table_schema = ANY (current_schemas(false))";
        }

        @Override
        String indexHints() {
            return "SELECT '', '' WHERE false";
        }

        @Override
        String maxStatementBytes() {
            return "1000000000";
        }

        /** IF NOT EXISTS does not see a table that another transaction is creating. The number is arbitrary. */
        @Override
        String lockSchema() {
            return "SET LOCAL lock_timeout = '30s'; SELECT pg_advisory_xact_lock(8848)";
        }

        @Override
        public String readOnly() {
            return "current_setting('transaction_read_only')::boolean";
        }

        @Override
        public String notBeforeNow() {
            return "clock_timestamp()";
        }

        @Override
        public String nowInSeconds() {
            return "floor(extract(epoch FROM clock_timestamp()))::bigint";
        }

        @Override
        public String fromSeconds() {
            return "to_timestamp(?)";
        }

        @Override
        public String toMs(String time) {
            return "floor(extract(epoch FROM (" + time + ")::timestamptz) * 1000)::bigint";
        }

        @Override
        public String checksum(List<String> values) {
            return "('x' || left(md5(ROW(" + String.join(", ", values) + ")::text), 8))::bit(32)::bigint";
        }

        @Override
        public String joined(String column, String order) {
            return "string_agg(" + column + ", ',' ORDER BY " + order + ")";
        }

        @Override
        public String exactly(String column) {
            return column + " = ?";
        }
    };

    private final String platform;

    Dialect(String platform) {
        this.platform = platform;
    }

    /** As in Nacos's settings, and in the name of the schema's file. */
    public String platform() {
        return platform;
    }

    abstract String prepareSession();

    /** A query for each column's table, name and width, whether that is in bytes, and its charset and comment. */
    abstract String columns();

    /** A condition on the views of information_schema. */
    abstract String inThisDatabase();

    /** A query for tables, and what to put after their names so that a search by key locks no other rows. */
    abstract String indexHints();

    abstract String maxStatementBytes();

    abstract String lockSchema();

    public abstract String readOnly();

    public abstract String notBeforeNow();

    public abstract String nowInSeconds();

    /** A time, from one parameter in seconds since 1970. */
    public abstract String fromSeconds();

    public abstract String toMs(String time);

    /** A number from 0 to 2^32 - 1. */
    public abstract String checksum(List<String> values);

    /** Aggregates with commas. */
    public abstract String joined(String column, String order);

    /** Compares with one parameter, whatever the collation. It can use no index. */
    public abstract String exactly(String column);
}
