package dev.muster.sql.peers;

import static java.util.stream.Collectors.joining;

import dev.muster.cluster.ClusterId;
import dev.muster.cluster.Identity;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.consensus.ClusterLink;
import dev.muster.sql.jdbc.Link;
import dev.muster.sql.jdbc.Schema;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Trouble;
import dev.muster.sql.peers.PeerStores.Standing;
import dev.muster.sql.tables.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This run's row in the table of those who use the database. A row counts only while it is renewed, so a dead cluster
 * locks nobody out, and a cluster is known by its id and not by its addresses. Only a newcomer is refused: a conflict that
 * arises later is reported. One thread calls the methods that block.
 */
public final class Claim {
    public static final long RENEWAL_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long LAPSE_SECONDS = 6;
    private static final long FORGET_SECONDS = 3600;
    private static final String TABLE = "muster_claim";
    /** The key of the row that names the database, and that newcomers lock so that they come one at a time. */
    private static final String DATABASE = "database";

    /** What the last look at the table showed. The fields are those of the node's status. */
    public record Findings(String identity, String off, String rival, String mismatch) {}

    /** @param members empty for a standalone node */
    private record Row(String run, String node, String cluster, String address, String members, long seen, long age) {
        boolean isLive() {
            return Math.abs(age) <= LAPSE_SECONDS;
        }

        String describe() {
            return members.isEmpty()
                    ? "the standalone Muster at " + address
                    : "another Muster cluster (" + members + ")";
        }
    }

    private record Renewal(Link link, long atNanos) {}

    private final Identity identity;
    private final NodeAddress self;
    private final @Nullable ClusterLink cluster;
    private final @Nullable PeerStores peers;
    private final String run;
    private volatile Findings findings = new Findings("", "", "", "");
    private volatile @Nullable Renewal renewal;
    private volatile String location;
    private boolean admitted;

    public Claim(Identity identity, NodeAddress self, @Nullable ClusterLink cluster, String location) {
        this.identity = identity;
        this.self = self;
        this.cluster = cluster;
        this.location = location;
        run = HexFormat.of().toHexDigits(identity.runId());
        peers = cluster == null ? null : new PeerStores(cluster.transport(), this::standing);
    }

    public Findings findings() {
        return findings;
    }

    /** Needs no database. */
    public void refuseEmbeddedPeers() throws ConflictException {
        if (peers != null) peers.refuseOtherKind();
    }

    /** For a node whose database is blank, which the one that its peers are using cannot be. */
    public void refuseServedPeers() throws ConflictException {
        if (peers != null) peers.refuseIfMost(peer -> !peer.run().isEmpty());
    }

    /** Call before a database is used. It may wait some seconds to learn whether another's claim is alive. */
    public void enter(Database database) throws SQLException, ConflictException, InterruptedException {
        Link link = database.link();
        location = link.location();
        if (link.readOnly()) {
            findings = new Findings("", "the database is read-only", "", "");
            return;
        }
        try {
            if (!database.tables().layout().has(TABLE)) Schema.create(link, TABLE);
            link.run(Claim::nameDatabase);
            if (!admitted) awaitTurn(link);
            boolean outvoted = look(link);
            if (!admitted && outvoted) {
                leave();
                throw new ConflictException(findings.mismatch);
            }
            admitted = true;
        } catch (SQLException e) {
            if (Trouble.of(e) != Trouble.DENIED) throw e;
            findings = new Findings("", "its user may not create or write the table " + TABLE, "", "");
        }
    }

    public void renew(Database database) throws SQLException {
        if (findings.off.isEmpty()) look(database.link());
    }

    /** Lets the next cluster in at once. If it fails, the claim lapses. */
    public void leave() throws SQLException {
        Renewal last = renewal;
        renewal = null;
        if (last != null) last.link.run(sql -> sql.update("DELETE FROM " + TABLE + " WHERE run = ?", run));
    }

    private Standing standing() {
        Renewal last = renewal;
        boolean fresh =
                last != null && last.link.broken() == null && System.nanoTime() - last.atNanos < 2 * RENEWAL_NANOS;
        return new Standing(location, fresh ? run : "");
    }

    private void awaitTurn(Link link) throws SQLException, ConflictException, InterruptedException {
        Map<String, Long> firstSeen = new HashMap<>();
        // A row of the future, left by a database whose clock was set back, must not keep us waiting.
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(LAPSE_SECONDS + 1);
        while (true) {
            boolean waitedEnough = System.nanoTime() - deadline > 0;
            List<Row> rivals = link.transact(sql -> {
                sql.list("SELECT run FROM " + TABLE + " WHERE run = ? FOR UPDATE", List.of(DATABASE), row -> true);
                sql.update(
                        "DELETE FROM " + TABLE + " WHERE run <> ? AND (node = ? OR seen < " + now(sql) + " - ?)",
                        DATABASE,
                        identity.nodeId().toString(),
                        FORGET_SECONDS);
                List<Row> live = new ArrayList<>(rivals(rows(sql)));
                if (waitedEnough) live.removeIf(row -> Long.valueOf(row.seen).equals(firstSeen.get(row.run)));
                if (live.isEmpty()) write(sql);
                return live;
            });
            if (rivals.isEmpty()) return;
            for (Row rival : rivals) {
                if (firstSeen.computeIfAbsent(rival.run, key -> rival.seen) == rival.seen) continue;
                findings = new Findings("", "", rival.describe(), "");
                throw new ConflictException("the database " + link.location() + " is in use by " + rival.describe()
                        + "; make the nodes one cluster, stop the other, or give each its own database");
            }
            Thread.sleep(200);
        }
    }

