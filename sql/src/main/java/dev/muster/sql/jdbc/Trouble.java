package dev.muster.sql.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;

/** What a database's error means for the work that met it. The numbers are MySQL's; PostgreSQL has only states. */
public enum Trouble {
    /** The server is gone or does not answer. */
    LOST,
    READ_ONLY,
    /** A deadlock or its like: the same work may succeed at once. */
    RACE,
    DUPLICATE,
    /** Somebody holds a lock for long. */
    LOCKED,
    /** A column cannot hold a value. */
    MISFIT,
    /** The user may not do this. */
    DENIED,
    /** The user, password or database name is wrong. */
    REJECTED,
    OTHER;

    public static Trouble of(SQLException failure) {
        SQLException cause = cause(failure);
        String state = Objects.toString(cause.getSQLState(), "");
        return switch (cause.getErrorCode()) {
            case 1062 -> DUPLICATE;
            case 1205 -> LOCKED;
            case 1020, 1213 -> RACE;
            case 1267, 1366, 3988 -> MISFIT;
            case 1290, 1792, 1836 -> READ_ONLY;
            case 1142, 1143 -> DENIED;
            case 1044, 1045, 1049 -> REJECTED;
            case 1047, 1053, 1927, 4031 -> LOST;
            default -> cause instanceof SQLTransientConnectionException ? LOST : ofState(state);
        };
    }

    /** One line in the server's own words. PostgreSQL's later lines, and its text for a batch, quote the user's data. */
    public static String describe(SQLException failure) {
        String message =
                Objects.toString(cause(failure).getMessage(), failure.getClass().getSimpleName());
        return message.lines().findFirst().orElse("").replaceFirst("^\\(conn=-?\\d+\\) ", "");
    }

    private static Trouble ofState(String state) {
        if (state.startsWith("08") || state.startsWith("57P") || state.equals("25P03")) return LOST;
        if (state.startsWith("22")) return MISFIT;
        return switch (state) {
            case "23505" -> DUPLICATE;
            case "55P03" -> LOCKED;
            case "40001", "40P01" -> RACE;
            case "25006" -> READ_ONLY;
            case "42501" -> DENIED;
            case "28000", "28P01", "3D000" -> REJECTED;
            default -> OTHER;
        };
    }

    private static SQLException cause(SQLException failure) {
        boolean wraps = failure instanceof BatchUpdateException || failure instanceof TableException;
        return wraps && failure.getCause() instanceof SQLException cause ? cause(cause) : failure;
    }
}
