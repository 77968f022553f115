package dev.muster.sql.tables;

import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Link;
import dev.muster.sql.jdbc.Schema;
import java.sql.SQLException;

/** A link, and the tables behind it. Any thread. */
public final class Database {
    private final Link link;
    private final Tables.Compatibility compatibility;
    private volatile Tables tables;

    /** @param create whether to make the tables if there are none */
    public Database(Link link, Tables.Compatibility compatibility, boolean create) throws SQLException {
        this.link = link;
        this.compatibility = compatibility;
        Layout found = link.runPatiently(Layout::new);
        boolean creating = create && !link.readOnly() && Tables.areMissing(found);
        if (creating) Schema.createAll(link);
        tables = link.runPatiently(sql -> new Tables(sql, creating ? new Layout(sql) : found, compatibility));
    }

    public Link link() {
        return link;
    }

    public Tables tables() {
        return tables;
    }

    /** Follows a Nacos that was upgraded beside us. */
    public void lookAgain() throws SQLException {
        tables = link.runPatiently(sql -> new Tables(sql, new Layout(sql), compatibility));
    }
}
