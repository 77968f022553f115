package dev.muster.sql.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;

/** Creates tables from the script that also ships in {@code conf}. Several nodes may do so at once. */
public final class Schema {
    private Schema() {}

    public static void createAll(Link link) throws SQLException {
        create(link, "");
    }

    public static void create(Link link, String table) throws SQLException {
        link.transact(sql -> {
            sql.patient().execute(sql.dialect().lockSchema());
            for (String statement : script(sql.dialect()).split(";", -1)) {
                if (!statement.isBlank() && statement.contains(table)) sql.execute(statement);
            }
            return true;
        });
    }

    private static String script(Dialect dialect) {
        try (InputStream in = requireNonNull(Schema.class.getResourceAsStream(dialect.platform() + "-schema.sql"))) {
            return new String(in.readAllBytes(), UTF_8).replaceAll("(?m)^--.*", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