    /** Renews the claim. Returns whether more peers use another store than use this one. */
    private boolean look(Link link) throws SQLException {
        link.run(this::write);
        renewal = new Renewal(link, System.nanoTime());
        Map<NodeAddress, Standing> standings = peers == null ? Map.of() : peers.ask();
        List<Row> rows = link.run(Claim::rows);
        // A peer's row is sought, and not the database's name, which a copy of the database has too.
        List<NodeAddress> elsewhere = new ArrayList<>();
        int here = 0;
        for (Map.Entry<NodeAddress, Standing> peer : standings.entrySet()) {
            Standing standing = peer.getValue();
            if (rows.stream().anyMatch(row -> row.run.equals(standing.run()))) here++;
            else if (standing.embedded() || !standing.run().isEmpty()) elsewhere.add(peer.getKey());
        }
        if (peers != null && !elsewhere.isEmpty()) {
            // It may have stopped, and taken its row away, since it answered.
            Map<NodeAddress, Standing> again = peers.ask();
            elsewhere.removeIf(
                    peer -> !again.containsKey(peer) || !again.get(peer).equals(standings.get(peer)));
        }
        findings = new Findings(
                rows.stream()
                        .filter(row -> row.run.equals(DATABASE))
                        .map(Row::node)
                        .findAny()
                        .orElse(""),
                "",
                rivals(rows).stream().map(Row::describe).findFirst().orElse(""),
                peers == null || elsewhere.isEmpty() ? "" : peers.mismatch(elsewhere.get(0), standings));
        return elsewhere.size() > here;
    }

    private List<Row> rivals(List<Row> rows) {
        return rows.stream()
                .filter(row ->
                        row.isLive() && !row.run.equals(run) && !row.run.equals(DATABASE) && !isOfThisCluster(row))
                .toList();
    }

    private boolean isOfThisCluster(Row row) {
        if (cluster == null || row.members.isEmpty()) return false;
        if (!clusterId().isEmpty() && !row.cluster.isEmpty()) return clusterId().equals(row.cluster);
        // One of the two has yet to found or join a cluster.
        return cluster.listed().stream().anyMatch(member -> member.toString().equals(row.address))
                || List.of(row.members.split(", ", -1)).contains(self.toString())
                || cluster.transport().peers().stream()
                        .anyMatch(peer -> peer.id().toString().equals(row.node));
    }

    private boolean write(Sql sql) throws SQLException {
        if (sql.update("UPDATE " + TABLE + " SET cluster = ?, seen = " + now(sql) + " WHERE run = ?", clusterId(), run)
                > 0) return true;
        String members = cluster == null
                ? ""
                : cluster.listed().stream().map(NodeAddress::toString).collect(joining(", "));
        return insert(sql, run, identity.nodeId().toString(), clusterId(), self.toString(), members);
    }

    private String clusterId() {
        return identity.clusterId().map(ClusterId::toString).orElse("");
    }

    private static boolean nameDatabase(Sql sql) throws SQLException {
        if (sql.number("SELECT 1 FROM " + TABLE + " WHERE run = ?", List.of(DATABASE)) == 1) return false;
        try {
            return insert(sql, DATABASE, NodeId.random().toString(), "", "", "");
        } catch (SQLException e) {
            if (Trouble.of(e) != Trouble.DUPLICATE) throw e;
            return false;
        }
    }

    private static boolean insert(Sql sql, Object... values) throws SQLException {
        String text = "INSERT INTO " + TABLE + " (run, node, cluster, address, members, seen) VALUES (?, ?, ?, ?, ?, ";
        return sql.update(text + now(sql) + ")", values) > 0;
    }

    private static List<Row> rows(Sql sql) throws SQLException {
        return sql.list(
                "SELECT run, node, cluster, address, members, seen, " + now(sql) + " - seen FROM " + TABLE
                        + " ORDER BY run",
                List.of(),
                row -> new Row(
                        Sql.text(row, 1),
                        Sql.text(row, 2),
                        Sql.text(row, 3),
                        Sql.text(row, 4),
                        Sql.text(row, 5),
                        row.getLong(6),
                        row.getLong(7)));
    }

    /** By the database's clock, so that the nodes' clocks do not matter. */
    private static String now(Sql sql) {
        return sql.dialect().nowInSeconds();
    }
}
