package dev.muster.zookeeper.session;

import dev.muster.cluster.NodeAddress;
import dev.muster.consensus.LogStatus;
import dev.muster.zookeeper.format.Stored.Command;
import dev.muster.zookeeper.tree.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's members as /zookeeper/config lists them. The lines have no client address, so Curator keeps the connect string
 * that it was given. A standalone node lists nobody.
 */
public record Roster(Supplier<LogStatus> status) {
    /** What to propose if the tree lists other members, or else null. */
    public @Nullable Command correction(Tree tree) {
        String members = members();
        return members.isEmpty() || members.equals(tree.members())
                ? null
                : Command.newBuilder().setMembers(members).build();
    }

    public String members() {
        List<LogStatus.Member> members = new ArrayList<>(status.get().members());
        members.sort(Comparator.comparing(LogStatus.Member::id));
        StringBuilder lines = new StringBuilder();
        int number = 0;
        for (LogStatus.Member member : members) {
            NodeAddress address = member.address();
            if (address == null) continue;
            // Clients parse the line, and want two ports that differ.
            lines.append("server." + ++number + "=" + NodeAddress.join(address.host(), address.peerPort()) + ":"
                            + address.port())
                    .append(member.voter() ? ":participant\n" : ":observer\n");
        }
        return lines.toString();
    }
}
