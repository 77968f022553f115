package dev.muster.sql;

import dev.muster.sql.tables.Database;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each trouble with the database once, and when it is over. One thread at a time. */
final class StatusLog {
    private static final Logger logger = LoggerFactory.getLogger(StatusLog.class);
    private static final int MAX_PROBLEMS = 20;

    /** A server that is down fails in several ways by turns. */
    private final Set<String> problems = new HashSet<>();

    private @Nullable Database announced;
    private @Nullable DatabaseStatus last;

    /** @param followed the database, once all of it is served */
    void note(DatabaseStatus status, @Nullable Database followed, int configs) {
        if (followed != null && followed != announced) {
            announced = followed;
            problems.clear();
            logger.info(
                    "Configs and accounts are in the database {}: {} configs, with the default namespace under {}",
                    status.location(),
                    configs,
                    followed.tables().tenancy().describe());
        }
        if (!status.problem().isEmpty() && problems.size() < MAX_PROBLEMS && problems.add(status.problem())) {
            logger.warn(
                    "Configs are served as they were last read, and cannot be published, until this is over: {}",
                    status.problem());
        }
        if (!status.claimOff().isEmpty() && (last == null || !status.claimOff().equals(last.claimOff()))) {
            logger.info("This node cannot tell who else uses its database: {}", status.claimOff());
        }
        if (!status.rival().isEmpty() && (last == null || !status.rival().equals(last.rival()))) {
            logger.warn("The database {} is also in use by {}", status.location(), status.rival());
        }
        if (!status.mismatch().isEmpty() && (last == null || !status.mismatch().equals(last.mismatch()))) {
            logger.warn("The nodes serve different configs: {}", status.mismatch());
        }
        last = status;
    }
}
