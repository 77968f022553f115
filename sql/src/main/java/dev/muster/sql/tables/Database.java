package dev.muster.sql.tables;

import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Link;
import java.sql.SQLException;

/** A link, and the tables behind it. Any thread. */
public final class Database {
    private final Link link;
    private final Tables.Compatibility compatibility;
    private volatile Tables tables;

    public Database(Link link, Tables.Compatibility compatibility) throws SQLException {
        this.link = link;
        this.compatibility = compatibility;
        tables = look();
    }

    public Link link() {
        return link;
    }

    public Tables tables() {
        return tables;
    }

    /** Follows a Nacos that was upgraded beside us. */
    public void lookAgain() throws SQLException {
        tables = look();
    }

    private Tables look() throws SQLException {
        return link.runPatiently(sql -> new Tables(sql, new Layout(sql), compatibility));
    }
}
