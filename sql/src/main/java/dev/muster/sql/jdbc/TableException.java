package dev.muster.sql.jdbc;

import java.sql.SQLException;

/** A failure to write, with the table, which the database's own words often leave out. */
public final class TableException extends SQLException {
    private static final long serialVersionUID = 1;

    private final String table;

    public TableException(String table, SQLException cause) {
        super(cause.getMessage(), cause.getSQLState(), cause.getErrorCode(), cause);
        this.table = table;
    }

    public String table() {
        return table;
    }
}
