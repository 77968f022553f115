package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.history.Fault;
import dev.muster.acceptance.history.Nemesis;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Every fault that a stage can have. */
record Faults(Stage stage, Machines machines) {
    private static final int REPEATS = 5;

    List<Fault> all() {
        List<Fault> all = new ArrayList<>(Nemesis.BASIC);
        all.addAll(machines.faults());
        all.addAll(List.of(
                new Fault("RANDOM_KILLS", (nemesis, leader, follower) -> killAtRandom(nemesis)),
                new Fault("ONE_WAY_PARTITION", this::cutOneWay),
                new Fault("BRIDGE_PARTITION", this::bridge),
                new Fault("SHIFTING_PARTITIONS", (nemesis, leader, follower) -> shiftPartitions(nemesis)),
                new Fault("ADD_AND_REMOVE_MEMBER", (nemesis, leader, follower) -> addAndRemove(nemesis)),
                new Fault("REMOVE_AND_READMIT_MEMBER", this::removeAndReadmit)));
        if (stage.database != null) {
            all.add(new Fault("DATABASE_CRASH", (nemesis, leader, follower) -> {
                stage.database.kill();
                endureOutage(nemesis);
                stage.database.restart();
            }));
            all.add(new Fault("DATABASE_FREEZE", (nemesis, leader, follower) -> {
                stage.database.freeze();
                endureOutage(nemesis);
                stage.database.resume();
            }));
        }
        return all;
    }

    /** Without waiting in between, so that kills also meet starts, elections and catching up. */
    private void killAtRandom(Nemesis nemesis) throws IOException, InterruptedException {
        for (int i = 0; i < REPEATS; i++) {
            Node victim = nemesis.any(stage.nodes());
            nemesis.note("killing " + victim);
            victim.kill();
            victim.program().awaitExit(Nemesis.KILLED);
            victim.launch();
            nemesis.linger();
        }
    }

    private void cutOneWay(Nemesis nemesis, Node leader, Node follower) throws IOException, InterruptedException {
        Node victim = nemesis.victim(leader, follower);
        List<Node> rest = stage.cluster.except(victim);
        if (nemesis.any(List.of(true, false))) {
            nemesis.note("its connections to the others go silent");
            stage.cluster.cutOneWay(List.of(victim), rest);
        } else {
            nemesis.note("the others' connections to it go silent");
            stage.cluster.cutOneWay(rest, List.of(victim));
        }
        nemesis.holdUntilNoticed();
    }

    private void bridge(Nemesis nemesis, Node leader, Node follower) throws IOException, InterruptedException {
        List<Node> rest = stage.cluster.except(nemesis.victim(leader, follower));
        nemesis.note("it alone reaches both halves of the rest");
        stage.cluster.cut(rest.subList(0, rest.size() / 2), rest.subList(rest.size() / 2, rest.size()));
        nemesis.holdUntilNoticed();
    }

    private void shiftPartitions(Nemesis nemesis) throws IOException, InterruptedException {
        for (int i = 0; i < REPEATS; i++) {
            Node victim = nemesis.any(stage.nodes());
            nemesis.note("cutting off " + victim + " alone");
            stage.cluster.heal();
            stage.cluster.partition(victim);
            nemesis.linger();
        }
    }

    private void endureOutage(Nemesis nemesis) throws IOException, InterruptedException {
        nemesis.holdUntilNoticed();
        nemesis.cause(nemesis.any(Nemesis.BASIC));
        nemesis.note("the database returns");
    }

    private void addAndRemove(Nemesis nemesis) throws IOException, InterruptedException {
        Node added = machines.equip(stage.equip(stage.cluster.grow()));
        admit(nemesis, added);
        nemesis.cause(nemesis.any(Nemesis.BASIC));
        nemesis.mend();
        remove(nemesis, added);
        stage.cluster.forget(added);
    }

    private void removeAndReadmit(Nemesis nemesis, Node leader, Node follower)
            throws IOException, InterruptedException {
        Node victim = nemesis.victim(leader, follower);
        remove(nemesis, victim);
        admit(nemesis, victim);
    }

    private void admit(Nemesis nemesis, Node node) throws IOException {
        nemesis.note("adding " + node);
        change("add", node.start());
        stage.cluster.awaitWhole();
    }

    /** The node runs on for a while, and its clients must still get no wrong answer. */
    private void remove(Nemesis nemesis, Node node) throws IOException, InterruptedException {
        nemesis.note("removing " + node);
        change("remove", node);
        nemesis.hold();
        node.stop();
        machines.wipe(node);
    }

    /** The command may be refused while a node catches up, or end without knowing its outcome. */
    private void change(String verb, Node member) {
        Node asked = stage.cluster.except(member).get(0);
        eventually(() -> {
            String said = asked.command("cluster", verb, member.address()).output();
            assertThat(Json.column(asked.status().path("members"), "address").contains(member.address()))
                    .as("%s is a member after: %s", member, said)
                    .isEqualTo(verb.equals("add"));
        });
    }
}
