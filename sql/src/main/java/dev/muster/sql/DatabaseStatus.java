package dev.muster.sql;

/**
 * How one node stands with its database. Text that has nothing to say is empty, and none holds a password. Counts begin
 * when the node starts.
 *
 * @param location {@code host:port/name} of the database in use, or of the last or first one if none is
 * @param identity the same on nodes that use one database, whatever they call it
 * @param reachable whether the node can read the database
 * @param problem why it cannot read or cannot write
 * @param msSinceSync the lag: all that was stored this long ago is served. -1 until the first check
 * @param msSinceComparison since every row was last compared with what is served. -1 until then
 * @param slowQueries reads and writes that took over a second
 * @param failedDumps failures to read rows into memory, or to write them to the local copy
 * @param claimOff why the node cannot tell who else uses the database
 * @param rival names another live cluster or standalone that uses it
 * @param mismatch names a node of this cluster that keeps its configs elsewhere
 */
public record DatabaseStatus(
        String location,
        String identity,
        boolean reachable,
        String problem,
        long msSinceSync,
        long msSinceComparison,
        int activeConnections,
        int idleConnections,
        long slowQueries,
        long failedDumps,
        String claimOff,
        String rival,
        String mismatch) {}
