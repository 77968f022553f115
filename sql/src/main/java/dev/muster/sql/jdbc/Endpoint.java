package dev.muster.sql.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One database on one server. Its text, and that of its errors, holds no password. */
public final class Endpoint {
    private static final Pattern URL = Pattern.compile(
            "jdbc:(mysql|mariadb|postgresql):(?:[a-z]+:)?//([^/?]+)/([\\p{L}\\p{N}_$%.-]+)(?:\\?(.*))?");
    private static final Pattern HOST = Pattern.compile("(?:[\\w.-]+|\\[[\\w:.%]+])(:\\d{1,5})?");
    private static final int CONNECT_MS = 3000;
    private static final int ANSWER_MS = 5000;
    private static final int LONGEST_MS = 30_000;

    private final Dialect dialect;
    private final String location;
    private final Map<String, String> options;
    private final boolean tlsOptional;

    private Endpoint(Dialect dialect, String location, Map<String, String> options, boolean tlsOptional) {
        this.dialect = dialect;
        this.location = location;
        this.options = Map.copyOf(options);
        this.tlsOptional = tlsOptional;
    }

    /**
     * One endpoint for each host in the URL. Throws {@link IllegalArgumentException}, whose message goes on from "the URL"
     * and shows no part of it.
     *
     * @param user if empty, the URL's parameter of that name counts; so it is with {@code password}
     */
    public static List<Endpoint> parse(Dialect dialect, String url, String user, String password) {
        Matcher parts = URL.matcher(url);
        String form = "must look like jdbc:" + dialect.platform() + "://HOST:PORT/DATABASE?PARAMETERS";
        boolean mysql = dialect == Dialect.MYSQL;
        if (!parts.matches() || parts.group(1).equals("postgresql") == mysql) throw new IllegalArgumentException(form);
        Map<String, String> given = parameters(parts.group(4) == null ? "" : parts.group(4));
        Map<String, String> options = mysql ? ConnectorJ.translate(given) : given;
        if (!user.isEmpty()) options.put("user", user);
        if (!password.isEmpty()) options.put("password", password);
        limit(options, "connectTimeout", CONNECT_MS, unitMs(dialect));
        limit(options, "socketTimeout", ANSWER_MS, unitMs(dialect));
        List<Endpoint> endpoints = new ArrayList<>();
        for (String host : parts.group(2).split(",", -1)) {
            Matcher address = HOST.matcher(host.strip());
            if (!address.matches()) throw new IllegalArgumentException(form);
            String port = address.group(1) != null ? "" : mysql ? ":3306" : ":5432";
            String location = host.strip() + port + "/" + parts.group(3);
            endpoints.add(new Endpoint(dialect, location, options, mysql && ConnectorJ.prefersTls(given)));
        }
        return endpoints;
    }

    /** {@code host:port/name}. */
    public String location() {
        return location;
    }

    public boolean hasUser() {
        return options.containsKey("user");
    }

    /**
     * What came of connecting once. Its endpoint has settled whether it uses TLS.
     *
     * @param lastChange the highest id in the history, or zero
     */
    public record Probe(Endpoint endpoint, boolean readOnly, boolean hasTables, boolean hasConfigs, long lastChange) {
        /** Whether it has no trace of any config. Deleting one leaves a trace in the history. */
        public boolean isBlank() {
            return !hasConfigs && lastChange == 0;
        }
    }

    public Probe probe() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url(), properties())) {
            Sql sql = new Sql(connection, dialect);
            String tables = "SELECT 1 FROM information_schema.tables WHERE " + dialect.inThisDatabase()
                    + " AND table_name = 'config_info'";
            boolean hasTables = sql.number(tables, List.of()) == 1;
            String query = "SELECT " + dialect.readOnly() + ", "
                    + (hasTables
                            ? "EXISTS (SELECT 1 FROM config_info), (SELECT MAX(nid) FROM his_config_info)"
                            : "false, 0");
            return sql.list(
                            query,
                            List.of(),
                            row -> new Probe(this, row.getBoolean(1), hasTables, row.getBoolean(2), row.getLong(3)))
                    .get(0);
        } catch (SQLException e) {
            if (!tlsOptional || !String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) throw e;
            Map<String, String> plain = new HashMap<>(options);
            plain.put("sslMode", "disable");
            return new Endpoint(dialect, location, plain, false).probe();
        }
    }

    Dialect dialect() {
        return dialect;
    }

    String url() {
        return (dialect == Dialect.MYSQL ? "jdbc:mariadb://" : "jdbc:postgresql://") + location;
    }

    Properties properties() {
        Properties properties = new Properties();
        properties.putAll(options);
        return properties;
    }

    long connectMs() {
        return Long.parseLong(options.getOrDefault("connectTimeout", "0")) * unitMs(dialect);
    }

    @Override
    public String toString() {
        return location;
    }

    private static int unitMs(Dialect dialect) {
        return dialect == Dialect.MYSQL ? 1 : 1000;
    }

    /** A frozen server is noticed only by a timeout, so one that is absent, endless or very long is replaced. */
    private static void limit(Map<String, String> options, String name, int absentMs, int unitMs) {
        String given = options.getOrDefault(name, "0");
        if (!given.matches("\\d{1,10}")) throw new IllegalArgumentException("has a " + name + " that is no number");
        long ms = Long.parseLong(given) * unitMs;
        if (ms == 0 || ms > LONGEST_MS) options.put(name, Integer.toString(absentMs / unitMs));
    }

    private static Map<String, String> parameters(String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : query.replace("&amp;", "&").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides[0].isBlank()) continue;
            try {
                parameters.put(sides[0].strip(), sides.length < 2 ? "" : URLDecoder.decode(sides[1].strip(), UTF_8));
            } catch (IllegalArgumentException showsTheValue) {
                throw new IllegalArgumentException("has a % that two hex digits do not follow; write it as %25");
            }
        }
        return parameters;
    }
}
